"""Which tasks are near each other in descriptor space."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..jit.compiling import call, compiled
from ..tasks.task import Task

_ROUNDING = 1e-12


class Space(NamedTuple):
    """Descriptors as points, with each feature scaled to its range."""

    points: NDArray[np.float64]
    """A column a task. Categories are whole numbers, so any two are at least 1 apart."""

    @classmethod
    def of(cls, tasks: Sequence[Task]) -> "Space":
        rows = [np.zeros(len(tasks))]
        for feature in tasks[0].descriptor:
            values = [task.descriptor[feature] for task in tasks]
            if any(isinstance(value, str) for value in values):
                rows.append(np.unique(list(map(str, values)), return_inverse=True)[1].astype(float))
            elif span := np.ptp(amounts := np.array(values, dtype=float)):
                rows.append((amounts - amounts.min()) / span)
        return cls(np.array(rows[1:] or rows))

    def distances(self, pairs: NDArray[np.int64]) -> NDArray[np.float64]:
        """Euclidean distance, in which no feature counts for more than 1."""
        gaps = np.abs(self.points[:, pairs[:, 0]] - self.points[:, pairs[:, 1]])
        return np.linalg.norm(np.minimum(gaps, 1), axis=0)


def near_pairs(space: Space) -> list[tuple[int, int]]:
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
    count = len(distinct)
    found = np.zeros((8 * count, 2), np.int64)
    scratch = np.zeros(count, np.int64), np.zeros(count)
    while (total := call(_join, points, found, *scratch)) > len(found):
        found = np.zeros((total, 2), np.int64)
    return pairs + [(distinct[a], distinct[b]) for a, b in found[:total].tolist()]


def _join(
    points: NDArray[np.float64],
    found: NDArray[np.int64],
    candidates: NDArray[np.int64],
    gaps: NDArray[np.float64],
) -> int:
    """Fill `found` with pairs, as far as it has room, and return how many there are."""
    total = 0
    for here in range(len(points)):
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
