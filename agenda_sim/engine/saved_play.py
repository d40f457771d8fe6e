"""One game in play, whose state can be saved and gone back to."""

import random
import sys
from typing import Any

import numpy as np

from ..errors import AgendaSimError
from ..tasks import rules
from ..tasks.domain import Domain
from ..tasks.rules import State
from ..tasks.starts import Copying
from ..tasks.streams import Stream
from ..tasks.task import Task

Cell = int | bytes

MAX_BYTES = 512 * 2**20
"""No more states are saved once they take about this much memory."""
_BYTES_BESIDE_A_STATE = 200
_BINS = 16
"""Observations of real numbers are one cell if each feature is in the same of so many parts."""


class SavedPlay:
    """A game and its state. A *cell* is what tells two states apart: mostly the game's key."""

    def __init__(self, domain: Domain, task: Task, rng: random.Random) -> None:
        self.game = game = domain.game(task)
        self._copying = game if isinstance(game, Copying) else None
        if not (self._copying or domain.restorable):
            raise AgendaSimError("its game cannot save a state")
        self.state = game.new_state()
        self._stream = np.array([rng.getrandbits(63) | 1], np.uint64)
        self._rng = rng
        self._bytes = 0
        self._continuous = False

    @property
    def is_full(self) -> bool:
        return self._bytes >= MAX_BYTES

    def reset(self) -> Cell:
        """Start an episode, and return its cell."""
        self.game.reset(self.state, self._stream)
        self._continuous = self._copying is not None and self._copying.is_continuous(self.state)
        return self._bin() if self._continuous else self.game.call(_key, self.state)

    def step(self, action: int) -> tuple[float, int, int, Cell]:
        """The reward, the outcome, the frames and the new cell."""
        if self._continuous:
            return *self.game.step(self.state, action, self._stream), self._bin()
        return self.game.call(_step, self.state, action, self._stream)

    def save(self) -> Any:
        """A copy of the state."""
        if self._copying:
            saved = self._copying.save_state(self.state)
        else:
            saved = self.state[: self.game.state_size].tobytes()
        self._bytes += sys.getsizeof(saved) + _BYTES_BESIDE_A_STATE
        return saved

    def restore(self, saved: Any) -> None:
        """Go back to what `save` gave."""
        if self._copying:
            self._copying.restore_state(self.state, saved, self._rng.getrandbits(31))
        else:
            self.state[: self.game.state_size] = np.frombuffer(saved, np.int64)

    def _bin(self) -> Cell:
        return np.floor(self.game.observe(self.state) * _BINS).astype(np.int16).tobytes()


def _key(world: Any, state: State) -> int:
    return rules.key(world, state)


def _step(world: Any, state: State, action: int, rng: Stream) -> tuple[float, int, int, int]:
    reward, outcome = rules.step(world, state, action, rng)
    return reward, outcome, rules.frames(world, state), rules.key(world, state)
