"""Which episodes of a user's environment count as won."""

from typing import Any, SupportsFloat

import gymnasium

from .spaces import Env


def is_win(rule: str, reward: SupportsFloat, terminated: bool, info: dict[str, Any]) -> bool:
    """Judge an episode by its last step."""
    if "is_success" in info:
        return bool(info["is_success"])
    return bool(terminated) and (rule == "terminated" or float(reward) > 0)


class ReportSuccess(gymnasium.Wrapper[Any, Any, Any, Any]):
    """Put `is_success` in the `info` of an episode's last step."""

    def __init__(self, env: Env, rule: str) -> None:
        super().__init__(env)
        self._rule = rule

    def step(self, action: Any) -> tuple[Any, SupportsFloat, bool, bool, dict[str, Any]]:
        observation, reward, terminated, truncated, info = self.env.step(action)
        if terminated or truncated:
            info = {**info, "is_success": is_win(self._rule, reward, terminated, info)}
        return observation, reward, terminated, truncated, info
