"""Shortest routes on the task graph, found without searching more of a large graph than needed."""

import functools
import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .neighbours import Points

Vector = NDArray[np.float64]
Worth = Callable[[Vector], Vector]
"""The value of each task, given its distance. It must not rise with the distance."""

_ORIGINS_KEPT = 256
_SMALL_GRAPH = 1_000
"""Up to so many tasks, a whole search costs no more than a part of one."""
_DETOUR = 1.3
"""A search goes so many times as far as its task is known to be. A wider one wastes more."""
_SHORTEST_REACH = 1 / 64
_ROUNDING = 1e-9


class _Search(NamedTuple):
    """Dijkstra's search from `origin`, as far as `reach`."""

    origin: int
    reach: float
    distances: Vector
    """Exact for the tasks that it has found, and a lower bound for the rest."""
    previous: NDArray[np.int32]

    def has_found(self, task: int) -> bool:
        return task == self.origin or self.previous[task] >= 0


class Routes:
    """The shortest routes over a sparse matrix of edge `weights`. Tasks are their indices."""

    def __init__(self, weights: Any, points: Points) -> None:
        weights.indices = weights.indices.astype(np.int32)  # or each search would convert them
        weights.indptr = weights.indptr.astype(np.int32)
        self._weights = weights
        self._axes = [np.unique(feature, return_inverse=True) for feature in points.points]
        self._small = weights.shape[0] <= _SMALL_GRAPH
        self._searches = functools.lru_cache(_ORIGINS_KEPT)(self._first_searches)

    def distances(self, origin: int) -> Vector:
        """The length of the shortest route to each task."""
        return self._search(origin, math.inf).distances

    def route(self, origin: int, destination: int) -> tuple[list[int], float]:
        """The tasks after `origin` on a shortest route, and its length."""
        search = self._searches(origin)[0]
        while not search.has_found(destination):
            search = self._search(origin, _DETOUR * search.distances[destination])
        route, at = [], destination
        while at != origin:
            route.append(at)
            at = int(search.previous[at])
        return route[::-1], float(search.distances[destination])

    def best(self, origin: int, worth: Worth, count: int) -> dict[int, float]:
        """The `count` tasks that are worth most from `origin`, with their worth.

        A task that the search has not found is given the least distance that it could have. So
        once the best tasks have all been found, no other can be better.
        """
        search = self._searches(origin)[0]
        while True:
            best = highest(worth(search.distances), count)
            unsure = [
                i for i, value in best.items() if value > -math.inf and not search.has_found(i)
            ]
            if not unsure:
                return best
            search = self._search(origin, _DETOUR * search.distances[unsure].max())

    def _search(self, origin: int, reach: float) -> _Search:
        """A search from `origin` that has found every task within `reach`."""
        # networkx takes 50 ms over 10,000 tasks, and a walker asks at every task that it visits.
        from scipy.sparse.csgraph import dijkstra

        kept = self._searches(origin)
        last, reach = kept[0], math.inf if self._small else max(reach, _SHORTEST_REACH)
        if reach > last.reach:
            found, previous = dijkstra(
                self._weights, indices=origin, return_predecessors=True, limit=reach
            )
            distances = np.where(found < math.inf, found, np.maximum(last.distances, reach))
            distances.flags.writeable = False
            last = kept[0] = _Search(origin, reach, distances, previous)
        return last

    def _first_searches(self, origin: int) -> list[_Search]:
        """A place for the widest search so far. No route is shorter than the straight line."""
        squares = np.zeros(self._weights.shape[0])
        for values, places in self._axes:
            squares += np.minimum((values - values[places[origin]]) ** 2, 1).take(places)
        straight = np.sqrt(squares) * (1 - _ROUNDING)
        return [_Search(origin, 0.0, straight, np.full(len(straight), -1, np.int32))]


def highest(values: Vector, count: int) -> dict[int, float]:
    """The `count` highest `values`, by index. Of equal ones, the first comes first."""
    rest, best = values.copy(), {}
    for _ in range(min(count, len(values))):
        index = int(rest.argmax())
        if index not in best:  # it is, once all that are left are worth -inf
            best[index], rest[index] = float(values[index]), -np.inf
    return best
