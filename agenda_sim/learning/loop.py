"""The one training loop: Q(λ) and SARSA(λ), for every game and value function.

All that outlives a step is in the arguments, so a run is the same however it is cut into calls.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..tasks import rules
from ..tasks.compiling import compiled
from ..tasks.rules import CUT, GOING, WON, State, Vector
from ..tasks.streams import Stream, advance, fraction, pick, scramble
from .store import free_rows
from .tally import NEVER, count_episode
from .traces import Traces, credit, forget, mark
from .values import look, term, term_count, value

UNCHOSEN = -1
_TINY = 1e-12  # ε stops here, short of denormal numbers, which are slow

EPISODE = np.dtype(
    [
        ("steps", "i8"),
        ("earned", "f8"),
        ("over", "i8"),
        ("changed_policy", "i8"),
        ("next_action", "i8"),
        ("live_traces", "i8"),
        ("epsilon", "f8"),
        ("dice", "u8"),
    ]
)


class Method(NamedTuple):
    """The learner's settings, as the loop takes them."""

    sarsa: bool
    alpha: float
    gamma: float
    trace_decay: float
    accumulate: bool
    epsilon_decay: float
    rows_per_step: int


class Play(NamedTuple):
    """Where a learner is in its game."""

    state: State
    chance: Stream
    episode: NDArray[Any]
    step_cap: int


def train(
    world: Any,
    values: Any,
    traces: Traces | None,
    method: Method,
    play: Play,
    tallies: NDArray[Any],
    steps: int,
) -> bool:
    """Learn for `steps`, or until a stop rule fires. Return False if the store is too full.

    With `traces` None, numba compiles a version without their branches.
    """
    state, episode, tally = play.state, play.episode[0], tallies[0]
    watch_policy = tally.mastered_after != NEVER
    last_step = tally.steps + steps
    if free_rows(values.store) < method.rows_per_step:
        return False
    view = 0 if episode.over else look(values, world, state, 0, True)
    while tally.steps < last_step:
        if free_rows(values.store) < method.rows_per_step:
            return False
        if episode.over:
            rules.reset(world, state, play.chance)
            view = look(values, world, state, view, True)
            episode.steps, episode.earned, episode.over, episode.changed_policy = 0, 0.0, 0, 0
            episode.next_action = UNCHOSEN
            if traces is not None:
                episode.live_traces = forget(traces, episode.live_traces)

        action = episode.next_action
        if action == UNCHOSEN:
            action = _choose(values, view, episode, method)
        reward, outcome = rules.step(world, state, action, play.chance)
        frames = rules.frames(world, state)
        discount = method.gamma if frames == 1 else method.gamma**frames

        target, next_view = reward, view
        if outcome == GOING or outcome == CUT:
            next_view = look(values, world, state, view, True)
            if method.sarsa:
                episode.next_action = _choose(values, next_view, episode, method)
                target += discount * value(values, next_view, episode.next_action)
            else:
                target += discount * _best_value(values, next_view)
        estimate = value(values, view, action)
        error = target - estimate

        favourite = greedy(values, view) if watch_policy else 0
        if traces is None:
            for i in range(term_count(values, view)):
                index, feature = term(values, view, action, i)
                values.store.weights[index] += method.alpha * error * feature
        else:
            live = episode.live_traces
            if not method.sarsa and estimate < _best_value(values, view):
                live = forget(traces, live)  # Watkins: exploring ends the greedy policy's credit
            live = mark(traces, live, values, view, action, method.accumulate)
            episode.live_traces = credit(
                traces, live, values.store.weights, method.alpha * error, method.trace_decay
            )
        if watch_policy and greedy(values, view) != favourite:
            episode.changed_policy = 1

        view = next_view
        tally.steps += frames
        tally.total_td_error += abs(error)
        episode.steps += frames
        episode.earned += reward
        if outcome != GOING or episode.steps >= play.step_cap:
            episode.over = 1
            changed = episode.changed_policy != 0
            if count_episode(tally, episode.earned, episode.steps, outcome == WON, changed):
                break
    return True


def evaluate(
    world: Any, values: Any, state: State, chance: Stream, step_cap: int, episodes: int, seed: int
) -> tuple[float, float, int]:
    """Play greedily, and return the mean return, the success rate and the steps taken."""
    chance[0] = scramble(seed) | 1
    earned, successes, total_steps = 0.0, 0, 0
    for _ in range(episodes):
        rules.reset(world, state, chance)
        steps, outcome = 0, GOING
        while outcome == GOING and steps < step_cap:
            action = greedy(values, look(values, world, state, 0, False))
            reward, outcome = rules.step(world, state, action, chance)
            earned += reward
            steps += rules.frames(world, state)
        successes += outcome == WON
        total_steps += steps
    return earned / episodes, successes / episodes, total_steps


def action_values(world: Any, values: Any, state: State, out: Vector) -> None:
    view = look(values, world, state, 0, False)
    for action in range(len(out)):
        out[action] = value(values, view, action)


@compiled
def greedy(values: Any, view: int) -> int:
    """The first action of the highest value."""
    best, best_value = 0, value(values, view, 0)
    for action in range(1, len(values.actions)):
        candidate = value(values, view, action)
        if candidate > best_value:
            best, best_value = action, candidate
    return best


@compiled
def _best_value(values: Any, view: int) -> float:
    best = value(values, view, 0)
    for action in range(1, len(values.actions)):
        candidate = value(values, view, action)
        best = candidate if candidate > best else best
    return best


@compiled
def _choose(values: Any, view: int, episode: Any, method: Method) -> int:
    """ε-greedy, with ties broken at random, all from one draw."""
    episode.dice = dice = advance(episode.dice)
    explore = fraction(dice) < episode.epsilon
    if method.epsilon_decay < 1 and episode.epsilon > _TINY:
        episode.epsilon *= method.epsilon_decay
    if explore:
        return pick(dice, len(values.actions))

    best, ties = _best_value(values, view), 0
    for action in range(len(values.actions)):
        ties += value(values, view, action) == best
    skip = pick(dice, ties)
    for action in range(len(values.actions)):
        if value(values, view, action) == best:
            if skip == 0:
                return action
            skip -= 1
    return 0  # only when values are NaN, which the caller reports
