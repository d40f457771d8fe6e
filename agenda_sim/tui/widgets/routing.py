"""Geometry for diagrams: a free cell for each mark, and the way that an edge takes."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ...tasks.task import Task
from .canvas import Spot, polyline

Shape = dict[Task, tuple[float, float]]
"""Places within the unit square."""

_BENDS = np.array([0, 5, -5, 9, -9, 14, -14, 20, -20])
"""How far, in dots, an edge may swing out to miss the tasks that it does not join."""
_CLEARANCE = 4.0
_ALONG = np.linspace(0, 1, 41)[:, None]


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


def route(start: Spot, end: Spot, obstacles: Sequence[Spot], width: int, rows: range) -> list[Spot]:
    """Dots from cell to cell, bent so that the edge does not seem to touch another task."""
    a, b = _middle(np.array([start, end]))
    across = np.array([a[1] - b[1], b[0] - a[0]]) / (np.hypot(*(b - a)) or 1)
    swing = _BENDS[:, None, None] * 4 * _ALONG * (1 - _ALONG) * across
    curves = a + _ALONG * (b - a) + swing
    outside = (curves < (0, 4 * rows.start)) | (curves >= (2 * width, 4 * rows.stop))
    cost = 0.06 * np.abs(_BENDS) + outside.sum((1, 2))
    if others := [spot for spot in obstacles if spot not in (start, end)]:
        gaps = np.linalg.norm(curves[:, :, None] - _middle(np.array(others)), axis=3).min(axis=1)
        cost = cost + np.maximum(0, _CLEARANCE - gaps).sum(axis=1)
    corners = curves[cost.argmin()][:: 4 if cost.argmin() else len(_ALONG) - 1]
    dots = polyline((x, y) for x, y in np.floor(corners).astype(int).tolist())
    return list(dict.fromkeys(dots))


def _middle(cells: NDArray[np.int64]) -> NDArray[np.float64]:
    return cells * (2, 4) + (0.9, 1.9)
