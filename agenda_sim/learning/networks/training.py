"""All that changes as a network trains, and the part of training that PPO and DQN share."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple, Protocol

import numpy as np

from ...errors import AgendaSimError
from ...jit.kernels import WIDE
from ...jit.products import Matrix
from ...tasks.domain import Domain
from ...tasks.streams import derive_seed, new_stream
from ..settings import LearnerSettings
from ..tally import Tally
from .batch import Batch, Behaviour
from .environments import Environments
from .memory import STEP, Memory, Normaliser, new_memory
from .network import TARGET_WEIGHTS, WEIGHTS, Layers, Network

MAX_WEIGHTS = 20_000_000
MAX_MEMORY_BYTES = 4_000_000_000
MAX_ACTIONS = 2**16
_SETTLED_ACTIONS, _NORMALISER_GAP_ACTIONS = 20_000, 2_048
"""Once the observations' statistics have settled, they are updated at most this often."""
_DIVERGED = 1e5
"""A value so many times the largest return seen cannot be right."""


class Algorithm(Protocol):
    """How a network learns. Its work falls into periods of so many actions."""

    critic: bool
    """Whether the outputs are a policy and a value, and not a value for each action."""
    value_range: float
    """The output that stands for the largest discounted return seen."""
    environments: int
    period: int
    memory_rows: int
    memory_key: str
    """The setting that makes the memory smaller."""

    def play(self, training: "Training", tally: Tally, last_step: int, last_action: int) -> None:
        """Play, and perhaps learn, until either count is reached or a stop rule fires."""

    def end_period(self, training: "Training") -> None:
        """Do what is due once a period."""


class Knowledge(NamedTuple):
    """A network's weights, and the reward that an output of 1 stood for."""

    weights: Matrix
    value_unit: float

    @property
    def bytes(self) -> int:
        return self.weights.nbytes

    def copy(self) -> "Knowledge":
        return Knowledge(self.weights.copy(), self.value_unit)


