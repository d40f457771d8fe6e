"""Playing with a network without teaching it anything."""

from collections.abc import Sequence
from itertools import cycle

import numpy as np
from numpy.typing import NDArray

from ...jit.pointers import with_fixed_types
from ...jit.products import Matrix
from ...tasks.domain import Domain
from ...tasks.rules import Vector
from ...tasks.streams import new_stream
from ...tasks.task import Task
from .. import interrupts
from ..learner import Evaluation
from ..tally import NEVER, Stop, Tally
from .environments import Environments
from .memory import Memory, new_memory, recall, remember
from .network import CHUNK, Network, run
from .playing import play_from_python
from .training import Training

_ACTIONS_A_CALL = 500
"""Between calls, the run can be stopped."""


class Evaluator:
    """Environments and a memory of its own, around the network that `training` teaches."""

    def __init__(self, domain: Domain, training: Training, samples: bool) -> None:
        self._network = training.layers.network
        self._behaviour = training.behaviour._replace(samples=samples)
        self._memory = new_memory(4 * CHUNK, training.normaliser.scaling)
        self._environments = Environments(domain, training.shape, CHUNK)
        self._environments.progress["mixing"] = True

    def evaluate(self, tasks: Sequence[Task], episodes: int, seed: int) -> Evaluation:
        """Play so many episodes of each of `tasks`, side by side."""
        environments, tally, upcoming = self._environments, Tally(Stop()), cycle(tasks)
        progress, batch, total = environments.progress, environments.batch, episodes * len(tasks)
        environments.draw = lambda _: next(upcoming)
        environments.abandon_episodes()
        environments.figures.clear()
        progress["episodes_left"], batch.streams[-1] = total, new_stream(seed, "evaluation")
        arguments = self._network, self._memory, batch, self._behaviour, tally.array, NEVER
        while tally.record["episodes"] < total:
            interrupts.check()
            play_from_python(*arguments, int(progress["actions"]) + _ACTIONS_A_CALL)
        environments.release()
        earned, won = float(tally.record["total_return"]), int(tally.record["successes"])
        return Evaluation(earned / total, won / total, tally.steps)

    def outputs(self, observed: Vector) -> Matrix:
        """The network's outputs for one observation."""
        _forward_one(
            self._network, self._memory, np.array(observed, np.float64), np.zeros(1, np.int64)
        )
        return self._network.outputs[0, : self._behaviour.actions + self._behaviour.critic].copy()


@with_fixed_types
def _forward_one(
    network: Network, memory: Memory, observed: Vector, rows: NDArray[np.int64]
) -> None:
    rows[0] = remember(memory, observed)
    recall(memory, rows, network.inputs)
    run(network.forward, np.int64(1))  # type: ignore[arg-type]
