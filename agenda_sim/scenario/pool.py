"""The `[pool]` table: a space of tasks, and those of its tasks that the graph starts with."""

import dataclasses
import itertools
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..errors import AgendaSimError, ImpossibleTask, under
from ..settings import match_keys
from ..tasks.domain import Domain
from ..tasks.space import Axis, Choices, Range, TaskSpace, task_name
from ..tasks.task import FRESH, Feature, Task
from .task_table import read_axis

MAX_TASKS = 20_000
SAMPLE_TASKS = 128
"""How many tasks of an open space the graph starts with."""
_SAMPLE_TRIES = 4_096
_DIAGONAL_POINTS = 256
_NAME_DIGITS = 3

Values = dict[str, Feature]


class Skipped(NamedTuple):
    """A combination of the pool that is not a task."""

    name: str
    reason: str


class Pool(NamedTuple):
    """A `[pool]` table as read. `tasks` are all of a listed pool's, or a sample of an open one."""

    space: TaskSpace
    tasks: list[Task]
    skipped: list[Skipped]


def read_pool(domain: Domain, table: Mapping[str, Any], targets: Sequence[Task]) -> Pool:
    """The pool of `table`. A feature that it leaves out is the first target's."""
    axes = {}
    for feature, written in match_keys(table, domain.features.model_fields).items():
        with under(feature):
            axes[feature] = read_axis(written)
    space = TaskSpace({feature: _in_order(axis) for feature, axis in axes.items()})
    maker = _Maker(domain, targets)
    if not space.is_open:
        check_size(int(space.size))
    if space.is_open and space.size > SAMPLE_TASKS:
        return Pool(space, _sample(maker, space), [])
    every = itertools.product(*map(values_of, axes.values())) if axes else ()
    made = [maker.make(dict(zip(axes, values, strict=True))) for values in every]
    tasks = [each for each in made if isinstance(each, Task)]
    if space.is_open and not tasks:
        raise _nothing_possible(made[0])
    return Pool(space, tasks, [each for each in made if isinstance(each, Skipped)])


def values_of(axis: Axis) -> Sequence[Feature]:
    """Every value of a list, or of a range of whole numbers."""
    return axis.values if isinstance(axis, Choices) else range(int(axis.low), int(axis.high) + 1)


def check_size(count: int) -> None:
    """Refuse more tasks than a graph may start with."""
    if count > MAX_TASKS:
        raise AgendaSimError(
            f"the pool has {count:,} tasks; the limit is {MAX_TASKS:,}. A range, such as "
            "{ min = 1, max = 100 }, has no limit"
        )


class _Maker:
    """Makes the task that has some values of the pool, or says why there is none."""

    def __init__(self, domain: Domain, targets: Sequence[Task]) -> None:
        self._domain = domain
        self._inherited = domain.features_of(targets[0])
        self._targets = {layout_key(target) for target in targets}

    def make(self, values: Values, digits: int | None = None) -> Task | Skipped:
        name = task_name(values, digits)
        try:
            task = self._domain.task(name, {**self._inherited, **values})
        except ImpossibleTask as error:
            return Skipped(name, error.message)
        return Skipped(name, "equal to the target") if layout_key(task) in self._targets else task


def layout_key(task: Task) -> tuple[Any, ...]:
    """The features and the layout seed of `task`, whether or not it has a map."""
    return frozenset(task.descriptor.items()), FRESH if task.fresh else task.layout_seed


def _sample(maker: _Maker, space: TaskSpace) -> list[Task]:
    """The possible task nearest the smallest corner, and then others spread evenly."""

    def make(point: Sequence[float]) -> Task | Skipped:
        return maker.make(space.features_at(point), _NAME_DIGITS)

    dimensions = len(space.axes)
    for feature, axis in space.axes.items():  # a value that the domain refuses is found now
        for value in (axis.low, axis.high) if isinstance(axis, Range) else axis.values:
            maker.make(space.features_at([0] * dimensions) | {feature: value})
    diagonal = (make([share] * dimensions) for share in np.linspace(0, 1, _DIAGONAL_POINTS))
    smallest = itertools.islice((each for each in diagonal if isinstance(each, Task)), 1)
    tasks: dict[Hashable, Task] = {}
    names: set[str] = set()
    for task in itertools.chain(smallest, map(make, _spread_points(dimensions))):
        if isinstance(task, Task) and task.identity not in tasks:
            if task.name in names:  # rounding hid the difference
                task = dataclasses.replace(task, name=f"{task.name}-{len(tasks)}")
            tasks[task.identity] = task
            names.add(task.name)
        if len(tasks) == SAMPLE_TASKS:
            break
    if not tasks:
        raise _nothing_possible(make([0.5] * dimensions))
    return list(tasks.values())


def _spread_points(dimensions: int) -> Iterator[list[float]]:
    """An additive recurrence, which fills the unit cube evenly however early it is cut short."""
    ratio = 2.0
    for _ in range(64):  # the root of x^(d + 1) = x + 1, which is the golden ratio for d = 1
        ratio = (1 + ratio) ** (1 / (dimensions + 1))
    step = ratio ** -np.arange(1.0, dimensions + 1)
    return (((0.5 + count * step) % 1).tolist() for count in range(_SAMPLE_TRIES))


def _nothing_possible(example: Any) -> AgendaSimError:
    return AgendaSimError(
        f"no task that was tried in these ranges can be a source; for {example.name}, "
        f"{example.reason}"
    )


def _in_order(axis: Axis) -> Axis:
    """`axis` with its numbers rising, and its words after them as they were written."""
    if isinstance(axis, Range):
        return axis
    words = [value for value in axis.values if isinstance(value, str)]
    return Choices((*sorted(value for value in axis.values if value not in words), *words))
