"""Figures of the tasks: the curriculum, the heat map, and return by distance."""

import functools
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import networkx as nx
import numpy as np
from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ...tasks.task import Descriptor
from ..compare.archive import Graphs
from ..compare.outcome import Outcome
from ..compare.statistics import Array
from ..graph_export import GraphData
from .chart import WIDTH_INCHES, Arms, Chart, add_legend, look, new_plot, plot_band, short

_TASKS_DRAWN = 60
_ARMS_MAPPED = 6
_TICKS = 16


def charts(arms: Arms, known: Graphs) -> Iterator[Chart]:
    dag, target = nx.DiGraph(known.own["curriculum"]), known.own["target"]
    if 0 < len(dag) <= _TASKS_DRAWN:
        caption = "The scenario's own curriculum. Each arrow carries advice."
        yield Chart("curriculum", "Curriculum", caption, _curriculum(dag, target))

    graphs = {arm: known.of_arms.get(arm, known.own) for arm in arms}
    walkers = [arm for arm in arms if any(run.tasks.keys() - {target} for run in arms[arm])]
    if walkers:
        caption = "Each cell holds the tasks with those features. A blank was never trained on."
        figure = _heat_maps({arm: arms[arm] for arm in walkers[:_ARMS_MAPPED]}, graphs)
        yield Chart("task-space", "Task space", caption, figure)

        figure, axes = new_plot("Edges from the preferred task", "Mean return in training")
        for arm in walkers:
            returns = by_distance(arms[arm], graphs[arm])
            distances = np.arange(returns.shape[1], dtype=float)
            plot_band(axes, distances, returns, marker="o", markersize=3.5, **look(arms, arm))
        axes.xaxis.set_major_locator(ticker.MaxNLocator(integer=True))
        add_legend(figure, arms, walkers)
        caption = "A run prefers the task where it spent most steps. Bands are 95% intervals."
        yield Chart("distance", "Return against distance", caption, figure)


def by_distance(runs: Sequence[Outcome], graph: GraphData) -> Array:
    """A row a run: the mean return of the tasks at each distance from its most-trained one."""
    network = nx.Graph(graph["edges"])
    hops_from = functools.cache(functools.partial(nx.single_source_shortest_path_length, network))
    rows: list[dict[int, list[float]]] = []
    for run in runs:
        if steps := {name: task[0] for name, task in run.tasks.items()}:
            hops = hops_from(max(steps, key=steps.__getitem__))
            rows.append(defaultdict(list))
            for name in steps:
                if (earned := run.tasks[name][1]) is not None:
                    rows[-1][hops[name]].append(earned)
    farthest = max((distance for row in rows for distance in row), default=0)
    return np.array([[np.mean(row[d] or np.nan) for d in range(farthest + 1)] for row in rows])


def _curriculum(dag: nx.DiGraph, target: str) -> Figure:
    """In layers from top to bottom, each task below all of its sources."""
    layers = [sorted(layer) for layer in nx.topological_generations(dag)]
    places = {
        name: (i - (len(layer) - 1) / 2, -depth)
        for depth, layer in enumerate(layers)
        for i, name in enumerate(layer)
    }
    widest = max(map(len, layers))
    column_inches = 0.4 + 0.08 * max(len(short(name)) for name in dag)
    figure = Figure((max(WIDTH_INCHES, widest * column_inches), 0.62 * len(layers)))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(-widest / 2 - 1, widest / 2 + 1))
    axes.set_ylim(0.5 - len(layers), 0.5)
    axes.set_axis_off()
    boxes = {}
    for name, (x, y) in places.items():
        fill = "#ffe9a8" if name == target else "#e3f0f8"
        frame = {"boxstyle": "round,pad=0.4", "facecolor": fill, "edgecolor": "#555555"}
        boxes[name] = axes.text(x, y, short(name), ha="center", va="center", bbox=frame)
    for a, b in dag.edges:
        skips = places[a][1] - places[b][1] > 1  # bend it around the layers between
        bend = skips * (0.6 if places[a][0] + places[b][0] < 0 else -0.6)
        arrow = {
            "arrowstyle": "-|>",
            "color": "#555555",
            "connectionstyle": f"arc3,rad={bend}",
            "patchA": boxes[a].get_bbox_patch(),
            "patchB": boxes[b].get_bbox_patch(),
        }
        axes.annotate("", places[b], places[a], arrowprops=arrow, zorder=4)
    figure.set_layout_engine("none")
    return figure