class Training:
    """A network, its memory and its environments, for games of one `shape`."""

    def __init__(
        self,
        domain: Domain,
        shape: tuple[int, int],
        algorithm: Algorithm,
        settings: LearnerSettings,
        seed: int,
    ) -> None:
        features, actions = self.shape = shape
        widths = [features, *settings.network.hidden, actions + algorithm.critic]
        _check_sizes(widths, algorithm)
        self._algorithm, self._settings, self._seed = algorithm, settings, seed
        self.layers = Layers(widths)
        self.normaliser = Normaliser(features)
        self.memory = new_memory(algorithm.memory_rows, self.normaliser.scaling)
        self.environments = Environments(domain, shape, algorithm.environments)
        self.environments.batch.streams[-1] = new_stream(seed, "learner")
        gae_lambda = settings.network.gae_lambda if algorithm.critic else 0.0
        critic = algorithm.critic
        self.behaviour = Behaviour(actions, critic, critic, settings.gamma, gae_lambda)
        self.start_from([])

    @property
    def value_unit(self) -> float:
        """The reward that an output of 1 stands for. It is 0 until a reward has been seen."""
        return float(self.environments.progress["value_unit"])

    def arguments(self) -> tuple[Network, Memory, Batch, Behaviour]:
        """What the compiled loop takes."""
        return self.layers.network, self.memory, self.environments.batch, self.behaviour

    def knowledge(self) -> Knowledge:
        """What the network knows now. It is not a copy."""
        return Knowledge(self.layers.parameters[WEIGHTS], self.value_unit)

    def start_from(self, sources: Sequence[Knowledge]) -> None:
        """Learn anew from the mean of the sources' weights, or with none, from random ones."""
        parameters, progress = self.layers.parameters, self.environments.progress
        parameters[:] = self.layers.network.updates[:] = self.memory.written[:] = 0
        self.environments.batch.episodes["last_error"] = 0
        self.environments.abandon_episodes()
        progress["actions"] = 0
        if not sources:
            parameters[WEIGHTS] = self.layers.random_weights(derive_seed(self._seed, "weights"))
            progress["value_unit"] = progress["largest_return"] = 0
            self.normaliser.forget()
        else:
            progress["value_unit"] = max(source.value_unit for source in sources)
        for weights, unit in sources:
            parameters[WEIGHTS] += self._in_unit(weights.copy(), unit, self.value_unit) / len(
                sources
            )
        parameters[TARGET_WEIGHTS] = parameters[WEIGHTS]
        progress["epsilon"] = self._settings.epsilon if self.value_unit else 1.0

    def advance(self, tally: Tally, steps: int) -> None:
        """Train for `steps`, or until a stop rule fires."""
        progress, period = self.environments.progress, self._algorithm.period
        last_step = tally.steps + steps
        while tally.steps < last_step and not tally.fired:
            left = period - (actions := int(progress["actions"])) % period
            self.environments.make_room_in_log(left)
            self._algorithm.play(self, tally, last_step, actions + left)
            if progress["actions"] == actions + left:
                self._end_period()
        if not tally.record["total_td_error"] + abs(tally.record["total_return"]) < np.inf:
            raise self._fault()

    def _end_period(self) -> None:
        """Follow the scales of the observations and the returns, and then let the algorithm act."""
        progress, weights = self.environments.progress, self.layers.parameters[WEIGHTS]
        largest = float(progress["largest_return"])
        values = abs(self.environments.batch.episodes["last_error"]).max()
        actions, period = int(progress["actions"]), self._algorithm.period
        due = actions < _SETTLED_ACTIONS or actions % _NORMALISER_GAP_ACTIONS < period
        if due and not self.normaliser.add_latest(self.memory, period):
            raise self._fault()
        if not values <= _DIVERGED * largest < np.inf:
            raise self._fault()
        if (unit := largest / self._algorithm.value_range) > self.value_unit:
            self._in_unit(weights, self.value_unit, unit)
            progress["value_unit"] = unit
        self._algorithm.end_period(self)
        if not np.isfinite(weights).all():
            raise self._fault()

    def _in_unit(self, weights: Matrix, old: float, new: float) -> Matrix:
        """Change `weights` so that they give the same values in a new unit."""
        first_value = self.behaviour.actions if self._algorithm.critic else 0
        self.layers.matrices(weights)[-1][:, first_value:] *= old / new if new else 1
        return weights

    def _fault(self) -> AgendaSimError:
        """Why a number has stopped being finite."""
        if not np.isfinite(self.memory.observations[: self.memory.written[0]]).all():
            return AgendaSimError("an observation is not a finite number within ±3e38")
        if not np.isfinite(self.memory.steps["reward"]).all():
            return AgendaSimError("a reward is not a finite number")
        return AgendaSimError(
            f"the network diverged; lower it from {self._settings.network.learning_rate}",
            ("learner", "network", "learning_rate"),
        )


def _check_sizes(widths: list[int], algorithm: Algorithm) -> None:
    if widths[-1] > MAX_ACTIONS:
        raise AgendaSimError(f"a network has at most {MAX_ACTIONS:,} outputs, found {widths[-1]:,}")
    if (weights := sum(into * max(out, WIDE) for into, out in pairwise(widths))) > MAX_WEIGHTS:
        raise AgendaSimError(
            f"needs {weights:,} weights for {widths[0]:,} features; the most is {MAX_WEIGHTS:,}",
            ("learner", "network", "hidden"),
        )
    if (size := algorithm.memory_rows * (4 * widths[0] + STEP.itemsize)) > MAX_MEMORY_BYTES:
        raise AgendaSimError(
            f"needs {size / 1e9:.1f} GB for observations of {widths[0]:,} features; lower it to "
            f"need at most {MAX_MEMORY_BYTES / 1e9:.0f} GB",
            ("learner", "network", algorithm.memory_key),
        )
