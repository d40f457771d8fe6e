"""Where each task stands in a table of rows and columns. The graph and the heat map share it."""

import math
from bisect import bisect
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from ...graph.task_graph import TaskGraph
from ...tasks.space import Axis, Choices
from ...tasks.task import Feature, Task
from .canvas import Spot

Place = Spot | str
"""A task's column and row; or its name, if it was added to a layout that has no cell for it."""

MAX_BINS = 12

_MIN_FILL = 1 / 3


class Bins:
    """An axis of an open space, cut into parts that each have a typical value."""

    def __init__(self, feature: str, axis: Axis, targets: Iterable[Task], most: int) -> None:
        self.feature = feature
        count = int(axis.size if isinstance(axis, Choices) else min(axis.size, most))
        values = [axis.value_at((part + 0.5) / count) for part in range(count)]
        values += [own for task in targets if (own := task.descriptor[feature]) not in axis]
        self.values = sorted(set(values), key=_order)
        amounts = [value for value in self.values if not isinstance(value, str)]
        self._borders = [(low + high) / 2 for low, high in pairwise(amounts)]
        self.labels = list(map(_label, self.values))

    def part_of(self, task: Task) -> int:
        """The part whose value is nearest to the task's."""
        value = task.descriptor[self.feature]
        if isinstance(value, str):
            return self.values.index(value) if value in self.values else 0
        return bisect(self._borders, value)


@dataclass
class Layout:
    """A table of tasks, with a label for each column and row. Row 0 is at the top."""

    columns: list[str]
    rows: list[str]
    captions: list[str]
    """What the directions mean."""
    spots: dict[Task, Spot] = field(default_factory=dict)
    named: bool = False
    """Whether the labels fail to tell the tasks apart, so that each needs its name."""
    bins: list[Bins] = field(default_factory=list)
    """The axes of an open space. The first runs across, and the second up."""

    @cached_property
    def tasks(self) -> dict[Place, Task]:
        return {spot: task for task, spot in self.spots.items()}

    def place_of(self, task: Task) -> Place:
        """Where `task` stands. In an open space, many tasks share a cell."""
        if not self.bins:
            return self.spots.get(task, task.name)
        up = self.bins[1].part_of(task) if len(self.bins) > 1 else 0
        return self.bins[0].part_of(task), len(self.rows) - 1 - up


def layout_of(graph: TaskGraph, rows: int = MAX_BINS) -> Layout:
    """The first that suits: an open space in parts, a grid of features, a chain, or lanes.

    An open space is cut into about so many `rows`.
    """
    axes = {
        f: a for f, a in graph.space.axes.items() if f in graph.target.descriptor and a.size > 1
    }
    if graph.space.is_open and axes:
        return _binned(axes, graph.targets, rows)
    by_size = sorted(graph.pool, key=lambda task: task.states)
    if grid := _grid(graph, list(axes) or _varying(graph.pool)):
        return grid
    return _chain([*by_size, *graph.targets]) if _grows(by_size) else _lanes(by_size, graph.targets)


