"""The transitions that an explorer has seen, and the best way through them to a win."""

from array import array
from typing import Any

import numpy as np

UNTRIED, ENDED, WIN = -1, -2, -3
"""Where an action leads, if not to a saved state."""

_STEP_COST = 1e-6
"""Of two ways that earn the same, the shorter is better."""


class Transitions:
    """A graph of numbered states. State 0 is the start."""

    def __init__(self, actions: int) -> None:
        self.won = False
        self.has_chance = False
        self.untried_count = 0
        self._actions = actions
        self._after = array("i")
        """For each state and action, where it first led."""
        self._rewards = array("d")
        self._others: dict[tuple[int, int], float] = {}
        """The reward of each step that led somewhere else."""
        self._paths: tuple[Any, Any] | None = None

    def add_state(self) -> None:
        self.untried_count += self._actions
        self._after.extend([UNTRIED] * self._actions)
        self._rewards.extend([0.0] * self._actions)

    def untried(self, state: int) -> list[int]:
        """The actions that have never been taken in `state`."""
        first = state * self._actions
        row = self._after[first : first + self._actions]
        return [action for action, after in enumerate(row) if after == UNTRIED]

    def add(self, state: int, action: int, reward: float, after: int) -> None:
        """Note one step."""
        at, self._paths = state * self._actions + action, None
        if self._after[at] == UNTRIED:
            self._after[at], self._rewards[at] = after, reward
            self.untried_count -= 1
        elif self._after[at] != after:
            self._others[state, after], self.has_chance = reward, True
        self.won |= after == WIN

    def best_way(self) -> tuple[tuple[int, ...], float]:
        """The states from the start to a win, by the way that loses least, and that loss."""
        if not self.won:
            return (), 0.0
        costs, _ = self._shortest_paths()
        return tuple(self._way_to(len(costs) - 1)), float(costs[-1])

    def depth(self, state: int) -> int:
        """How many steps the best way from the start to `state` has."""
        return len(self._way_to(state))

    def _way_to(self, state: int) -> list[int]:
        previous, way = self._shortest_paths()[1], []
        while (state := int(previous[state])) >= 0:
            way.append(state)
        return way[::-1]

    def _shortest_paths(self) -> tuple[Any, Any]:
        """Dijkstra's costs and predecessors. The win is one more state, after the others."""
        from scipy.sparse import csr_array
        from scipy.sparse.csgraph import dijkstra

        if self._paths is None:
            win = len(self._after) // self._actions
            others = np.array(list(self._others), np.int32).reshape(-1, 2)
            before = np.append(np.arange(win, dtype=np.int32).repeat(self._actions), others[:, 0])
            after = np.append(self._after, others[:, 1])
            after[after == WIN] = win
            costs = _STEP_COST - np.append(self._rewards, list(self._others.values())).clip(max=0)
            edges = np.flatnonzero(after >= 0)
            edges = edges[np.argsort(before[edges], kind="stable")]
            rows = np.searchsorted(before[edges], np.arange(win + 2)).astype(np.int32)
            # Built from its parts, it keeps parallel edges apart instead of adding their costs.
            graph = csr_array((costs[edges], after[edges], rows), shape=(win + 1, win + 1))
            self._paths = dijkstra(graph, indices=0, return_predecessors=True)
        return self._paths
