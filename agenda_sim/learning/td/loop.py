"""The one training loop: Q(λ) and SARSA(λ), for every game and value function.

All that outlives a step is in the arguments, so a run is the same however it is cut into calls.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...jit.compiling import compiled, compiled_apart, rarely
from ...tasks import rules
from ...tasks.rules import GOING, TRUNCATED, WON, State, Vector
from ...tasks.streams import Stream, advance, fraction, pick, scramble
from ..tally import NEVER, count_episode
from .store import UNSEEN, free_rows
from .traces import Traces, credit, forget, mark
from .values import look, term, term_count, value

UNCHOSEN = -1
_TINY = 1e-12  # ε stops here, short of denormal numbers, which are slow

EPISODE = np.dtype(
    [
        ("steps", "i8"),
        ("earned", "f8"),
        ("outcome", "i8"),
        ("changed_policy", "i8"),
        ("next_action", "i8"),
        ("live_traces", "i8"),
        ("epsilon", "f8"),
        ("random_bits", "u8"),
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
    rng: Stream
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
    """Learn for `steps`, or until a stop rule fires. Return False if the store is too full."""
    if free_rows(values.store) < method.rows_per_step:
        return False
    state, episode, tally = play.state, play.episode[0], tallies[0]
    watch_policy, last_step, roomy = tally.mastered_after != NEVER, tally.steps + steps, True
    while roomy and tally.steps < last_step and not tally.fired:
        if episode.outcome != GOING:
            _begin_episode(world, traces, play)
        view = look(values, world, state, 0, True)

        # What changes at every step is held in variables, which the compiler keeps in registers.
        random_bits, epsilon, action = episode.random_bits, episode.epsilon, episode.next_action
        earned, td_error, taken, outcome = episode.earned, tally.total_td_error, 0, GOING
        allowed = min(last_step - tally.steps, play.step_cap - episode.steps)
        while outcome == GOING and taken < allowed and roomy:
            if action == UNCHOSEN:
                random_bits = advance(random_bits)
                action = _choose(values, view, random_bits, epsilon)
            reward, outcome = rules.step(world, state, action, play.rng)
            frames = rules.frames(world, state)

            target, next_view, next_action = reward, view, UNCHOSEN
            if outcome == GOING or outcome == TRUNCATED:
                discount = method.gamma if frames == 1 else method.gamma**frames
                next_view = look(values, world, state, view, True)
                if rarely(method.sarsa):
                    random_bits = advance(random_bits)
                    next_action = _choose(values, next_view, random_bits, epsilon)
                    target += discount * value(values, next_view, next_action)
                else:
                    target += discount * _best_value(values, next_view)
            error = target - value(values, view, action)

            favourite = greedy(values, view) if rarely(watch_policy) else 0
            explored = not method.sarsa and fraction(random_bits) < epsilon
            _update(values, traces, method, episode, view, action, error, explored)
            if rarely(watch_policy) and greedy(values, view) != favourite:
                episode.changed_policy = 1

            view, action = next_view, next_action
            earned, td_error, taken = earned + reward, td_error + abs(error), taken + frames
            if rarely(method.epsilon_decay < 1):
                epsilon = max(epsilon * method.epsilon_decay, _TINY)
            roomy = free_rows(values.store) >= method.rows_per_step

        episode.random_bits, episode.epsilon, episode.next_action = random_bits, epsilon, action
        episode.earned, tally.total_td_error = earned, td_error
        episode.steps += taken
        tally.steps += taken
        if outcome != GOING or episode.steps >= play.step_cap:
            episode.outcome = TRUNCATED if outcome == GOING else outcome
            count_episode(tally, earned, episode.steps, outcome == WON, episode.changed_policy != 0)
    return roomy


def evaluate(
    world: Any, values: Any, state: State, rng: Stream, step_cap: int, episodes: int, seed: int
) -> tuple[float, float, int]:
    """Play greedily, and return the mean return, the success rate and the steps taken."""
    rng[0] = scramble(seed) | 1
    earned, successes, total_steps = 0.0, 0, 0
    for _ in range(episodes):
        rules.reset(world, state, rng)
        steps, outcome = 0, GOING
        while outcome == GOING and steps < step_cap:
            action = greedy(values, look(values, world, state, 0, False))
            reward, outcome = rules.step(world, state, action, rng)
            earned += reward
            steps += rules.frames(world, state)
        successes += outcome == WON
        total_steps += steps
    return earned / episodes, successes / episodes, total_steps


def action_values(world: Any, values: Any, state: State, out: Vector) -> None:
    view = look(values, world, state, 0, False)
    for action in range(len(out)):
        out[action] = value(values, view, action)


@compiled_apart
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
def _begin_episode(world: Any, traces: Traces | None, play: Play) -> None:
    rules.reset(world, play.state, play.rng)
    episode = play.episode[0]
    episode.steps, episode.earned, episode.outcome, episode.changed_policy = 0, 0.0, GOING, 0
    episode.next_action = UNCHOSEN
    if traces is not None:
        episode.live_traces = forget(traces, episode.live_traces)


@compiled
def _update(
    values: Any,
    traces: Traces | None,
    method: Method,
    episode: Any,
    view: int,
    action: int,
    error: float,
    explored: bool,
) -> None:
    """The TD update. With `traces` None, numba compiles only the first branch."""
    weights, change = values.store.weights, method.alpha * error
    if traces is None:
        for i in range(term_count(values, view)):
            index, feature = term(values, view, action, i)
            weights[index] += change * feature
    else:
        live = episode.live_traces
        if explored and value(values, view, action) < _best_value(values, view):
            live = forget(traces, live)  # Watkins: exploring ends the greedy policy's credit
        live = mark(traces, live, values, view, action, method.accumulate)
        episode.live_traces = credit(traces, live, weights, change, method.trace_decay)


@compiled
def _choose(values: Any, view: int, random_bits: np.uint64, epsilon: float) -> int:
    """ε-greedy, from one draw. Of equal actions, untried ones are taken at random."""
    if rarely(fraction(random_bits) < epsilon):
        return pick(random_bits, len(values.actions))
    best = _best_value(values, view)
    if rarely(best == values.store.weights[UNSEEN]):
        return _break_tie(values, view, best, random_bits)
    # A branch for each action lets the processor guess the choice and run ahead.
    for action in range(len(values.actions)):
        if value(values, view, action) >= best:
            return action
    raise FloatingPointError


@compiled_apart
def _break_tie(values: Any, view: int, best: float, random_bits: np.uint64) -> int:
    ties = 0
    for action in range(len(values.actions)):
        ties += value(values, view, action) >= best
    chosen, skip = 0, pick(random_bits, ties)
    for action in range(len(values.actions)):
        if value(values, view, action) >= best:
            chosen = action if skip == 0 else chosen
            skip -= 1
    return chosen
