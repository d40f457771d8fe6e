"""The one environment that an algorithm ever sees. Behind it, the agenda changes the task."""

from collections.abc import Callable
from copy import deepcopy
from typing import Any, NamedTuple

import gymnasium
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env import DummyVecEnv, VecTransposeImage

from ...errors import AgendaSimError
from ...tasks.domain import Domain
from ...tasks.streams import derive_seed
from ...tasks.task import Task

TASK = "agenda_task"
"""The key of `info` that names the task of a step."""


def episode_seed(seed: int, episode: int) -> int:
    """It has 32 bits, as many environments pass it to a generator that takes no more."""
    return derive_seed(seed, f"game/{episode}") % 2**32


class Transition(NamedTuple):
    observation: Any
    action: Any
    reward: float
    next_observation: Any
    terminated: bool
    truncated: bool
    frames: int
    won: bool


class SwitchingEnv(gymnasium.Env[Any, Any]):
    """It calls `after_step` before the algorithm sees a step's result.

    If `task` has changed by the time that returns, the episode is truncated.
    """

    def __init__(self, domain: Domain, task: Task, seed: int) -> None:
        self.task = task
        self.after_step: Callable[[Transition], None] = lambda _: None
        self.playing = task
        self.env = domain.make_env(task)
        self.episode_steps = 0
        self.episode_return = 0.0
        self.observation_space = self.env.observation_space
        self.action_space = deepcopy(self.env.action_space)  # the algorithm seeds and samples it
        self._domain = domain
        self._seed = seed
        self._episodes = 0
        self._observation: Any = None

    def open(self, task: Task) -> gymnasium.Env[Any, Any]:
        """A new environment of `task`, checked to fit the network."""
        env = self._domain.make_env(task)
        for space in "observation_space", "action_space":
            if (found := getattr(env, space)) != (expected := getattr(self, space)):
                raise AgendaSimError(
                    f"one network plays every task, but the {space} of {task.name!r} is {found}, "
                    f"where the first task's is {expected}"
                )
        return env

    def check_played_by(self, model: Any) -> None:
        """A wrapper in between would be missing from evaluations, and silently spoil them."""
        env = getattr(model, "env", None)
        env = env.venv if isinstance(env, VecTransposeImage) else env
        envs = env.envs if isinstance(env, DummyVecEnv) else []
        if [each.env if isinstance(each, Monitor) else each for each in envs] != [self]:
            raise AgendaSimError(
                "the factory should return a Stable-Baselines3 model of the very environment "
                "that it is given; put wrappers in the scenario"
            )

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, dict[str, Any]]:
        if self.playing is not self.task:
            self.env.close()
            self.playing, self.env = self.task, self.open(self.task)
        self._episodes += 1
        self.episode_steps, self.episode_return = 0, 0.0
        observation, info = self.env.reset(seed=episode_seed(self._seed, self._episodes))
        self._observation = deepcopy(observation)
        return observation, info

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        observation, reward, terminated, truncated, info = self.env.step(action)
        reward, frames, won = float(reward), info.get("frames", 1), bool(info.get("is_success"))
        self.episode_steps += frames
        self.episode_return += reward
        before, self._observation = self._observation, deepcopy(observation)
        self.after_step(
            Transition(
                before, action, reward, self._observation, terminated, truncated, frames, won
            )
        )
        truncated = truncated or self.playing is not self.task
        return observation, reward, terminated, truncated, info | {TASK: self.playing.name}
