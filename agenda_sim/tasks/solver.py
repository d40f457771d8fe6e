"""The exact solver behind the "optimal" threshold. No policy or learner may consult it.

It plays the game's own rules breadth first. They must be deterministic, `rules.key` must tell all
states apart, and every step that does not win must cost at least 1.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..errors import AgendaSimError
from ..jit.compiling import compiled
from . import rules
from .game import Game
from .rules import GOING, WON, State
from .streams import Stream, new_stream, scramble

MAX_STATES = 1_500_000
MAX_BYTES = 400_000_000
MAX_EXPANSIONS = 4 * MAX_STATES

_QUICK_STATES = 50_000
_NODE = np.dtype((np.record, [("key", "i8"), ("best", "f8"), ("depth", "i8")]))


class Solution(NamedTuple):
    """What a search found."""

    finished: bool
    """False if the search ran out of room, and the rest means nothing."""
    winnable: bool
    best_return: float


class _Search(NamedTuple):
    """The arrays and limits of one breadth-first search."""

    slots: NDArray[np.int32]
    nodes: NDArray[Any]
    states: NDArray[np.int64]
    layers: NDArray[np.int32]
    """Nodes of this depth and of the next, in alternate rows."""
    returns: NDArray[np.float64]
    actions: int
    step_cap: int
    win_reward: float


def optimal_return(game: Game, win_reward: float) -> float:
    """The best undiscounted return within the step cap."""
    solution = solve(game, win_reward)
    if solution.finished and solution.best_return < -game.step_cap:
        # Running out the clock might pay better than any ending does.
        solution = _solve(game, win_reward, MAX_STATES, linger=True)
    if not solution.finished:
        raise AgendaSimError(
            f"the task is too large for the exact solver, which stops at {MAX_STATES:,} states; "
            'give a number, not "optimal"'
        )
    return float(solution.best_return)


def solve(game: Game, win_reward: float) -> Solution:
    """The result of the fullest search that the solver makes."""
    return _solve(game, win_reward, MAX_STATES, linger=False)


def proves_unwinnable(game: Game, win_reward: float) -> bool:
    """Whether a quick search shows that the game cannot be won."""
    solution = _solve(game, win_reward, _QUICK_STATES, linger=False)
    return solution.finished and not solution.winnable


def _solve(game: Game, win_reward: float, limit: int, linger: bool) -> Solution:
    for states in sorted(
        {_QUICK_STATES, limit}
    ):  # most tasks are small, and large arrays cost time
        room = min(states, MAX_BYTES // (8 * game.state_size))
        search = _Search(
            np.zeros(1 << (2 * room).bit_length(), np.int32),
            np.zeros(room, _NODE),
            np.zeros((room, game.state_size), np.int64),
            np.zeros((2, room), np.int32),
            np.zeros(room),
            len(game.actions),
            game.step_cap,
            win_reward,
        )
        found = game.call(_explore, search, game.new_state(), new_stream(0, "solver"), linger)
        if (solution := Solution(*found)).finished:
            break
    return solution


def _explore(
    world: Any, search: _Search, state: State, rng: Stream, linger: bool
) -> tuple[bool, bool, float]:
    """Bellman-Ford by depth. A state is queued again if reached with a better return.

    To `linger` is to queue it at every depth, which also finds the best way to the step cap.
    """
    rules.reset(world, state, rng)
    start, used = _node_for(search, state, rules.key(world, state), 1)
    search.nodes[start].best = 0.0
    search.layers[0, 0] = start
    count, expansions, best, winnable = 1, 0, -np.inf, False
    for depth in range(1, search.step_cap + 1):
        layer, following, queued = search.layers[(depth - 1) % 2], search.layers[depth % 2], 0
        for i in range(count):
            search.returns[i] = search.nodes[layer[i]].best
        for i in range(count):
            if winnable and search.returns[i] + search.win_reward <= best:
                continue
            expansions += 1
            if expansions > MAX_EXPANSIONS:
                return False, winnable, best
            for action in range(search.actions):
                for k in range(search.states.shape[1]):
                    state[k] = search.states[layer[i], k]
                reward, outcome = rules.step(world, state, action, rng)
                earned = search.returns[i] + reward
                if outcome != GOING or depth == search.step_cap:
                    best, winnable = max(best, earned), winnable or outcome == WON
                    continue
                if used == len(search.nodes):
                    return False, winnable, best
                index, used = _node_for(search, state, rules.key(world, state), used)
                node = search.nodes[index]
                if earned > node.best or (linger and node.depth != depth):
                    if node.depth != depth:
                        following[queued] = index
                        queued += 1
                    node.best, node.depth = earned, depth
        count = queued
    return True, winnable, best


@compiled
def _node_for(search: _Search, state: State, key: int, used: int) -> tuple[int, int]:
    """The node of `state`, added if it is new, and the new count of nodes. Node 0 is never used."""
    mask = len(search.slots) - 1
    slot = scramble(key) & mask
    while search.slots[slot] and search.nodes[search.slots[slot]].key != key:
        slot = (slot + 1) & mask
    if search.slots[slot]:
        return int(search.slots[slot]), used
    search.slots[slot] = used
    search.nodes[used].key, search.nodes[used].best = key, -np.inf
    for k in range(search.states.shape[1]):
        search.states[used, k] = state[k]
    return used, used + 1
