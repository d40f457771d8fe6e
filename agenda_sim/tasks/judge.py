"""The one place that says what an episode of a Gymnasium environment earned, and if it was won."""

from collections.abc import Iterator
from typing import Any, SupportsFloat

import gymnasium
from gymnasium.wrappers import OrderEnforcing, PassiveEnvChecker, TimeLimit

from .environment import GameEnv

Env = gymnasium.Env[Any, Any]
Step = tuple[Any, SupportsFloat, bool, bool, dict[str, Any]]

AUTO = "auto"
_KNOWN_RULES = {
    "AcrobotEnv": "terminated",
    "BlackjackEnv": "rewarded",
    "CartPoleEnv": "survived",
    "CartPoleJaxEnv": "survived",
    "CliffWalkingEnv": "terminated",
    "CliffWalkingJaxEnv": "terminated",
    "Continuous_MountainCarEnv": "terminated",
    "FrozenLakeEnv": "goal",  # its rewards can be set to anything
    "MiniGridEnv": "rewarded",
    "MountainCarEnv": "terminated",
    "PendulumEnv": "never",
    "TaxiEnv": "terminated",
}
"""By the name of a class, so that none has to be imported."""


def layers(env: Env) -> Iterator[Any]:
    """`env` and each environment inside it, outermost first."""
    while isinstance(env, gymnasium.Wrapper):
        yield env
        env = env.env
    yield env


def class_names(env: Env) -> list[str]:
    """The names of the class of the innermost environment, and of its base classes."""
    return [kind.__name__ for kind in type(env.unwrapped).__mro__]


def known_rule(env: Env) -> str | None:
    """The rule for wins of a well-known environment."""
    return next((_KNOWN_RULES[name] for name in class_names(env) if name in _KNOWN_RULES), None)


class Judge:
    """A follower of the episodes of `env`, which looks at the environment inside any wrappers.

    `rule` is a value of `game.success`. Play through `reset` and `step`, and read the attributes.
    """

    def __init__(self, env: Env, rule: str = AUTO) -> None:
        self.env = env
        self.episode_steps = 0
        self.episode_return = 0.0
        self.own_reward = 0.0
        """That of the last step."""
        self.frames = 1
        """The steps of experience in the last step. Only a built-in game repeats an action."""
        self.won = False
        self._setting = rule
        self._succeeded: bool | None = None
        self._look_inside()

    def _look_inside(self) -> None:
        *wrappers, self._innermost = layers(self.env)
        known = known_rule(self.env) or "rewarded"
        self._rule = known if self._setting == AUTO else self._setting
        self._counts_frames = isinstance(self._innermost, GameEnv)
        harmless = TimeLimit, OrderEnforcing, PassiveEnvChecker, JudgedEnv
        self.wrapped = not all(isinstance(wrapper, harmless) for wrapper in wrappers)
        """Whether a wrapper may change rewards or endings."""
        self._inner = _StepLog(self._innermost) if self.wrapped else None

    def reset(self, seed: int | None = None, options: Any = None) -> tuple[Any, dict[str, Any]]:
        """Start an episode."""
        start = self.env.reset(seed=seed, options=options)
        if self.env.unwrapped is not self._innermost:  # a wrapper has changed the task
            self.release()
            self._look_inside()
        self.begin()
        return start

    def step(self, action: Any) -> Step:
        """Take `action`, and return what `env` does."""
        _, reward, terminated, truncated, info = step = self.env.step(action)
        self.own_reward = self.note(float(reward), info)
        self.frames = info.get("frames", 1) if self._counts_frames else 1
        self.episode_return += self.own_reward
        self.episode_steps += self.frames
        if terminated or truncated:
            self.won = self.is_win(float(reward), terminated, info)
        return step

    def begin(self) -> None:
        """Forget the last episode."""
        self.episode_steps, self.episode_return, self.won, self._succeeded = 0, 0.0, False, None
        if self._inner:
            self._inner.take_reward()

    def note(self, reward: float, info: dict[str, Any]) -> float:
        """Take in a step, and return its reward in the environment's own units."""
        if "success" in info:  # as in Meta-World, success at any step counts
            self._succeeded = self._succeeded or bool(info["success"])
        return self._inner.take_reward() if self._inner else reward

    def is_win(self, reward: float, terminated: bool, info: dict[str, Any]) -> bool:
        """Whether the episode that ended with this step was won."""
        own_reward, own_end, own_info = (
            self._inner.last if self._inner else (reward, terminated, {})
        )
        for said in info, own_info:
            if "is_success" in said:
                return bool(said["is_success"])
        if self._setting == AUTO and self._succeeded is not None:
            return self._succeeded
        if self._setting == "terminated":
            return bool(terminated)
        if terminated and not own_end:  # a wrapper ended it, at a goal if it paid for that
            return self._setting != "survived" and reward > max(own_reward, 0.0)
        if self._rule == "survived":
            return not own_end
        if self._rule == "goal":
            lake: Any = self.env.unwrapped
            return bool(lake.desc.flat[lake.s] == b"G")
        return (
            bool(own_end) and self._rule != "never" and (self._rule != "rewarded" or own_reward > 0)
        )

    def release(self) -> None:
        """Leave the environment as it was found."""
        if self._inner:
            self._inner.remove()


class JudgedEnv(gymnasium.Wrapper[Any, Any, Any, Any]):
    """A wrapper that puts `is_success` in the `info` of each episode's last step."""

    def __init__(self, judge: Judge) -> None:
        super().__init__(judge.env)
        self.judge = judge

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, dict[str, Any]]:
        return self.judge.reset(seed, options)

    def step(self, action: Any) -> Step:
        observation, reward, terminated, truncated, info = self.judge.step(action)
        if terminated or truncated:
            info = {**info, "is_success": self.judge.won}
        return observation, reward, terminated, truncated, info


class _StepLog:
    """A stand-in for an environment's `step` method, which notes what that returns.

    A wrapper would do the same, but would hide the environment's attributes from those around it.
    """

    def __init__(self, env: Any) -> None:
        self.last: tuple[float, bool, dict[str, Any]] = 0.0, False, {}
        self._reward = 0.0
        self._env, self._replaced = env, vars(env).get("step")
        env.step = self

    def __call__(self, action: Any) -> Step:
        env, before = self._env, self._reward
        step: Step = self._replaced(action) if self._replaced else type(env).step(env, action)
        self.last = float(step[1]), step[2], step[4]
        self._reward = before + self.last[0]
        return step

    def take_reward(self) -> float:
        """The sum of the rewards since the last call."""
        reward, self._reward = self._reward, 0.0
        return reward

    def remove(self) -> None:
        if vars(self._env).get("step") is self:
            del self._env.step
            if self._replaced:
                self._env.step = self._replaced
