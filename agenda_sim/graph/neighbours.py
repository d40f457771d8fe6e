"""Which tasks are near each other in descriptor space."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..jit.compiling import call, compiled
from ..tasks.space import Range, TaskSpace
from ..tasks.task import Feature, Task

_ROUNDING = 1e-12


class Scale:
    """A way to turn descriptors into points, with each feature scaled to its range.

    Categories become whole numbers, so any two are at least 1 apart. Ranges are those of `tasks`
    and of the declared `space`, so distances stay the same when tasks are added.
    """

    def __init__(self, tasks: Sequence[Task], space: TaskSpace) -> None:
        self._features = list(tasks[0].descriptor)
        self._categories: dict[str, dict[str, int]] = {}
        self._ranges: dict[str, tuple[float, float]] = {}
        for feature in self._features:
            values = [task.descriptor[feature] for task in tasks]
            if isinstance(axis := space.axes.get(feature), Range):
                values += [axis.low, axis.high]
            if any(isinstance(value, str) for value in values):
                names = sorted(set(map(str, values)))
                self._categories[feature] = {name: i for i, name in enumerate(names)}
            else:
                low, high = min(map(float, values)), max(map(float, values))
                self._ranges[feature] = low, (high - low) or max(1.0, abs(low))

    def point(self, task: Task) -> list[float]:
        return [self._scaled(each, task.descriptor[each]) for each in self._features] or [0.0]

    def _scaled(self, feature: str, value: Feature) -> float:
        if feature in self._categories:
            return self._categories[feature].get(str(value), -1)
        low, span = self._ranges[feature]
        return -1.0 if isinstance(value, str) else (value - low) / span


class Points(NamedTuple):
    """The descriptors of some tasks, scaled."""

    points: NDArray[np.float64]
    """A column for each task, and a row for each feature that varies."""

    @classmethod
    def of(cls, tasks: Sequence[Task], scale: Scale) -> "Points":
        rows = np.array([scale.point(task) for task in tasks], dtype=float).T
        varying = np.ptp(rows, axis=1) > 0
        return cls(np.ascontiguousarray(rows[varying] if varying.any() else rows[:1]))

    def distances(self, pairs: NDArray[np.int64]) -> NDArray[np.float64]:
        """Euclidean distance, in which no feature counts for more than 1."""
        gaps = np.abs(self.points[:, pairs[:, 0]] - self.points[:, pairs[:, 1]])
        return np.linalg.norm(np.minimum(gaps, 1), axis=0)


def near_pairs(space: Points) -> list[tuple[int, int]]:
    """Join each task to the nearest in every direction: the monotonic relative neighbourhood graph.

    It holds a minimum spanning tree, so it is connected; on a full pool it is exactly the lattice.
    Tasks with equal descriptors are chained.
    """
    twins: dict[bytes, list[int]] = {}
    for index, point in enumerate(space.points.T):
        twins.setdefault(point.tobytes(), []).append(index)
    pairs = [pair for same in twins.values() for pair in pairwise(same)]

    distinct = [same[0] for same in twins.values()]
    points = np.ascontiguousarray(space.points[:, distinct].T)
    joined, others = _lattice_pairs(points)
    if len(others):
        found = np.zeros((16 * len(others), 2), np.int64)
        scratch = np.zeros(len(points), np.int64), np.zeros(len(points))
        while (total := call(_join, points, others, found, *scratch)) > len(found):
            found = np.zeros((total, 2), np.int64)
        joined = np.vstack([joined, found[:total]])
    joined = joined[joined[:, 0].argsort(kind="stable")]
    return pairs + [(distinct[a], distinct[b]) for a, b in joined.tolist()]


def _lattice_pairs(points: NDArray[np.float64]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The pairs of each point that has the next point along every feature, and the other points.

    Those neighbours are closer to all the rest, so such a point needs no search. Its pairs are in
    the order in which `_join` would find them.
    """
    whole, pairs = np.ones(len(points), bool), [np.zeros((0, 2), np.int64)]
    for feature, column in enumerate(points.T):
        values, ranks = np.unique(column, return_inverse=True)
        rest = np.delete(points, feature, axis=1)
        order = np.lexsort([ranks, *rest.T])
        lower, upper = order[:-1], order[1:]
        in_line = (rest[lower] == rest[upper]).all(axis=1) & (ranks[upper] - ranks[lower] == 1)
        steps = np.column_stack([lower, upper])[in_line]
        pairs += [steps, steps[:, ::-1]]
        wanted = (ranks > 0).astype(int) + (ranks < len(values) - 1)
        whole &= np.bincount(steps.ravel(), minlength=len(points)) == wanted
        # Three categories do not lie in a line, and rounding hides a tiny step.
        whole &= np.ptp(values) <= 1 and bool((np.diff(values) ** 2 > 2 * _ROUNDING).all())
    joined = np.vstack(pairs)
    joined = joined[whole[joined[:, 0]]]
    gaps = ((points[joined[:, 0]] - points[joined[:, 1]]) ** 2).sum(axis=1)
    return joined[np.lexsort([joined[:, 1], gaps])], np.flatnonzero(~whole)


def _join(
    points: NDArray[np.float64],
    origins: NDArray[np.int64],
    found: NDArray[np.int64],
    candidates: NDArray[np.int64],
    gaps: NDArray[np.float64],
) -> int:
    """Fill `found` with the pairs of `origins`, as far as it has room, and return their number."""
    total = 0
    for here in origins:
        left = len(points) - 1
        for i in range(left):
            candidates[i] = i + (i >= here)
            gaps[i] = _squared_distance(points, here, candidates[i])
        while left:
            nearest = candidates[np.argmin(gaps[:left])]
            if total < len(found):
                found[total, 0], found[total, 1] = here, nearest
            total += 1
            kept = 0
            for i in range(left):  # drop all that the new neighbour is closer to
                closer = _squared_distance(points, nearest, candidates[i]) < gaps[i] - _ROUNDING
                if not closer and candidates[i] != nearest:
                    candidates[kept], gaps[kept] = candidates[i], gaps[i]
                    kept += 1
            left = kept
    return total


@compiled
def _squared_distance(points: NDArray[np.float64], a: int, b: int) -> float:
    total = 0.0
    for feature in range(points.shape[1]):
        total += min(1.0, (points[a, feature] - points[b, feature]) ** 2)
    return total
