"""The compiled loop that plays many episodes side by side, for training and for evaluation.

The network chooses an action for every environment at once. Then the environments step in turn, and
the loop can stop after any one of them. All that outlives a step is in the arguments, so a run is
the same however it is cut into calls.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...jit.compiling import compiled, compiled_apart
from ...jit.pointers import bind, call_bound, integers_at, with_fixed_types
from ...jit.python_calls import call_python
from ...tasks import rules
from ...tasks.rules import GOING, TRUNCATED, State, Vector, is_terminal, is_win
from ...tasks.streams import Stream, advance, below, scramble, uniform
from ..tally import count_episode
from .batch import Batch, Behaviour
from .memory import Memory, recall, remember
from .network import CHUNK, Network, run

_RESET = -1


def bind_world(
    world: Any, storage: NDArray[np.int64], state: State, rng: Stream, out: Vector
) -> tuple[int, int]:
    """The only code that is compiled for each class of world. See `jit.pointers.bind`."""
    return bind(_act, world, storage, (state, np.int64(0), rng, out))  # type: ignore[no-any-return]


@compiled_apart
def _act(world: Any, state: State, action: int, rng: Stream, out: Vector) -> tuple[Any, ...]:
    """Reset or step, then observe. Return the reward, the reported one, outcome and steps."""
    reward, reported, outcome, frames = 0.0, 0.0, GOING, 0
    if action == _RESET:
        rules.reset(world, state, rng)
    else:
        reward, outcome = rules.step(world, state, action, rng)
        reported, frames = rules.own_reward(world, state, reward), rules.frames(world, state)
    if not is_terminal(outcome):
        rules.observe(world, state, out)
    return np.float64(reward), np.float64(reported), np.int64(outcome), np.int64(frames)


@compiled_apart
def play(
    network: Network,
    memory: Memory,
    batch: Batch,
    behaviour: Behaviour,
    tallies: NDArray[Any],
    last_step: int,
    last_action: int,
) -> None:
    """Play until either count is reached, a stop rule fires, or no episode is left to play."""
    progress, tally = batch.progress[0], tallies[0]
    while tally.steps < last_step and progress.actions < last_action and not tally.fired:
        if progress.turn == progress.playing:
            _begin_episodes(memory, batch)
            if progress.playing == 0:
                return
            for first in range(0, progress.playing, CHUNK):
                count = min(CHUNK, progress.playing - first)
                recall(memory, batch.rows[first : first + count], network.inputs)
                run(network.forward, count)
                for place in range(count):
                    env = batch.order[first + place]
                    _choose(network.outputs[place], memory, batch, behaviour, tally, env)
        _step(memory, batch, behaviour, tally, batch.order[progress.turn])
        progress.turn += 1
        progress.actions += 1


@with_fixed_types
def play_from_python(
    network: Network,
    memory: Memory,
    batch: Batch,
    behaviour: Behaviour,
    tallies: NDArray[Any],
    last_step: int,
    last_action: int,
) -> None:
    """`play`, for Python to call."""
    play(network, memory, batch, behaviour, tallies, last_step, last_action)


@compiled
def _call_rules(batch: Batch, env: int, action: int | np.int64) -> Any:
    binding = batch.bindings[env]
    state = integers_at(binding.state, binding.state_size)
    arguments = state, np.int64(action), batch.streams[env], batch.observed
    return call_bound(binding.code, binding.world, arguments, (0.0, 0.0, 0, 0))


@compiled
def _begin_episodes(memory: Memory, batch: Batch) -> None:
    """Start an episode wherever one has ended, and list the environments that are playing."""
    progress, rng = batch.progress[0], batch.streams[-1]
    progress.turn = progress.playing = 0
    for env in range(len(batch.episodes)):
        episode = batch.episodes[env]
        if episode.outcome != GOING:
            if not progress.episodes_left:
                continue
            progress.episodes_left -= 1
            if progress.mixing or not episode.counts:
                call_python(batch.assign, env, below(rng, 2**32), 0)
            rng[0] = advance(rng[0])
            batch.streams[env, 0] = episode.seed = scramble(rng[0]) | 1
            _call_rules(batch, env, np.int64(_RESET))
            episode.row, episode.outcome, episode.counts = (
                remember(memory, batch.observed),
                GOING,
                1,
            )
            episode.actions = episode.steps = 0
            episode.earned = episode.discounted = episode.advantage = episode.reach = 0.0
        batch.order[progress.playing], batch.rows[progress.playing] = env, episode.row
        progress.playing += 1


@compiled
def _choose(
    outputs: Any, memory: Memory, batch: Batch, behaviour: Behaviour, tally: Any, env: int
) -> None:
    """Choose the next action of one environment, by sampling or ε-greedily."""
    progress, episode, rng = batch.progress[0], batch.episodes[env], batch.streams[-1]
    step, best = memory.steps[episode.row], 0
    for action in range(1, behaviour.actions):
        best = action if outputs[action] > outputs[best] else best
    action = best
    if behaviour.samples:
        top, total = outputs[best], 0.0
        for each in range(behaviour.actions):
            outputs[each] = math.exp(outputs[each] - top)
            total += outputs[each]
        left, action = uniform(rng) * total, 0
        for each in range(behaviour.actions - 1):
            left -= outputs[each]
            action += left >= 0
        step.probability = outputs[action] / total
    else:
        if uniform(rng) < progress.epsilon:
            action = below(rng, behaviour.actions)
        step.probability = outputs[action] == outputs[best]
    episode.action = action
    step.value = progress.value_unit * outputs[behaviour.actions if behaviour.critic else action]
    if episode.actions:
        ahead = step.value if behaviour.critic else progress.value_unit * outputs[best]
        error = episode.last_error + episode.last_discount * ahead
        _count_error(episode, batch.figures[env], tally, behaviour, error, 0.0)


@compiled
def _step(memory: Memory, batch: Batch, behaviour: Behaviour, tally: Any, env: int) -> None:
    """Take the action chosen for one environment, and remember and count what follows."""
    progress, episode, figures = batch.progress[0], batch.episodes[env], batch.figures[env]
    reward, reported, outcome, frames = _call_rules(batch, env, episode.action)
    if episode.actions < len(batch.log):
        batch.log[episode.actions, env] = episode.action
    episode.actions += 1
    episode.steps += frames
    figures.steps += frames
    tally.steps += frames
    episode.earned += reported
    episode.discounted = behaviour.gamma * episode.discounted + reward
    progress.largest_return = max(progress.largest_return, abs(episode.discounted))

    step = memory.steps[episode.row]
    step.action, step.reward, step.discount, step.next = episode.action, reward, 0.0, episode.row
    if is_terminal(outcome):
        _count_error(episode, figures, tally, behaviour, reward - step.value, episode.reach)
    else:
        step.discount = behaviour.gamma if frames == 1 else behaviour.gamma ** float(frames)
        episode.last_error, episode.last_discount = reward - step.value, step.discount
        step.next = episode.row = remember(memory, batch.observed)

    if outcome != GOING or episode.steps >= batch.bindings[env].step_cap:
        episode.outcome = TRUNCATED if outcome == GOING else outcome
        figures.episodes += 1
        figures.successes += is_win(outcome)
        figures.earned += episode.earned
        if episode.counts:
            count_episode(tally, episode.earned, episode.steps, is_win(outcome), False)


@compiled
def _count_error(
    episode: Any, figures: Any, tally: Any, behaviour: Behaviour, error: float, earlier: float
) -> None:
    """Count the size of a step's advantage, estimated from the TD errors up to it.

    GAE looks at later errors, which are not known yet. This sum of earlier ones is as large on
    average. GAE also spreads an episode's last error over its `earlier` steps, so that counts more.
    """
    decay = behaviour.gamma * behaviour.gae_lambda
    episode.advantage = decay * episode.advantage + error
    episode.reach = decay * (episode.reach + 1)
    size = abs(episode.advantage) * (1 + earlier)
    figures.error += size
    tally.total_td_error += size
