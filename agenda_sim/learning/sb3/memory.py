"""A replay memory that keeps experience from every task visited."""

from collections import defaultdict, deque
from typing import Any

from stable_baselines3.common.buffers import DictReplayBuffer, ReplayBuffer

from .task_env import TASK


class TaskMemory(ReplayBuffer):
    """Once full, it forgets the oldest step of the task that holds the most."""

    pos: int

    def __init__(self, *args: Any, **keywords: Any) -> None:
        super().__init__(*args, **keywords)
        self._slots: dict[str, deque[int]] = defaultdict(deque)

    def add(self, obs: Any, next_obs: Any, action: Any, reward: Any, done: Any, infos: Any) -> None:
        if self.full:
            self.pos = max(self._slots.values(), key=len).popleft()
        self._slots[infos[0][TASK]].append(self.pos)
        super().add(obs, next_obs, action, reward, done, infos)


class DictTaskMemory(TaskMemory, DictReplayBuffer):
    """The same, for observations that are dictionaries."""
