"""The chart of a scenario's curriculum, drawn in layers so that no edge crosses a task."""

import itertools
from collections.abc import Hashable
from statistics import fmean

import matplotlib as mpl
import networkx as nx
from matplotlib.patches import FancyArrowPatch, FancyBboxPatch
from matplotlib.path import Path
from matplotlib.textpath import TextPath

from .chart import Chart, Subject, short
from .style import StyledFigure

_TASKS_DRAWN = 60
_SWEEPS = 4
# These are in points, for a font of one point.
_BOX_HEIGHT = 2.0
_LAYER_HEIGHT = 4.4
_PADDING = 1.4
_GAP = 1.2


def curriculum(subject: Subject) -> Chart | None:
    """The curriculum from top to bottom, with each task below all of its sources."""
    graph = subject.graphs and subject.graphs.own
    if not graph or graph.get("space"):
        return None
    if not 0 < len(dag := nx.DiGraph(graph["curriculum"])) <= _TASKS_DRAWN:
        return None
    layers, routes = layered(dag)
    labels = {name: short(name) for name in dag}
    widths = {name: _PADDING + _text_width(label) for name, label in labels.items()}
    places = _places(layers, widths)
    size = mpl.rcParams["font.size"] / 72
    reach = max(abs(x) + widths.get(node, 0) / 2 for node, (x, _) in places.items()) + _GAP
    reach = max(reach, mpl.rcParams["figure.figsize"][0] / size / 2)
    height = _LAYER_HEIGHT * (len(layers) - 1) + 2 * _BOX_HEIGHT
    figure = StyledFigure((2 * reach * size, height * size), layout="none")
    axes = figure.add_axes((0, 0, 1, 1), xlim=(-reach, reach))
    axes.set_ylim(height - _BOX_HEIGHT, -_BOX_HEIGHT)
    axes.set_axis_off()
    for name, label in labels.items():
        (x, y), width = places[name], widths[name]
        fill = "#ffe9a8" if name == graph["target"] else "#e3f0f8"
        box = (
            (x - width / 2, y - _BOX_HEIGHT / 2),
            width,
            _BOX_HEIGHT,
            "round,pad=0,rounding_size=0.4",
        )
        axes.add_patch(FancyBboxPatch(*box, facecolor=fill, edgecolor="0.35", linewidth=0.8))
        axes.text(x, y, label, ha="center", va="center", color="black")
    for route in routes:
        points = [places[node] for node in route]
        # Arrows arrive side by side, in the order in which they come.
        rivals = sorted(places[each[-2]][0] for each in routes if each[-1] == route[-1])
        share = (rivals.index(points[-2][0]) + 1) / (len(rivals) + 1)
        points[-1] = points[-1][0] + (share - 0.5) * widths[route[-1]], points[-1][1]
        arrow = FancyArrowPatch(path=_path(points), arrowstyle="-|>", mutation_scale=8)
        arrow.set(color="0.35", linewidth=0.8)
        axes.add_patch(arrow)
    caption = "The scenario's own curriculum. Each arrow carries advice."
    return Chart("Curriculum", caption, figure)


def layered(dag: nx.DiGraph) -> tuple[list[list[Hashable]], list[list[Hashable]]]:
    """The layers of nodes, and each edge's route. An edge has a node in each layer that it passes.

    Each layer is ordered by the mean place of its nodes' neighbours, as in Sugiyama's method.
    """
    layers = [sorted(layer) for layer in nx.topological_generations(dag.reverse())][::-1]
    depths = {name: depth for depth, layer in enumerate(layers) for name in layer}
    routes, joined = [], nx.DiGraph()
    for source, destination in dag.edges:
        passed = [(source, destination, d) for d in range(depths[source] + 1, depths[destination])]
        for node in passed:
            layers[node[2]].append(node)
        routes.append([source, *passed, destination])
        nx.add_path(joined, routes[-1])
    for _ in range(_SWEEPS):
        for order, neighbours in (layers, joined.pred), (layers[::-1], joined.succ):
            for fixed, layer in itertools.pairwise(order):
                across = {
                    n: (i + 0.5) / len(row) for row in (fixed, layer) for i, n in enumerate(row)
                }
                wanted = {n: fmean(across[m] for m in neighbours[n] or [n]) for n in layer}
                layer.sort(key=wanted.__getitem__)
    return layers, routes


def _places(
    layers: list[list[Hashable]], widths: dict[Hashable, float]
) -> dict[Hashable, tuple[float, float]]:
    """The middle of each node, with each layer centred."""
    places = {}
    for depth, layer in enumerate(layers):
        slots = [widths.get(node, 0) + _GAP for node in layer]
        for node, slot, end in zip(layer, slots, itertools.accumulate(slots), strict=True):
            places[node] = end - slot / 2 - sum(slots) / 2, depth * _LAYER_HEIGHT
    return places


def _path(points: list[tuple[float, float]]) -> Path:
    """A line that bends only between the layers, and goes straight down through each."""
    half, stem = _BOX_HEIGHT / 2, 0.7
    vertices, codes = [(points[0][0], points[0][1] + half)], [Path.MOVETO]
    for (x, y), (next_x, next_y) in itertools.pairwise(points):
        middle, end = (y + next_y - stem) / 2, next_y - half - stem
        last = (next_x, next_y) == points[-1]
        vertices += [(x, middle), (next_x, middle), (next_x, end)]
        vertices.append((next_x, next_y - half if last else next_y + half))
        codes += [Path.CURVE4] * 3 + [Path.LINETO]
    return Path(vertices, codes)


def _text_width(label: str) -> float:
    plain = label.replace("$", r"\$")
    return TextPath((0, 0), f"|{plain}|", size=10).vertices[:, 0].max() / 10 - 0.5