def window(around: int, total: int, room: int) -> range:
    """As many of `total` lines as there is room for, with line `around` near the middle."""
    room = max(1, room)
    first = max(0, min(around - room // 2, total - room))
    return range(first, min(total, first + room))


def _binned(axes: dict[str, Axis], targets: Sequence[Task], rows: int) -> Layout:
    features = sorted(axes, key=lambda feature: -min(axes[feature].size, MAX_BINS))
    bins = [Bins(f, axes[f], targets, rows if i == 1 else MAX_BINS) for i, f in enumerate(features)]
    captions = [f"{arrow} {axis.feature}" for arrow, axis in zip("→↑", bins, strict=False)]
    layout = Layout(bins[0].labels, bins[1].labels[::-1] if bins[1:] else [""], captions, bins=bins)
    layout.spots = {t: spot for t in targets if isinstance(spot := layout.place_of(t), tuple)}
    return layout


def _grid(graph: TaskGraph, features: list[str]) -> Layout | None:
    """Features across and up, in turn; or None if that would leave mostly holes."""
    if len(features) < 2:
        return None
    features.sort(key=lambda f: -len({task.descriptor[f] for task in graph.pool}))
    across, up = features[::2], features[1::2]
    if len(features) == 3:  # a panel is wider than it is tall
        across, up = features[1:], features[:1]
    (xs, columns), (ys, rows) = _axis(graph.tasks, across), _axis(graph.tasks, up)
    captions = [f"→ {', '.join(across)}", f"↑ {', '.join(up)}"]
    layout, taken = Layout(columns, rows[::-1], captions), set()
    for task, x, y in zip(graph.tasks, xs, ys, strict=True):
        if (x, y) in taken:
            if not graph.is_target(task):
                return None
            x = len(columns)
            columns.append("")
        taken.add((x, y))
        layout.spots[task] = x, len(rows) - 1 - y
    full = len(taken) > max(_MIN_FILL * len(columns) * len(rows), len(columns) + 1)
    return layout if full else None


def _chain(tasks: Sequence[Task]) -> Layout:
    """One line that winds from the top left, for tasks that each hold the one before."""
    width = len(tasks) if len(tasks) <= 4 else round(math.sqrt(1.6 * len(tasks)))
    spots = {}
    for number, task in enumerate(tasks):
        row, column = divmod(number, width)
        spots[task] = width - 1 - column if row % 2 else column, row
    return Layout([""] * width, [""] * math.ceil(len(tasks) / width), [], spots, named=True)


def _lanes(by_size: Sequence[Task], targets: Sequence[Task]) -> Layout:
    """A row for each set of things that tasks have, small tasks first. Targets are on the right."""
    tasks = [*by_size, *targets]
    optional = [f for f in _varying(tasks) if not all(task.descriptor[f] for task in tasks)]
    lanes: dict[tuple[str, ...], list[Task]] = {}
    for task in tasks:
        lanes.setdefault(tuple(f for f in optional if task.descriptor[f]), []).append(task)
    if len(lanes) == 1:
        return _chain(tasks)
    order = sorted(lanes, key=lambda things: (len(things), things))
    sources = max(sum(task not in targets for task in lane) for lane in lanes.values())
    spots = {
        task: (sources + targets.index(task) if task in targets else x, y)
        for y, things in enumerate(order)
        for x, task in enumerate(lanes[things])
    }
    rows = [", ".join(order[0]) or "plain"]
    for above, things in pairwise(order):
        more = [thing for thing in things if thing not in above]
        rows.append("+ " + ", ".join(more) if {*above} < {*things} else ", ".join(things))
    captions = ["→ larger"] * bool(targets[0].factors) + ["↓ more kinds of things"]
    return Layout([""] * (sources + len(targets)), rows, captions, spots, named=True)


def _varying(tasks: Sequence[Task]) -> list[str]:
    features = tasks[0].descriptor if tasks else ()
    return [f for f in features if len({task.descriptor[f] for task in tasks}) > 1]


def _grows(tasks: Sequence[Task]) -> bool:
    """Whether no feature ever falls from one task to the next."""
    return all(
        _order(before.descriptor[feature]) <= _order(value)
        for before, after in pairwise(tasks)
        for feature, value in after.descriptor.items()
    )


def _axis(tasks: Sequence[Task], features: Sequence[str]) -> tuple[list[int], list[str]]:
    """Each task's place along an axis, and each place's label. Names keep the pool's order."""
    first_seen: dict[Feature, int] = {}
    keys = [tuple(task.descriptor[feature] for feature in features) for task in tasks]

    def rank(value: Feature) -> float:
        return first_seen.setdefault(value, len(first_seen)) if isinstance(value, str) else value

    order = sorted(dict.fromkeys(keys), key=lambda key: list(map(rank, key)))
    place = {key: i for i, key in enumerate(order)}
    labels = [",".join(f if isinstance(f, str) else f"{f:g}" for f in key) for key in order]
    return [place[key] for key in keys], labels


def _label(value: Feature) -> str:
    if isinstance(value, float):
        return f"{value:.2g}" if abs(value) < 10 else f"{value:.0f}"
    return str(value)


def _order(value: Feature) -> tuple[bool, Feature]:
    return isinstance(value, str), value
