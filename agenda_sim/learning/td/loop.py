"""The one training loop: Q(λ) and SARSA(λ), for every game and value function.

All that outlives a step is in the arguments, so a run is the same however it is cut into calls.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...jit.compiling import compiled, compiled_off_path, rarely
from ...tasks import rules
from ...tasks.rules import GOING, TRUNCATED, State, Vector, is_terminal, is_win
from ...tasks.streams import Stream, advance, fraction, pick, scramble
from ..tally import NEVER, count_episode
from .store import UNSEEN, free_rows
from .traces import Traces, credit, forget, mark
from .values import look, term, term_count, value

UNCHOSEN = -1
LEAST_ROOM = 16
"""The store grows once it may be full within so many steps."""
_TINY = 1e-12  # ε stops here, short of denormal numbers, which are slow

_EPISODE_FIELDS = [
    ("steps", "i8"),
    ("earned", "f8"),
    ("outcome", "i8"),
    ("changed_policy", "i8"),
    ("next_action", "i8"),
    ("live_traces", "i8"),
    ("epsilon", "f8"),
    ("random_bits", "u8"),
    ("first_rng", "u8"),
]
EPISODE = np.dtype((np.record, _EPISODE_FIELDS))
"""The record of the training episode under way, or of the last one."""

_EVALUATION_FIELDS = [
    ("episodes", "i8"),
    ("successes", "i8"),
    ("earned", "f8"),
    ("steps", "i8"),
    ("episode_steps", "i8"),
]
EVALUATION = np.dtype((np.record, _EVALUATION_FIELDS))
"""The record of an evaluation under way."""


class Method(NamedTuple):
    """The learner's settings, as the loop takes them."""

    alpha: float
    gamma: float
    trace_decay: float
    accumulate: bool
    epsilon_decay: float
    row_bits: int
    """A step adds at most 2 to this power rows."""


class Play(NamedTuple):
    """Where a learner is in its game."""

    state: State
    rng: Stream
    episode: NDArray[Any]
    step_cap: int
    actions: NDArray[np.uint8]
    """The action taken at each step of the episode. A checkpoint keeps these, not the state."""
    pauses: bool
    """Whether `train` returns as each episode ends, so that the next can be of another task."""


def train(
    world: Any,
    values: Any,
    traces: Traces | None,
    sarsa: bool,
    method: Method,
    play: Play,
    tallies: NDArray[Any],
    steps: int,
) -> bool:
    """Learn for `steps`, or until a stop rule fires. Return False if the store is too full."""
    state, episode, tally = play.state, play.episode[0], tallies[0]
    watch_policy, last_step = tally["mastered_after"] != NEVER, tally["steps"] + steps
    while tally["steps"] < last_step and not tally["fired"]:
        room = free_rows(values.store) >> method.row_bits  # so many steps cannot fill the store
        if room < LEAST_ROOM:
            return False
        if episode.outcome != GOING:
            _begin_episode(world, traces, play)
        view = look(values, world, state, 0, True)

        # What changes at every step is held in variables, which the compiler keeps in registers.
        random_bits, epsilon, action = episode.random_bits, episode.epsilon, episode.next_action
        earned, td_error, outcome = episode.earned, tally["total_td_error"], GOING
        step = episode.steps
        limit = min(step + min(last_step - tally["steps"], room), play.step_cap)
        while outcome == GOING and step < limit:
            if action == UNCHOSEN:
                random_bits = advance(random_bits)
                action = _choose(values, view, random_bits, epsilon)
            play.actions[np.uint64(step)] = action
            reward, outcome = rules.step(world, state, action, play.rng)
            frames = rules.frames(world, state)
            if frames > 1:
                play.actions[step + 1 : step + frames] = (
                    0  # so that equal episodes give equal checkpoints
                )

            target, next_view, next_action = reward, view, UNCHOSEN
            if not rarely(outcome != GOING) or not is_terminal(outcome):  # one test, mostly
                discount = method.gamma if frames == 1 else method.gamma**frames
                next_view = look(values, world, state, view, True)
                if sarsa:
                    random_bits = advance(random_bits)
                    next_action = _choose(values, next_view, random_bits, epsilon)
                    target += discount * value(values, next_view, next_action)
                else:
                    target += discount * _best_value(values, next_view)
            error = target - value(values, view, action)

            favourite = greedy(values, view) if rarely(watch_policy) else 0
            explored = not sarsa and fraction(random_bits) < epsilon
            _update(values, traces, method, episode, view, action, error, explored)
            if rarely(watch_policy) and greedy(values, view) != favourite:
                episode.changed_policy = 1

            view, action = next_view, next_action
            earned += rules.own_reward(world, state, reward)
            td_error, step = td_error + abs(error), step + frames
            if rarely(method.epsilon_decay < 1):
                epsilon = max(epsilon * method.epsilon_decay, _TINY)

        episode.random_bits, episode.epsilon, episode.next_action = random_bits, epsilon, action
        episode.earned, tally["total_td_error"] = earned, td_error
        tally["steps"] += step - episode.steps
        episode.steps = step
        if outcome != GOING or step >= play.step_cap:
            episode.outcome = TRUNCATED if outcome == GOING else outcome
            count_episode(tally, earned, step, is_win(outcome), episode.changed_policy != 0)
            if play.pauses:
                break
    return True


def evaluate(
    world: Any,
    values: Any,
    state: State,
    rng: Stream,
    step_cap: int,
    evaluations: NDArray[Any],
    episodes: int,
    seed: int,
    moves: int,
) -> bool:
    """Play greedily, for at most so many `moves`. Return whether all `episodes` are over."""
    so_far = evaluations[0]
    earned, step = so_far.earned, so_far.episode_steps
    if so_far.episodes == step == 0:
        rng[0] = np.uint64(scramble(seed) | 1)
    while moves and so_far.episodes < episodes:
        if step == 0:
            rules.reset(world, state, rng)
        outcome = GOING
        while moves and outcome == GOING and step < step_cap:
            action = greedy(values, look(values, world, state, 0, False))
            reward, outcome = rules.step(world, state, action, rng)
            earned += rules.own_reward(world, state, reward)
            step, moves = step + rules.frames(world, state), moves - 1
        if outcome != GOING or step >= step_cap:
            so_far.episodes += 1
            so_far.successes += is_win(outcome)
            so_far.steps += step
            step = 0
    so_far.earned, so_far.episode_steps = earned, step
    return bool(so_far.episodes == episodes)


def action_values(world: Any, values: Any, state: State, out: Vector) -> None:
    """Write the value of each action in `state` to `out`."""
    view = look(values, world, state, 0, False)
    for action in range(len(out)):
        out[action] = value(values, view, action)


@compiled_off_path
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
    episode = play.episode[0]
    episode.first_rng = play.rng[0]
    rules.reset(world, play.state, play.rng)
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


@compiled_off_path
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
