"""Any algorithm of Stable-Baselines3 as a `Learner`."""

import weakref
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from typing import Any

import numpy as np
import torch

from ...errors import AgendaSimError
from ...tasks.domain import Domain
from ...tasks.environment import GameEnv
from ...tasks.streams import derive_seed
from ...tasks.task import Task
from ..learner import Arrays, Evaluation, Snapshot
from ..settings import LearnerSettings
from ..tally import Tally
from .algorithms import Model, ModelFactory, own_options
from .global_state import GlobalState
from .task_env import SwitchingEnv, episode_seed
from .training import Training
from .values import batch, greedy_overlay

_GAMES_AT_ONCE = 32
"""An evaluation plays so many side by side, as a batch costs a network little more than one."""
_WEIGHTS = "weights/"


class DeepLearner:
    """It saves its weights alone, so a run is resumed by simulating it again."""

    def __init__(
        self, factory: ModelFactory, domain: Domain, settings: LearnerSettings, seed: int
    ) -> None:
        self.model: Model = None
        """Made on meeting the first task, which gives the spaces."""
        self._factory = factory
        self._domain = domain
        self._schedule_steps = own_options(settings).schedule_steps
        self._seed = seed
        self._global_state = GlobalState(derive_seed(seed, "learner"))
        self._training: Training | None = None
        self._task: Task | None = None
        self._left: dict[Task, Arrays] = {}
        """Its weights on leaving each task."""

    def enter(self, task: Task, sources: Sequence[Task] | None) -> None:
        self._meet(task)
        if self._task is not None:
            self._left[self._task] = self._weights()
        self._task = self._switching_env.task = task
        if sources is not None:
            self._start_from([self._left[source] for source in sources] or [self._initial_weights])

    def train(self, tally: Tally, steps: int) -> None:
        if self._training is None:
            self._training = Training(self.model, self._switching_env, self._schedule_steps)
            self._end_training = weakref.finalize(self, self._training.close)
        try:
            with self._global_state.swapped_in():
                self._training.advance(tally, steps)
        finally:  # torch's own complaint about NaN names no setting
            if not all(weights.isfinite().all() for weights in self.model.policy.parameters()):
                raise AgendaSimError(
                    "the weights diverged; lower it", ("learner", "options", "learning_rate")
                )

    def evaluate(self, task: Task, episodes: int, seed: int) -> Evaluation:
        self._meet(task)
        totals = np.zeros(3)
        with GlobalState(derive_seed(seed, "evaluation")).swapped_in():
            for first in range(0, episodes, _GAMES_AT_ONCE):
                numbers = range(episodes)[first : first + _GAMES_AT_ONCE]
                totals += self._play(task, [episode_seed(seed, n) for n in numbers])
        earned, successes, steps = totals.tolist()
        return Evaluation(earned / episodes, successes / episodes, int(steps))

    def act(self, observation: Any) -> Any:
        """The greedy action for an observation of a task's Gymnasium environment."""
        return self.model.predict(observation, deterministic=True)[0][()]

    def snapshot(self, overlay: bool) -> Snapshot | None:
        if self._training is None or self._switching_env.playing is not self._task:
            return None  # no episode has begun here
        env: Any = self._switching_env.env
        so_far = self._switching_env.episode_steps, self._switching_env.episode_return
        if isinstance(env, GameEnv):
            favourites = greedy_overlay(self.model, env.game, env.state) if overlay else {}
            return Snapshot(env.game.picture(env.state), *so_far, favourites)
        return Snapshot(env.picture(), *so_far) if hasattr(env, "picture") else None

    def save(self) -> Arrays:
        if self._task is None:
            return {}
        weights = {_WEIGHTS + name: array for name, array in self._weights().items()}
        return {"task": np.array(self._task.name), **weights}

    def load(self, arrays: Arrays, tasks: Mapping[str, Task]) -> None:
        if arrays:
            self.enter(tasks[str(arrays["task"])], None)
            self._start_from([{name: arrays[_WEIGHTS + name] for name in self._initial_weights}])

    def _meet(self, task: Task) -> None:
        if self.model is not None:
            return
        with self._global_state.swapped_in():
            self._switching_env = SwitchingEnv(self._domain, task, self._seed)
            self._switching_env.action_space.seed(derive_seed(self._seed, "actions"))
            self.model = self._factory(self._switching_env)
        self._switching_env.check_played_by(self.model)
        self._initial_weights = self._weights()

    def _weights(self) -> Arrays:
        named = self.model.policy.state_dict().items()
        return {name: tensor.cpu().numpy().copy() for name, tensor in named}

    def _start_from(self, sources: Sequence[Arrays]) -> None:
        """Learn anew from the mean of these weights, as networks' values cannot be summed."""
        if self._training is not None:
            self._end_training()
            self._training = None
        mean = {name: np.mean([each[name] for each in sources], axis=0) for name in sources[0]}
        self.model.policy.load_state_dict({name: torch.tensor(mean[name]) for name in mean})
        for module in self.model.policy.modules():
            if (optimizer := getattr(module, "optimizer", None)) is not None:
                optimizer.state.clear()

    def _play(self, task: Task, seeds: Sequence[int]) -> tuple[float, int, int]:
        """The sum of the returns, the wins and the steps, of a greedy game for each seed."""
        earned, successes, steps = 0.0, 0, 0
        with ExitStack() as opened:
            envs = [opened.enter_context(self._switching_env.open(task)) for _ in seeds]
            going = {game: envs[game].reset(seed=seed)[0] for game, seed in enumerate(seeds)}
            while going:
                actions = self.act(batch(list(going.values())))
                for game, action in zip(list(going), actions, strict=True):
                    going[game], reward, terminated, truncated, info = envs[game].step(action)
                    earned += float(reward)
                    steps += info.get("frames", 1)
                    if terminated or truncated:
                        successes += bool(info.get("is_success"))
                        del going[game]
        return earned, successes, steps
