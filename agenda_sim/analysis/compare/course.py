"""The course of a run: where its training went, and when. It is small, whatever the run did."""

import functools
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from ...graph.task_graph import TaskGraph
from ...runs.result import Result, TaskResult
from ...tasks.space import Range
from ...tasks.task import Feature

PARTS = 24
"""A run is cut into this many parts of equal length."""
MAX_TASKS = 24
MAX_REGIONS = 256

_FEW_TASKS = 100
_LEVELS = 8
_MAX_FEATURES = 6

Shares = list[float]
"""The share of the training in each part of a run."""


class Region(msgspec.Struct, frozen=True, array_like=True):
    """The tasks with about these features, and the steps and the mean return on them."""

    features: dict[str, Any]
    steps: int
    mean_return: float | None


class Course(msgspec.Struct, frozen=True, omit_defaults=True):
    """Training by task in a small space, or by the values of each feature in a large one."""

    steps: int = 0
    """The steps that the run took, without any budget that it left unspent."""
    tasks: dict[str, Shares] = {}
    """The most-trained tasks, in the order in which they were first trained."""
    features: dict[str, list[tuple[Any, Shares]]] = {}
    regions: list[Region] = []
    """Empty where the scenario's own graph describes every task."""


def course_of(result: Result) -> Course:
    """The course of a run that kept its bouts."""
    if not len(result.bouts):
        return Course()
    graph, bouts = result.scenario.graph, result.bouts.columns()
    numbers: dict[str, int] = {}
    task_of_row = np.array([numbers.setdefault(name, len(numbers)) for name in bouts["task"]])
    shares = _shares(bouts["step"], bouts["steps"], task_of_row, result.total_steps)
    trained = {name: result.tasks[name] for name in numbers}
    if graph.space.is_open or len(graph.tasks) > _FEW_TASKS:
        rounded = _rounded(graph, trained)
        features = {name: _by_value(values, shares) for name, values in rounded.items()}
        regions = _regions(dict(list(rounded.items())[:2]), trained)
        return Course(result.total_steps, features=features, regions=regions)
    kept = set(most_trained(trained, MAX_TASKS))
    tasks = {name: shares[row].round(3).tolist() for name, row in numbers.items() if name in kept}
    added = any(name not in graph.named for name in trained)
    regions = _regions(_rounded(graph, trained), trained) if added else []
    return Course(result.total_steps, tasks, regions=regions)


def most_trained(tasks: Mapping[str, TaskResult], count: int) -> list[str]:
    """The names of the `count` tasks with the most steps."""
    names = [name for name, task in tasks.items() if task.steps]
    return sorted(names, key=lambda name: -tasks[name].steps)[:count]


def _shares(
    ends: NDArray[np.int64], steps: NDArray[np.int64], tasks: NDArray[np.int64], total: int
) -> NDArray[np.float64]:
    """A row for each task. The rows of a mix share an end, and are spread over the whole bout."""
    _, bout = np.unique(ends, return_inverse=True)
    lengths = np.maximum(1, np.bincount(bout, steps)[bout])
    done_by = [
        np.bincount(tasks, steps * np.clip(1 + (edge - ends) / lengths, 0, 1))
        for edge in np.linspace(0, total, PARTS + 1)
    ]
    spent = np.diff(done_by, axis=0).T
    return spent / np.maximum(spent.sum(axis=0), 1e-9)


@functools.lru_cache(8)
def _levels(graph: TaskGraph) -> dict[str, list[Feature]]:
    """A few values for each feature that varies, and first the feature that varies most."""
    found: dict[str, tuple[float, list[Any]]] = {}
    for name in graph.target.descriptor:
        values: list[Any] = list(dict.fromkeys(task.descriptor[name] for task in graph.tasks))
        if isinstance(axis := graph.space.axes.get(name), Range):
            values = list({*values, axis.low, axis.high})
        if (count := len(values)) > 1 and not any(isinstance(each, str) for each in values):
            whole, values = all(isinstance(each, int) for each in values), sorted(values)
            if count > 1.5 * _LEVELS:
                spaced = np.linspace(values[0], values[-1], _LEVELS)
                values = sorted({round(x) if whole else float(f"{x:.3g}") for x in spaced})
        if count > 1:
            found[name] = count, values[: 2 * _LEVELS]
    most_varied = sorted(found, key=lambda name: -found[name][0])[:_MAX_FEATURES]
    return {name: found[name][1] for name in most_varied}


def _rounded(graph: TaskGraph, tasks: Mapping[str, TaskResult]) -> dict[str, list[Feature]]:
    """For each feature, the level that is nearest to each task's value."""
    rounded = {}
    for name, levels in _levels(graph).items():
        values = [task.descriptor[name] for task in tasks.values()]
        if any(isinstance(each, str) for each in (*levels, *values)):
            rounded[name] = [value if value in levels else "other" for value in values]
        else:
            gaps = np.abs(np.subtract.outer(np.array(values, float), np.array(levels, float)))
            rounded[name] = [levels[index] for index in gaps.argmin(axis=1)]
    return rounded


def _by_value(values: Sequence[Feature], shares: NDArray[np.float64]) -> list[tuple[Any, Shares]]:
    return [
        (key, shares[rows].sum(axis=0).round(3).tolist()) for key, rows in _rows(values).items()
    ]


def _regions(values: Mapping[str, list[Feature]], tasks: Mapping[str, TaskResult]) -> list[Region]:
    figures = np.array([(t.steps, t.episodes, t.total_return) for t in tasks.values()])
    regions = []
    for key, rows in _rows(list(zip(*values.values(), strict=True))).items():
        steps, episodes, earned = figures[rows].sum(axis=0).tolist()
        features = dict(zip(values, key, strict=True))
        regions.append(Region(features, int(steps), earned / episodes if episodes else None))
    return sorted(regions, key=lambda region: -region.steps)[:MAX_REGIONS]


def _rows(keys: Sequence[Hashable]) -> dict[Any, list[int]]:
    """Where each key stands in `keys`."""
    rows = defaultdict(list)
    for row, key in enumerate(keys):
        rows[key].append(row)
    return rows