def _heat_maps(arms: Arms, graphs: Mapping[str, GraphData]) -> Figure:
    figure = Figure((WIDTH_INCHES, 2.8 * len(arms)))
    for pair, (arm, runs) in zip(
        figure.subplots(len(arms), 2, squeeze=False), arms.items(), strict=True
    ):
        descriptors = {name: task["descriptor"] for name, task in graphs[arm]["tasks"].items()}
        across, down = (_Side(side, descriptors) for side in _share_features(descriptors))
        steps, earned, counts = np.zeros((3, len(down.values), len(across.values)))
        for run in runs:
            for name, (spent, mean) in run.tasks.items():
                cell = down.place[name], across.place[name]
                steps[cell] += spent
                earned[cell] += mean or 0
                counts[cell] += mean is not None
        share = 100 * np.ma.masked_equal(steps, 0) / steps.sum()
        returns = earned / np.ma.masked_equal(counts, 0)
        panels = ("Steps, %", share, "Blues", 0), ("Mean return", returns, "viridis", None)
        for axes, (label, values, colours, low) in zip(pair, panels, strict=True):
            mesh = axes.pcolormesh(values, cmap=colours, vmin=low, edgecolor="0.8", linewidth=0.2)
            figure.colorbar(mesh, label=label)
            _label(axes, across, down)
        pair[0].set_ylabel(down.label, fontsize=8)
        pair[0].set_title(short(arm), loc="left", fontweight="bold", fontsize=9)
    return figure


class _Side:
    """A side of the heat map: the combinations of some features that tasks have."""

    def __init__(self, features: list[str], descriptors: Mapping[str, Descriptor]) -> None:
        self.label = ", ".join(features)
        of_task = {name: tuple(d[f] for f in features) for name, d in descriptors.items()}
        self.values = sorted(set(of_task.values()), key=_in_order)
        index = {values: i for i, values in enumerate(self.values)}
        self.place = {name: index[values] for name, values in of_task.items()}

    def ticks(self) -> tuple[list[float], list[str]]:
        shown = range(0, len(self.values), -(-len(self.values) // _TICKS))
        return [i + 0.5 for i in shown], [", ".join(map(str, self.values[i])) for i in shown]


def _share_features(descriptors: Mapping[str, Descriptor]) -> tuple[list[str], list[str]]:
    """Deal the features that vary to the two sides, most varied first, while labels still fit."""

    def count(features: list[str]) -> int:
        return len(_Side(features, descriptors).values)

    sides: tuple[list[str], list[str]] = [], []
    for feature in sorted(next(iter(descriptors.values())), key=lambda each: -count([each])):
        side = min(sides, key=count)
        if count([feature]) > 1 and (not side or count([*side, feature]) <= _TICKS):
            side.append(feature)
    return sides


def _label(axes: Axes, across: _Side, down: _Side) -> None:
    places, labels = across.ticks()
    crowded = len(labels) * max(map(len, labels)) > 24
    axes.set_xticks(places, labels, rotation=90 * crowded)
    axes.set_yticks(*down.ticks())
    axes.tick_params(length=0, labelsize=7.5)
    axes.set_xlabel(across.label, fontsize=8)


def _in_order(values: tuple[Any, ...]) -> list[tuple[bool, Any]]:
    return [(isinstance(value, str), value) for value in values]
