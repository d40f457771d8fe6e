"""Where the tasks of a graph stand on a canvas, and the way that each edge takes between them."""

import math
from collections.abc import Sequence

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from ...graph.neighbours import Points, Scale
from ...tasks.space import TaskSpace
from ...tasks.task import Task
from .canvas import Spot, polyline

Shape = dict[Task, tuple[float, float]]
"""Places within the unit square."""

_BENDS = np.array([0, 5, -5, 9, -9, 14, -14, 20, -20])
"""How far, in dots, an edge may swing out to miss the tasks that it does not join."""
_CLEARANCE = 4.0
_ALONG = np.linspace(0, 1, 41)[:, None]
_SLANTS = np.array([[1, 0], [0, -1], [0.35, -0.3], [-0.25, -0.2]])


def shape_of(graph: nx.Graph) -> Shape:
    """The same for the same graph: a winding chain, a lattice, or else a relaxed projection."""
    tasks: list[Task] = list(graph)
    ranks = np.array([_ranks(row) for row in Points.of(tasks, Scale(tasks, TaskSpace())).points]).T
    points = ranks @ np.resize(_SLANTS, (ranks.shape[1], 2))
    if len(tasks) > 2 and _is_chain(graph):
        ends = [task for task in tasks if graph.degree(task) == 1]
        order = list(nx.shortest_path(graph, ends[0], ends[1]))
        width = round(math.sqrt(1.3 * len(tasks)))
        rows, columns = np.divmod([order.index(task) for task in tasks], width)
        points = np.column_stack([np.where(rows % 2, width - 1 - columns, columns), rows])
    elif _is_lattice(ranks):
        if ranks.shape[1] == 3:  # a box, seen from a corner
            across, down, deep = (len(np.unique(feature)) for feature in ranks.T)
            shift = np.array([1 / (across - 1), -1 / (down - 1)]) * (deep - 1) / deep
            points = ranks[:, :2] * (1, -1) + ranks[:, 2:] * shift
    else:
        start = points + np.random.default_rng(0).normal(0, 0.03, points.shape)
        relaxed = nx.kamada_kawai_layout(
            graph, pos=dict(zip(tasks, start, strict=True)), weight=None
        )
        points = np.array([relaxed[task] for task in tasks])
        points = np.column_stack([_scaled(axis) + _ranks(axis) for axis in points.T])
    xs, ys = (_scaled(axis).tolist() for axis in points.T)
    return dict(zip(tasks, zip(xs, ys, strict=True), strict=True))


def place(shape: Shape, left: int, top: int, width: int, height: int) -> dict[Task, Spot]:
    """A cell for each task, with a gap between any two if there is room."""
    cells = np.indices((max(1, width), max(1, height))).reshape(2, -1).T
    crowding = np.zeros(len(cells))
    spots = {}
    for task, (x, y) in shape.items():
        gaps = (cells - (x * (width - 1), y * (height - 1))) * (1, 2)
        cell = cells[(np.hypot(*gaps.T) + crowding).argmin()]
        apart = np.abs(cells - cell)
        crowding += 1e3 * ((apart[:, 0] <= 2) & (apart[:, 1] == 0)) + 1e6 * ~apart.any(axis=1)
        crowding += 3 * ((apart[:, 0] <= 2) & (apart[:, 1] == 1))
        spots[task] = left + int(cell[0]), top + int(cell[1])
    return spots


def route(start: Spot, end: Spot, obstacles: Sequence[Spot], size: Spot) -> list[Spot]:
    """Dots from cell to cell, bent so that the edge does not seem to touch another task."""
    a, b = _middle(np.array([start, end]))
    across = np.array([a[1] - b[1], b[0] - a[0]]) / (np.hypot(*(b - a)) or 1)
    swing = _BENDS[:, None, None] * 4 * _ALONG * (1 - _ALONG) * across
    curves = a + _ALONG * (b - a) + swing
    cost = 0.06 * np.abs(_BENDS) + ((curves < 0) | (curves >= np.multiply(size, (2, 4)))).sum(
        (1, 2)
    )
    if others := [spot for spot in obstacles if spot not in (start, end)]:
        gaps = np.linalg.norm(curves[:, :, None] - _middle(np.array(others)), axis=3).min(axis=1)
        cost = cost + np.maximum(0, _CLEARANCE - gaps).sum(axis=1)
    corners = curves[cost.argmin()][:: 4 if cost.argmin() else len(_ALONG) - 1]
    dots = polyline((x, y) for x, y in np.floor(corners).astype(int).tolist())
    return list(dict.fromkeys(dots))


def _is_lattice(ranks: NDArray[np.float64]) -> bool:
    """Whether two or three features vary, and the tasks fill most of their grid, one to a place."""
    places = math.prod(len(np.unique(feature)) for feature in ranks.T)
    distinct = len(np.unique(ranks, axis=0)) == len(ranks)
    return ranks.shape[1] in (2, 3) and distinct and len(ranks) > 0.6 * places


def _is_chain(graph: nx.Graph) -> bool:
    return nx.is_tree(graph) and max(degree for _, degree in graph.degree) <= 2


def _middle(cells: NDArray[np.int64]) -> NDArray[np.float64]:
    return cells * (2, 4) + (0.9, 1.9)


def _ranks(values: NDArray[np.float64]) -> NDArray[np.float64]:
    return _scaled(np.unique(values.round(6), return_inverse=True)[1].astype(float))


def _scaled(values: NDArray[np.float64]) -> NDArray[np.float64]:
    span = np.ptp(values)
    return (values - values.min()) / span if span else np.full(len(values), 0.5)
