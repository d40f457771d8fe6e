"""Deep Q-learning (Mnih et al. 2015), with targets that add up a few rewards."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...jit.compiling import compiled
from ...jit.pointers import prefetch, with_fixed_types
from ...tasks.streams import Stream, below
from ..settings import LearnerSettings
from ..tally import Tally
from .batch import Batch, Behaviour
from .memory import NO_ACTION, Memory, recall
from .network import CHUNK, TARGET_WEIGHTS, WEIGHTS, Network, adam, prepare_backward, run
from .playing import play
from .training import Training

MAX_GRADIENT_NORM = 10.0


class Method(NamedTuple):
    """DQN's settings, as compiled code takes them."""

    batch_steps: int
    update_every_steps: int
    return_steps: int
    learning_rate: float


class Samples(NamedTuple):
    """Scratch space for the remembered steps of an update."""

    rows: NDArray[np.int64]
    rows_ahead: NDArray[np.int64]
    rewards: NDArray[np.float64]
    discounts: NDArray[np.float64]


def new_samples() -> Samples:
    """Room for one chunk of a batch."""
    return Samples(*np.zeros((2, CHUNK), np.int64), *np.zeros((2, CHUNK)))


class DQN:
    """The `Algorithm` that learns from remembered steps, towards a lagging copy of the network."""

    critic = False
    value_range = 50.0
    """Large, so that actions whose values differ by little can still be told apart."""
    memory_key = "memory_steps"

    def __init__(self, settings: LearnerSettings) -> None:
        self._settings, own = settings, settings.network
        self._method = Method(
            own.batch_steps, own.update_every_steps, own.return_steps, own.learning_rate
        )
        self._samples = new_samples()
        self.environments = own.environments or 4
        self.period = own.target_every_steps
        self.memory_rows = max(own.memory_steps, 4 * self.environments)

    def play(self, training: Training, tally: Tally, last_step: int, last_action: int) -> None:
        limits = tally.array, last_step, last_action
        play_and_learn(*training.arguments(), *limits, self._method, self._samples)

    def end_period(self, training: Training) -> None:
        parameters, progress = training.layers.parameters, training.environments.progress
        parameters[TARGET_WEIGHTS] = parameters[WEIGHTS]
        if training.value_unit:  # until the first reward, it goes on acting at random
            decay = self._settings.epsilon_decay ** int(progress["actions"])
            progress["epsilon"] = self._settings.epsilon * decay


@with_fixed_types
def play_and_learn(
    network: Network,
    memory: Memory,
    batch: Batch,
    behaviour: Behaviour,
    tallies: NDArray[Any],
    last_step: int,
    last_action: int,
    method: Method,
    samples: Samples,
) -> None:
    """Like `play`, with an update after every few actions once any reward has been seen."""
    progress, tally = batch.progress[0], tallies[0]
    while tally.steps < last_step and progress.actions < last_action and not tally.fired:
        due = (progress.actions // method.update_every_steps + 1) * method.update_every_steps
        play(network, memory, batch, behaviour, tallies, last_step, min(due, last_action))
        if progress.actions == due and progress.value_unit:
            rng = batch.streams[-1]
            update(network, memory, method, behaviour.actions, progress.value_unit, samples, rng)


@compiled
def update(
    network: Network,
    memory: Memory,
    method: Method,
    actions: int,
    unit: float,
    samples: Samples,
    rng: Stream,
) -> None:
    """One gradient step on the squared error of a batch of remembered steps."""
    steps, outputs, errors = memory.steps, network.outputs, network.output_errors
    prepare_backward(network)
    for first in range(0, method.batch_steps, CHUNK):
        count = min(CHUNK, method.batch_steps - first)
        _draw(memory, method, samples, count, rng)
        recall(memory, samples.rows_ahead[:count], network.inputs)
        run(network.target_forward, count)
        for place in range(count):
            best = outputs[place, 0]
            for action in range(actions):
                best = outputs[place, action] if outputs[place, action] > best else best
                errors[place, action] = 0
            target = samples.rewards[place] / unit + samples.discounts[place] * best
            errors[place, steps[samples.rows[place]].action] = target
        recall(memory, samples.rows[:count], network.inputs)
        run(network.forward, count)
        for place in range(count):
            action = steps[samples.rows[place]].action
            miss = outputs[place, action] - errors[place, action]
            errors[place, action] = miss * (2 / method.batch_steps)
        run(network.backward, count)
    adam(network, method.learning_rate, MAX_GRADIENT_NORM)


@compiled
def _draw(memory: Memory, method: Method, samples: Samples, count: int, rng: Stream) -> None:
    """Choose random steps, and follow each for a few rewards, or until an action that explored.

    All advance together, so that the processor waits for many far-flung rows at once.
    """
    steps, filled = memory.steps, min(memory.written[0], len(memory.steps))
    for place in range(count):
        samples.rows[place] = below(rng, filled)
        prefetch(steps, samples.rows[place])
        prefetch(memory.observations, samples.rows[place])
    for place in range(count):
        row = samples.rows[place]
        while steps[row].action == NO_ACTION:
            row = below(rng, filled)
        samples.rows[place] = samples.rows_ahead[place] = row
        samples.rewards[place], samples.discounts[place] = 0.0, 1.0
    for later in range(method.return_steps):
        for place in range(count):
            step = steps[samples.rows_ahead[place]]
            if step.action != NO_ACTION and (step.probability or not later):
                samples.rewards[place] += samples.discounts[place] * step.reward
                samples.discounts[place] *= step.discount
                samples.rows_ahead[place] = step.next
                prefetch(steps, step.next)
                prefetch(memory.observations, step.next)
