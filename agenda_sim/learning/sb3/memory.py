"""A replay memory that keeps experience from every task visited."""

from collections import defaultdict, deque
from typing import Any

from stable_baselines3.common.buffers import DictReplayBuffer, ReplayBuffer

from .task_env import TASK


class TaskMemory(ReplayBuffer):
    """A replay memory that, once full, forgets the oldest step of the task that holds the most."""

    pos: int

    def __init__(self, *args: Any, **keywords: Any) -> None:
        super().__init__(*args, **keywords)
        self._slots: dict[str, deque[int]] = defaultdict(deque)

    def add(self, obs: Any, next_obs: Any, action: Any, reward: Any, done: Any, infos: Any) -> None:
        if self.full:
            fullest = max(self._slots, key=lambda task: len(self._slots[task]))
            self.pos = self._slots[fullest].popleft()
            if not self._slots[fullest]:
                del self._slots[fullest]
        self._slots[infos[0][TASK]].append(self.pos)
        super().add(obs, next_obs, action, reward, done, infos)


class DictTaskMemory(TaskMemory, DictReplayBuffer):
    """A `TaskMemory` for observations that are dictionaries."""
