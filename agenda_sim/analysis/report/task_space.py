"""Charts of the task space: where each arm trained, what it earned, and return by distance."""

import functools
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib as mpl
import networkx as nx
import numpy as np
from matplotlib import ticker
from matplotlib.figure import Figure

from ..compare.course import Region
from ..compare.outcome import Outcome
from ..compare.statistics import Array
from ..graph_export import GraphData
from .chart import (
    Chart,
    Subject,
    add_arms_legend,
    in_order,
    letters_in,
    look,
    new_panels,
    plot_band,
)

_TICKS = 12
_CELLS = "Each cell holds the tasks with those features, and a blank one was never trained on."


def steps_in_space(subject: Subject) -> Chart | None:
    """A heat map for each arm, of its steps."""
    figure = _heat_maps(subject, of_returns=False)
    return Chart("Steps in the task space", _CELLS, figure) if figure else None


def returns_in_space(subject: Subject) -> Chart | None:
    """A heat map for each arm, of its returns in training."""
    figure = _heat_maps(subject, of_returns=True)
    return Chart("Returns in the task space", _CELLS, figure) if figure else None


def return_by_distance(subject: Subject) -> Chart | None:
    """The return in training, against the distance from each run's most-trained task."""
    graphs, walkers = subject.graphs, _walkers(subject)
    if not walkers or graphs is None or graphs.own.get("space"):
        return None
    found = {arm: by_distance(subject.arms[arm], graphs.of(arm)) for arm in walkers}
    if not (found := {arm: returns for arm, returns in found.items() if returns.shape[1] > 1}):
        return None
    figure, [axes] = new_panels([""], "Edges from the most-trained task", "Mean return in training")
    for arm, returns in found.items():
        distances, known = np.arange(returns.shape[1], dtype=float), np.ma.masked_invalid(returns)
        plot_band(axes, distances, known, marker="o", **look(subject.arms, arm))
    axes.xaxis.set_major_locator(ticker.MaxNLocator(integer=True))
    add_arms_legend(figure, subject.arms, found)
    caption = "The mean over the runs that trained at each distance, in its 95% band."
    return Chart("Return against distance", caption, figure)


def by_distance(runs: Sequence[Outcome], graph: GraphData) -> Array:
    """A row for each run: the mean return at each distance from its most-trained task."""
    network = nx.Graph(graph["edges"])
    hops_from = functools.cache(functools.partial(nx.single_source_shortest_path_length, network))
    rows: list[dict[int, list[float]]] = []
    for run in runs:
        rows.append(defaultdict(list))
        if steps := {name: task[0] for name, task in run.tasks.items() if name in network}:
            hops = hops_from(max(steps, key=steps.__getitem__))
            for name in steps:
                if (earned := run.tasks[name][1]) is not None:
                    rows[-1][hops[name]].append(earned)
    farthest = max((distance for row in rows for distance in row), default=0)
    return np.array([[np.mean(row[d] or np.nan) for d in range(farthest + 1)] for row in rows])


def _walkers(subject: Subject) -> list[str]:
    """The arms that trained on more than one task."""
    arms = subject.arms
    return [arm for arm in arms if len({name for run in arms[arm] for name in run.tasks}) > 1]


def _regions(runs: Sequence[Outcome], graph: GraphData) -> list[Region]:
    tasks, regions = graph["tasks"], []
    for run in runs:
        regions += run.course.regions or [
            Region(tasks[name]["descriptor"], *figures)
            for name, figures in run.tasks.items()
            if name in tasks
        ]
    return regions


