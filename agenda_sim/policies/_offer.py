"""The tasks that a scenario offers to a teacher: a list of them, or an open space."""

import functools
import math
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from agenda_sim.engine.agenda import Agenda
from agenda_sim.errors import ImpossibleTask
from agenda_sim.policies._teacher import Vector
from agenda_sim.tasks.space import Range, TaskSpace
from agenda_sim.tasks.task import FIRST_DRAWN_SEED, Feature, Task

TRIES = 20
"""How often to draw again when a point of the space has no task."""
_NOTCHES = 20
_TASKS_KEPT = 16_384


class Offer:
    """The tasks on offer, as points of a unit cube with an axis for each feature that varies."""

    def __init__(self, agenda: Agenda) -> None:
        self.tasks = list(agenda.tasks)
        """Those that the scenario lists, with its targets. Of an open space, they are a sample."""
        self._agenda = agenda
        self._cube = _OpenCube(agenda) if agenda.space.is_open else _ListedCube(agenda)
        self.task_at, self.point_of = self._cube.task_at, self._cube.point_of
        self.axes, self.easiest = list(self._cube.sizes), self._cube.easiest
        self.notches = np.array([min(size, _NOTCHES) for size in self._cube.sizes.values()], int)
        """Into how many small steps each axis is divided."""
        self.is_endless = agenda.space.is_open or agenda.fresh_layouts
        """Whether there are more levels than those listed."""

    def random_task(self) -> Task:
        """Any task, evenly. A task of the sample stands for a new draw from its space."""
        rng = self._agenda.rng
        task = self.tasks[int(rng.random() * len(self.tasks))]
        for _ in range(TRIES if task in self._cube.sample else 0):
            if drawn := self.task_at(rng.random(len(self.axes))):
                return drawn
        return task

    def level_of(self, task: Task) -> Task:
        """`task`, or one new layout of it if it is fresh, so that the same can be played again."""
        if not (task.fresh and self._agenda.fresh_layouts):
            return task
        seed = FIRST_DRAWN_SEED + int(self._agenda.rng.random() * FIRST_DRAWN_SEED)
        features = self._agenda.features_of(task)
        features["layout_seed"] = seed
        return self._agenda.add_task(**features)

    def notches_of(self, task: Task) -> Vector:
        """The notch of each axis on which `task` lies."""
        return np.floor(self.point_of(task) * self.notches).clip(0, self.notches - 1)

    def task_in(self, notches: Vector) -> Task | None:
        """A task at random within one notch of each axis, if the point drawn has one."""
        return self.task_at((notches + self._agenda.rng.random(len(notches))) / self.notches)


class _OpenCube:
    """The space of `[pool]`. Its layout seeds are no axis, as near seeds are not alike."""

    def __init__(self, agenda: Agenda) -> None:
        self._agenda, axes = agenda, agenda.space.axes
        self._seeds = axes.get("layout_seed")
        self._space = TaskSpace(
            {name: axis for name, axis in axes.items() if name != "layout_seed" and axis.size > 1}
        )
        self._fixed = {name: axis.value_at(0) for name, axis in axes.items() if axis.size == 1}
        self._task_with = functools.lru_cache(_TASKS_KEPT)(self._add)
        self.sizes = {name: axis.size for name, axis in self._space.axes.items()}
        self.sample = set(filter(self._is_of_space, agenda.pool))
        self.easiest = agenda.tasks[0]
        """A sample starts with its smallest corner."""

    def task_at(self, point: Vector) -> Task | None:
        features = self._space.features_at(point.tolist())
        if self._seeds is not None:
            features["layout_seed"] = self._seeds.value_at(self._agenda.rng.random())
        return self._task_with(tuple(features.items()))

    def point_of(self, task: Task) -> Vector:
        return np.array(self._space.point_of(task))

    def _add(self, features: tuple[tuple[str, Feature], ...]) -> Task | None:
        keywords: dict[str, Any] = self._fixed | dict(features)
        try:
            return self._agenda.add_task(**keywords)
        except ImpossibleTask:
            return None

    def _is_of_space(self, task: Task) -> bool:
        """False for a task that the scenario gives beside its `[pool]`."""
        axes, own = self._agenda.space.axes, self._agenda.features_of(task)
        inherited = self._agenda.features_of(self._agenda.target)
        within = (
            own[n] in axis for n, axis in axes.items() if isinstance(axis, Range) and n in own
        )
        same = (own[name] == inherited.get(name) for name in own.keys() - axes.keys())
        return task.map is None and all(within) and all(same)


class _ListedCube:
    """Listed tasks, placed by the rank of each feature. A point stands for the nearest."""

    sample: frozenset[Task] = frozenset()

    def __init__(self, agenda: Agenda) -> None:
        self._rng, tasks = agenda.rng, agenda.tasks
        columns = {name: _ranks(values) for name, values in _columns(agenda).items()}
        columns = {name: ranks for name, ranks in columns.items() if max(ranks)}
        self.sizes = {name: 1 + max(ranks) for name, ranks in columns.items()}
        self._sizes = np.array(list(self.sizes.values()))
        cells = np.array(list(columns.values()), int).reshape(len(columns), len(tasks)).T
        self._points = (cells + 0.5) / self._sizes
        self._rows = {task: row for row, task in enumerate(tasks)}
        self._in_cell: dict[tuple[int, ...], list[Task]] = defaultdict(list)
        for task, cell in zip(tasks, cells.tolist(), strict=True):
            self._in_cell[tuple(cell)].append(task)
        self._near = functools.lru_cache(_TASKS_KEPT)(self._nearest)
        self._tasks = tasks
        counted = all(task.factors for task in tasks)
        amounts = self._points.sum(axis=1)
        self.easiest = min(tasks, key=lambda t: (counted and t.states, amounts[self._rows[t]]))

    def task_at(self, point: Vector) -> Task | None:
        cell = tuple(np.minimum(point.clip(0) * self._sizes, self._sizes - 1).astype(int).tolist())
        tasks = self._in_cell.get(cell) or self._near(cell)
        return tasks[int(self._rng.random() * len(tasks))]

    def point_of(self, task: Task) -> Vector:
        return self._points[self._rows[task]]

    def _nearest(self, cell: tuple[int, ...]) -> list[Task]:
        gaps = np.abs(self._points - (np.array(cell) + 0.5) / self._sizes).sum(axis=1)
        return [self._tasks[row] for row in np.flatnonzero(np.isclose(gaps, gaps.min())).tolist()]


def _columns(agenda: Agenda) -> dict[str, Sequence[Feature]]:
    """Each feature's value in every task. Sources cut from the target lie in a row before it."""
    tasks = agenda.tasks
    if len(agenda.targets) == 1 and all(task.derived for task in agenda.pool):
        return {"stage": range(len(tasks))}
    return {name: [task.descriptor[name] for task in tasks] for name in agenda.target.descriptor}


def _ranks(values: Sequence[Feature]) -> list[int]:
    """The place of each value among the distinct ones: numbers rising, words as they first come."""
    ordered = sorted(dict.fromkeys(values), key=lambda v: math.inf if isinstance(v, str) else v)
    places = {value: place for place, value in enumerate(ordered)}
    return [places[value] for value in values]
