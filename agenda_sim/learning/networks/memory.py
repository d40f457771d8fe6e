"""The steps that a network learns from: PPO's rollout, or DQN's replay memory.

It is a ring with one row for each observation. A row also holds what followed that observation,
and names the row of the next one, so no observation is stored twice.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...jit.compiling import compiled_apart
from ...jit.products import Matrix

NO_ACTION = -1
"""The action of a row that has no step to learn from: not yet, or at the end of an episode."""

_LIMIT = 5
"""No input to the network is larger than this, however strange the observation."""
_ROWS_SAMPLED = 128

STEP = np.dtype(
    [
        ("action", "i4"),
        ("next", "i4"),  # its own row if the step was terminal
        ("reward", "f8"),
        ("discount", "f8"),  # 0 if the step was terminal
        ("probability", "f8"),  # of the action, by the policy that is being learned
        ("value", "f8"),
        ("advantage", "f8"),
    ]
)


class Memory(NamedTuple):
    """The ring, as compiled code takes it."""

    observations: Matrix
    steps: NDArray[Any]
    written: NDArray[np.int64]
    """One number: how many rows were ever written."""
    scaling: Matrix
    """Two rows: what to subtract from each feature, and what to multiply it by then."""


def new_memory(rows: int, scaling: Matrix) -> Memory:
    """An empty memory, which reads observations through `scaling`."""
    observations = np.zeros((rows, scaling.shape[1]), np.float32)
    return Memory(observations, np.zeros(rows, STEP), np.zeros(1, np.int64), scaling)


class Normaliser:
    """Running statistics of the observations, which give features mean 0 and spread 1.

    A flag, which is either 0 or one other number, becomes 0 or 1 instead. Otherwise a rare one
    would become huge, and zeros cost the network no time.
    """

    def __init__(self, features: int) -> None:
        self.statistics = np.zeros((5, features))
        """By feature: count, sum, sum of squares, least and most."""
        self.scaling = np.zeros((2, features), np.float32)
        self.forget()

    def forget(self) -> None:
        """Go back to having seen nothing."""
        self.statistics[:], self.scaling[0], self.scaling[1] = 0, 0, 1

    def add_latest(self, memory: Memory, rows: int) -> bool:
        """Learn from an even sample of the last so many rows. Return whether they were finite."""
        written, size = int(memory.written[0]), len(memory.steps)
        chosen = np.arange(max(0, written - rows), written, rows // _ROWS_SAMPLED | 1) % size
        seen = memory.observations[chosen].astype(np.float64)
        if not np.isfinite(seen).all():
            return False
        count, total, squares, least, most = self.statistics
        if not count[0]:
            least[:] = most[:] = seen[0]
        count += len(seen)
        total += seen.sum(axis=0)
        squares += (seen * seen).sum(axis=0)
        np.minimum(least, seen.min(axis=0), out=least)
        np.maximum(most, seen.max(axis=0), out=most)

        mean, extreme = total / count, np.where(most > -least, most, least)
        flag = abs(squares - extreme * total) <= 1e-9 * squares  # x² = cx only at 0 and c
        deviation = np.sqrt(np.maximum(squares / count - mean * mean, 0))
        spread = np.where(flag, abs(extreme), np.maximum(deviation, (most - least) / _LIMIT))
        self.scaling[0] = np.where(flag, 0, mean)
        self.scaling[1] = 1 / np.where(spread > 1e-30, spread, 1)
        return True


@compiled_apart
def remember(memory: Memory, observed: NDArray[np.float64]) -> int:
    """Move `observed` into a new row, and return that row."""
    row = memory.written[0] % len(memory.steps)
    memory.written[0] += 1
    memory.steps[row]["action"] = NO_ACTION
    kept = memory.observations[row]
    for i in range(len(observed)):
        kept[i], observed[i] = observed[i], 0
    return int(row)


@compiled_apart
def recall(memory: Memory, rows: NDArray[np.int64], inputs: Matrix) -> None:
    """Put the observations of `rows`, normalised, in a network's `inputs`."""
    shift, factor, limit = memory.scaling[0], memory.scaling[1], np.float32(_LIMIT)
    for place in range(len(rows)):
        kept, out = memory.observations[rows[place]], inputs[place]
        for i in range(len(kept)):
            scaled = (kept[i] - shift[i]) * factor[i]
            scaled = limit if scaled > limit else scaled
            out[i] = -limit if scaled < -limit else scaled
