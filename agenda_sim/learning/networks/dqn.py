"""Deep Q-learning (Mnih et al. 2015), with targets that add up a few rewards."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...jit.compiling import compiled
from ...jit.pointers import with_fixed_types
from ...tasks.streams import Stream, below
from ..settings import LearnerSettings
from ..tally import Tally
from .memory import NO_ACTION, Memory, recall
from .network import CHUNK, TARGET_WEIGHTS, WEIGHTS, Network, adam, prepare_backward, run
from .playing import Batch, Behaviour, play
from .training import Training

MAX_GRADIENT_NORM = 10.0


class Method(NamedTuple):
    """DQN's settings, as compiled code takes them."""

    batch_steps: int
    update_every_steps: int
    return_steps: int
    learning_rate: float


SAMPLE = np.dtype([("row", "i8"), ("target", "f8"), ("discount", "f8")])
"""Scratch space for one remembered step of an update."""


class DQN:
    """The `Algorithm` that learns from remembered steps, towards a lagging copy of the network."""

    critic = False
    value_range = 10.0
    memory_key = "memory_steps"

    def __init__(self, settings: LearnerSettings) -> None:
        self._settings, own = settings, settings.network
        self._method = Method(
            own.batch_steps, own.update_every_steps, own.return_steps, own.learning_rate
        )
        self._samples = np.zeros(CHUNK, SAMPLE)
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
    samples: NDArray[Any],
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
    samples: NDArray[Any],
    rng: Stream,
) -> None:
    """One gradient step on the squared error of a batch of remembered steps."""
    steps, outputs, errors = memory.steps, network.outputs, network.output_errors
    prepare_backward(network)
    for first in range(0, method.batch_steps, CHUNK):
        count = min(CHUNK, method.batch_steps - first)
        for place in range(count):
            ahead = _draw(memory, method, samples[place], rng)
            recall(memory, ahead, network.inputs, place)
        run(network.target_forward, count)
        for place in range(count):
            sample, best = samples[place], outputs[place, 0]
            for action in range(1, actions):
                best = outputs[place, action] if outputs[place, action] > best else best
            sample.target = sample.target / unit + sample.discount * best
            recall(memory, sample.row, network.inputs, place)
        run(network.forward, count)
        for place in range(count):
            for action in range(actions):
                errors[place, action] = 0
            sample = samples[place]
            action = steps[sample.row].action
            errors[place, action] = (
                2 * (outputs[place, action] - sample.target) / method.batch_steps
            )
        run(network.backward, count)
    adam(network, method.learning_rate, MAX_GRADIENT_NORM)


@compiled
def _draw(memory: Memory, method: Method, sample: Any, rng: Stream) -> int:
    """Fill in `sample` with a random step and the rewards after it. Return the row they lead to."""
    steps, filled = memory.steps, min(memory.written[0], len(memory.steps))
    row = below(rng, filled)
    while steps[row].action == NO_ACTION:
        row = below(rng, filled)
    sample.row, sample.target, sample.discount = row, 0.0, 1.0
    for _ in range(method.return_steps):
        step = steps[row]
        if step.action == NO_ACTION:
            break
        sample.target += sample.discount * step.reward
        sample.discount *= step.discount
        if not step.discount:
            break
        row = np.int64(step.next)
    return row
