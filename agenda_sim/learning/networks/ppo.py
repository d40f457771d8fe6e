"""Proximal policy optimisation (Schulman et al. 2017), with one network for policy and value."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...errors import AgendaSimError
from ...jit.compiling import compiled
from ...jit.pointers import with_fixed_types
from ...tasks.streams import Stream, below
from ..settings import LearnerSettings
from ..tally import Tally
from .memory import NO_ACTION, Memory, recall
from .network import CHUNK, Network, adam, prepare_backward, run
from .playing import play_from_python
from .training import Training

VALUE_WEIGHT = 0.5
MAX_GRADIENT_NORM = 0.5
_LEAST_LOGIT = -30.0
"""Below the largest. It keeps probabilities from becoming denormal numbers, which are slow."""


class Method(NamedTuple):
    """PPO's settings, as compiled code takes them."""

    actions: int
    minibatches: int
    learning_rate: float
    gae_lambda: float
    clip: float
    entropy: float


class PPO:
    """The `Algorithm` that plays a rollout, learns from it for a few epochs, and forgets it."""

    critic = True
    value_range = 1.0
    memory_key = "rollout_steps"

    def __init__(self, settings: LearnerSettings) -> None:
        self._settings = own = settings.network
        self.environments = own.environments or 64
        self.period = self.environments * own.rollout_steps
        self.memory_rows = 2 * self.period + 2 * self.environments  # an episode may last one step
        if own.minibatches > self.period:
            raise AgendaSimError(
                f"should be at most the {self.period} steps of a rollout, found {own.minibatches}",
                ("learner", "network", "minibatches"),
            )

    def play(self, training: Training, tally: Tally, last_step: int, last_action: int) -> None:
        play_from_python(*training.arguments(), tally.array, last_step, last_action)

    def end_period(self, training: Training) -> None:
        network, memory, batch, behaviour = training.arguments()
        own, rows = self._settings, np.zeros(self.period, np.int64)
        cooled = 1 + int(training.environments.progress["actions"]) / (own.cooling_steps or np.inf)
        method = Method(
            behaviour.actions,
            own.minibatches,
            own.learning_rate / cooled,
            own.gae_lambda,
            own.clip,
            own.entropy / cooled,
        )
        if unit := training.value_unit:  # before the first reward there is nothing to learn
            for epoch in range(own.epochs):
                _learn(network, memory, method, unit, rows, batch.streams[-1], epoch)
        memory.steps["action"] = NO_ACTION


@with_fixed_types
def _learn(
    network: Network,
    memory: Memory,
    method: Method,
    unit: float,
    rows: NDArray[np.int64],
    rng: Stream,
    epoch: int,
) -> None:
    """One entry for both parts, so that the code which they share is compiled once."""
    if epoch == 0:
        estimate_advantages(network, memory, method, unit, rows)
    train_epoch(network, memory, method, unit, rows, rng)


@compiled
def estimate_advantages(
    network: Network, memory: Memory, method: Method, unit: float, rows: NDArray[np.int64]
) -> None:
    """List the rollout's rows in `rows`, and give each its generalised advantage estimate."""
    steps, filled = memory.steps, min(memory.written[0], len(memory.steps))
    row, found = memory.written[0] % len(steps), 0
    for _ in range(filled):  # from the newest to the oldest
        row = (row if row else len(steps)) - 1
        step = steps[row]
        if step.action == NO_ACTION or found == len(rows):
            continue
        step.advantage = step.reward - step.value
        if step.discount:
            ahead = steps[step.next]
            if ahead.action == NO_ACTION:  # the rollout or the episode was cut here
                rows[found] = step.next
                recall(memory, rows[found : found + 1], network.inputs)
                run(network.forward, np.int64(1))  # type: ignore[arg-type]
                ahead.value, ahead.advantage = unit * network.outputs[0, method.actions], 0.0
            step.advantage += step.discount * (ahead.value + method.gae_lambda * ahead.advantage)
        rows[found] = row
        found += 1


@compiled
def train_epoch(
    network: Network,
    memory: Memory,
    method: Method,
    unit: float,
    rows: NDArray[np.int64],
    rng: Stream,
) -> None:
    """Shuffle `rows`, and take a gradient step on each minibatch of them."""
    total, squares = 0.0, 0.0
    for i in range(len(rows)):
        advantage = memory.steps[rows[i]].advantage / unit
        total, squares = total + advantage, squares + advantage * advantage
        other = below(rng, i + 1)
        rows[i], rows[other] = rows[other], rows[i]
    mean = total / len(rows)
    spread = math.sqrt(max(squares / len(rows) - mean * mean, 0.0)) + 1e-8

    for minibatch in range(method.minibatches):
        start = minibatch * len(rows) // method.minibatches
        end = (minibatch + 1) * len(rows) // method.minibatches
        prepare_backward(network)
        for first in range(start, end, CHUNK):
            count = min(CHUNK, end - first)
            recall(memory, rows[first : first + count], network.inputs)
            run(network.forward, count)
            for place in range(count):
                step, outputs = memory.steps[rows[first + place]], network.outputs[place]
                errors, share = network.output_errors[place], 1 / (end - start)
                advantage = (step.advantage / unit - mean) / spread
                _policy_errors(outputs, errors, method, step, advantage, share)
                miss = outputs[method.actions] - (step.value + step.advantage) / unit
                errors[method.actions] = share * 2 * VALUE_WEIGHT * miss
            run(network.backward, count)
        adam(network, method.learning_rate, MAX_GRADIENT_NORM)


@compiled
def _policy_errors(
    logits: Any, errors: Any, method: Method, step: Any, advantage: float, share: float
) -> None:
    """The gradient, at the logits, of minus the clipped objective (Eq. 7) and the entropy bonus."""
    top = logits[0]
    for action in range(1, method.actions):
        top = logits[action] if logits[action] > top else top
    total, weighted = 0.0, 0.0
    for action in range(method.actions):
        logit = logits[action] - top
        logits[action] = logit if logit > _LEAST_LOGIT else _LEAST_LOGIT
        errors[action] = math.exp(logits[action])
        total += errors[action]
        weighted += errors[action] * logits[action]
    mean_logit = weighted / total

    ratio = errors[step.action] / (total * step.probability)
    clipped = (ratio - 1) * math.copysign(1.0, advantage) > method.clip
    gain = (not clipped) * ratio * advantage
    for action in range(method.actions):
        errors[action] *= share / total * (gain + method.entropy * (logits[action] - mean_logit))
    errors[step.action] -= share * gain
