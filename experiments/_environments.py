"""Environments such as users bring: plain Gymnasium classes that know nothing of this project."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.envs.toy_text.frozen_lake import FrozenLakeEnv, generate_random_map

Step = tuple[Any, float, bool, bool, dict[str, Any]]


class KeyDoor(gymnasium.Env[Any, Any]):
    """A square room with a key by its east wall, and a locked corridor in its north-east corner.

    The agent sees how far it is from the next of key, door and exit, and which of them that is.
    """

    action_space = spaces.Discrete(4)
    observation_space = spaces.Box(-40, 40, (3,), np.int64)

    def __init__(self, size: int, key_dist: int, slip: float) -> None:
        self.size, self.slip = size, slip
        self.errands = [(min(key_dist, size - 1), size - 1), (0, size), (0, size + 2)]

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        self.place, self.done = (0, 0), 0
        return self._observation(), {}

    def step(self, action: int) -> Step:
        if self.np_random.random() < self.slip:
            action = int(self.np_random.integers(4))
        down, right = ((-1, 0), (1, 0), (0, -1), (0, 1))[action]
        row, column = self.place[0] + down, self.place[1] + right
        width = self.size + 3 if row == 0 and self.done else self.size
        if 0 <= row < self.size and 0 <= column < width:
            self.place = row, column
        won = self.place == self.errands[-1]
        self.done += self.place == self.errands[self.done] and not won
        return self._observation(), float(won), won, False, {}

    def _observation(self) -> Any:
        row, column = self.errands[self.done]
        return np.array([row - self.place[0], column - self.place[1], self.done])


class Hanoi(gymnasium.Env[Any, Any]):
    """The Towers of Hanoi. An action names two pegs, and an illegal one changes nothing."""

    MOVES = (0, 1), (0, 2), (1, 0), (1, 2), (2, 0), (2, 1)
    action_space = spaces.Discrete(len(MOVES))

    def __init__(self, disks: int) -> None:
        self.disks = disks
        self.observation_space = spaces.MultiDiscrete([3] * disks)

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        self.pegs = [0] * self.disks  # of each disk, the smallest first
        return np.array(self.pegs), {}

    def step(self, action: int) -> Step:
        source, destination = self.MOVES[action]
        for disk, peg in enumerate(self.pegs):
            if peg in (source, destination):
                self.pegs[disk] = destination
                break
        won = min(self.pegs) == 2
        return np.array(self.pegs), float(won), won, False, {}


class Lake(FrozenLakeEnv):
    """Gymnasium's FrozenLake on a random map, where a move goes astray with the chance `slip`."""

    def __init__(self, size: int, number: int, slip: float) -> None:
        rows = generate_random_map(size, p=0.9, seed=number)
        super().__init__(desc=rows, is_slippery=slip > 0, success_rate=1 - slip)


class Binned(gymnasium.ObservationWrapper[Any, Any, Any]):
    """A box of real numbers cut into equal bins, so that a table can learn on it."""

    def __init__(self, env: gymnasium.Env[Any, Any], bins: int) -> None:
        super().__init__(env)
        box: Any = env.observation_space
        self.low, self.scale = box.low, (bins - 1) / (box.high - box.low)
        self.observation_space = spaces.MultiDiscrete([bins] * len(box.low))

    def observation(self, observation: Any) -> Any:
        return ((observation - self.low) * self.scale + 0.5).astype(np.int64)
