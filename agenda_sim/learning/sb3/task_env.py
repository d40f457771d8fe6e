"""The one environment that an algorithm ever sees. Behind it, the agenda changes the task."""

from collections.abc import Callable
from copy import deepcopy
from typing import Any, NamedTuple

import gymnasium
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env import DummyVecEnv, VecTransposeImage

from ...errors import AgendaSimError
from ...tasks.domain import Domain
from ...tasks.judge import Judge
from ...tasks.task import Task
from ..greedy import episode_seed
from .spaces import for_actions, for_observations

TASK = "agenda_task"
"""The key of `info` that names the task of a step."""
_KEPT_OPEN = 64


class Transition(NamedTuple):
    """One step, as the algorithm sees it."""

    observation: Any
    action: Any
    reward: float
    next_observation: Any
    terminated: bool
    truncated: bool


class SwitchingEnv(gymnasium.Env[Any, Any]):
    """An environment that plays `task`, and calls `after_step` before the algorithm sees a step.

    If `task` has changed by the time that returns, the episode is truncated.
    """

    def __init__(self, domain: Domain, task: Task, seed: int) -> None:
        self.task = task
        self.after_step: Callable[[Transition], None] = lambda _: None
        self.playing = task
        self.judge = Judge(first := domain.make_env(task))
        self._own_spaces = first.observation_space, first.action_space
        self.observation_space, self.to_library = for_observations(first.observation_space)
        # The algorithm seeds and samples its own copy.
        self.action_space, self.to_env = for_actions(deepcopy(first.action_space))
        self._open = {task: self.judge}
        """Those of the latest tasks, least recent first."""
        self._domain = domain
        self._seed = seed
        self._episodes = 0
        self._observation: Any = None

    def open(self, task: Task) -> gymnasium.Env[Any, Any]:
        """A new environment of `task`, checked to fit the network. A box's bounds may differ."""
        env, (observations, actions) = self._domain.make_env(task), self._own_spaces
        seen = env.observation_space
        boxes = isinstance(seen, gymnasium.spaces.Box) and seen.shape == observations.shape
        if env.action_space != actions or not (boxes or seen == observations):
            raise AgendaSimError(
                f"one network plays every task, but {task.name!r} has {seen} and "
                f"{env.action_space}, where the first task has {observations} and {actions}"
            )
        return env

    def check_played_by(self, model: Any) -> None:
        """Raise if `model` plays through a wrapper, which evaluations would lack."""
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
            kept = self._open.pop(self.task, None)
            self.judge = kept or Judge(self.open(self.task))
            self.playing, self._open[self.task] = self.task, self.judge
            if len(self._open) > _KEPT_OPEN:
                self._open.pop(next(iter(self._open))).env.close()
        self._episodes += 1
        observation, info = self.judge.reset(episode_seed(self._seed, self._episodes))
        self._observation = deepcopy(observation := self.to_library(observation))
        return observation, info

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        observation, reward, terminated, truncated, info = self.judge.step(self.to_env(action))
        observation, reward = self.to_library(observation), float(reward)
        before, self._observation = self._observation, deepcopy(observation)
        self.after_step(
            Transition(before, action, reward, self._observation, terminated, truncated)
        )
        truncated = truncated or self.playing is not self.task
        return observation, reward, terminated, truncated, info | {TASK: self.playing.name}