def _heat_maps(subject: Subject, of_returns: bool) -> Figure | None:
    """A panel for each arm. All have the same cells and the same colour scale."""
    if (graphs := subject.graphs) is None:
        return None
    regions = {arm: _regions(subject.arms[arm], graphs.of(arm)) for arm in _walkers(subject)}
    regions = {arm: found for arm, found in regions.items() if found}
    distinct = {tuple(each.features.items()) for found in regions.values() for each in found}
    across, down = _sides([dict(each) for each in sorted(distinct, key=repr)])
    if not across.features:
        return None
    maps = [_cells(found, across, down)[of_returns] for found in regions.values()]
    if not (shown := np.ma.concatenate(maps, axis=None)).count():
        return None
    inches = 0.6 + min(1.2, 0.2 + 0.14 * len(down.values)) * (1.4 if len(maps) <= 3 else 1)
    columns = 4 if len(maps) in (7, 8) else min(3, len(maps))
    figure, grid = new_panels(list(regions), across.label, down.label, inches, columns)
    bar: dict[str, Any] = {"label": "Mean return in training"}
    colours: dict[str, Any] = {"vmin": shown.min(), "vmax": shown.max()}
    if not of_returns:
        bar = {"label": "Share of the steps", "format": ticker.FuncFormatter(_percent)}
        colours = {"cmap": "Blues", "norm": mpl.colors.PowerNorm(0.5, 0, shown.max())}
    places, labels = across.ticks()
    room = letters_in((figure.get_figwidth() - 2) / columns)
    crowded = len(labels) * (1 + max(map(len, labels))) > room
    for axes, values in zip(grid, maps, strict=True):
        mesh = axes.pcolormesh(values, **colours, edgecolor="white", linewidth=0.3)
        axes.set_xticks(places, labels, rotation=90 * crowded)
        axes.set_yticks(*down.ticks())
        axes.tick_params(length=0, labelsize="small")
        axes.grid(False)
    figure.colorbar(mesh, ax=grid, aspect=12 + 3 * len(grid), **bar)
    return figure


def _percent(share: float, _: int) -> str:
    return f"{100 * share:g}%"


class _Side:
    """A side of a heat map: the combinations of some features that the tasks have."""

    def __init__(self, features: list[str], descriptors: Sequence[Mapping[str, Any]]) -> None:
        self.features, self.label = features, ", ".join(features)
        combinations = {tuple(each[name] for name in features) for each in descriptors}
        self.values = sorted(combinations, key=lambda values: list(map(in_order, values)))
        self._places = {values: place for place, values in enumerate(self.values)}

    def place(self, descriptor: Mapping[str, Any]) -> int:
        return self._places[tuple(descriptor[name] for name in self.features)]

    def ticks(self) -> tuple[list[float], list[str]]:
        shown = range(0, len(self.values), -(-len(self.values) // _TICKS))
        return [i + 0.5 for i in shown], [", ".join(map(str, self.values[i])) for i in shown]


def _sides(descriptors: Sequence[Mapping[str, Any]]) -> tuple[_Side, _Side]:
    """Deal the features that vary to the two sides, most varied first, while labels still fit."""

    def count(features: list[str]) -> int:
        return len(_Side(features, descriptors).values)

    shared = [f for f in next(iter(descriptors), ()) if all(f in each for each in descriptors)]
    sides: tuple[list[str], list[str]] = [], []
    for feature in sorted(shared, key=lambda each: -count([each])):
        side = min(sides, key=count)
        if count([feature]) > 1 and (not side or count([*side, feature]) <= _TICKS):
            side.append(feature)
    return _Side(sides[0], descriptors), _Side(sides[1], descriptors)


def _cells(regions: Sequence[Region], across: _Side, down: _Side) -> tuple[Array, Array]:
    """The share of the steps in each cell, and the mean return, masked where there is none."""
    steps, earned, counts = np.zeros((3, len(down.values), len(across.values)))
    for region in regions:
        cell = down.place(region.features), across.place(region.features)
        steps[cell] += region.steps
        earned[cell] += region.mean_return or 0
        counts[cell] += region.mean_return is not None
    return np.ma.masked_equal(steps, 0) / steps.sum(), earned / np.ma.masked_equal(counts, 0)
