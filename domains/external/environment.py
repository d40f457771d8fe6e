"""A user's environment as other learners get it: it says what is won, and how it looks."""

from typing import Any, SupportsFloat

import gymnasium

from agenda_sim.tasks.picture import Picture

from .pictures import draw
from .spaces import Env


def is_win(rule: str, reward: SupportsFloat, terminated: bool, info: dict[str, Any]) -> bool:
    """Judge an episode by its last step."""
    if "is_success" in info:
        return bool(info["is_success"])
    return bool(terminated) and (rule == "terminated" or float(reward) > 0)


class TaskEnv(gymnasium.Wrapper[Any, Any, Any, Any]):
    """`is_success` is in the `info` of an episode's last step."""

    def __init__(self, env: Env, rule: str) -> None:
        super().__init__(env)
        self._rule = rule
        self._observation: Any = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        self._observation, info = self.env.reset(seed=seed, options=options)
        return self._observation, info

    def step(self, action: Any) -> tuple[Any, SupportsFloat, bool, bool, dict[str, Any]]:
        self._observation, reward, terminated, truncated, info = self.env.step(action)
        if terminated or truncated:
            info = {**info, "is_success": is_win(self._rule, reward, terminated, info)}
        return self._observation, reward, terminated, truncated, info

    def picture(self) -> Picture:
        return draw(self.env, self._observation)
