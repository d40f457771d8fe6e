"""Any algorithm of Stable-Baselines3 as a `Learner`."""

import weakref
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Protocol, runtime_checkable

import numpy as np
import torch
from stable_baselines3.common.on_policy_algorithm import OnPolicyAlgorithm

from ...errors import AgendaSimError
from ...tasks.domain import Domain
from ...tasks.environment import GameEnv
from ...tasks.picture import Picture
from ...tasks.streams import derive_seed
from ...tasks.task import Task
from ..advice import Advisers
from ..greedy import play_side_by_side
from ..learner import Arrays, Evaluation, Snapshot
from ..settings import LearnerSettings
from ..tally import Tally
from .algorithms import Model, ModelFactory, own_options
from .global_state import GlobalState
from .task_env import SwitchingEnv
from .training import Training
from .values import batch, greedy_overlay

_GAMES_AT_ONCE = 32
"""An evaluation plays so many side by side, as a batch costs a network little more than one."""
_WEIGHTS = "weights/"


@runtime_checkable
class Drawable(Protocol):
    """An environment that can draw itself."""

    def picture(self) -> Picture: ...


class Weights(NamedTuple):
    """A model's weights by name, as advice."""

    arrays: Arrays

    @property
    def bytes(self) -> int:
        return sum(array.nbytes for array in self.arrays.values())

    def copy(self) -> "Weights":
        return Weights({name: array.copy() for name, array in self.arrays.items()})


class DeepLearner:
    """A model as a `Learner`. It saves only its weights, so a run resumes by training again."""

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
        self._greedy = settings.greedy
        self._advisers = Advisers[Weights](settings)

    @property
    def samples(self) -> bool:
        """Whether evaluations draw actions from the policy, as they do for A2C and PPO."""
        return isinstance(self.model, OnPolicyAlgorithm) and not self._greedy

    def enter(self, task: Task, sources: Sequence[Task] | None) -> None:
        self._meet(task)
        if self._task is not None and (task is not self._task or sources is not None):
            self._advisers.keep(self._task, Weights(self._weights()))
        self._task = self._switching_env.task = task
        if sources:  # networks' values cannot be summed, so it takes the mean of their weights
            known = [each.arrays for each in self._advisers.of(sources)]
            self._start_from({name: np.mean([k[name] for k in known], axis=0) for name in known[0]})
        elif sources is not None:
            self._start_from(self._initial_weights)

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
        with GlobalState(derive_seed(seed, "evaluation")).swapped_in(), self._domain.evaluating():
            envs = [self._switching_env.open(task) for _ in range(min(episodes, _GAMES_AT_ONCE))]
            return play_side_by_side(
                envs, lambda seen: self._act(seen, self.samples), episodes, seed
            )

    def act(self, observation: Any) -> Any:
        """The greedy action for an observation of a task's Gymnasium environment."""
        return self._act([observation], sample=False)[0]

    def snapshot(self, overlay: bool) -> Snapshot | None:
        if self._training is None or self._switching_env.playing is not self._task:
            return None  # no episode has begun here
        judge, name = self._switching_env.judge, self._switching_env.playing.name
        env, so_far = judge.env, (judge.episode_steps, judge.episode_return)
        if isinstance(env, GameEnv):
            favourites = greedy_overlay(self.model, env.game, env.state) if overlay else {}
            return Snapshot(env.game.picture(env.state), *so_far, favourites, name)
        return Snapshot(env.picture(), *so_far, task=name) if isinstance(env, Drawable) else None

    def save(self) -> Arrays:
        if self._task is None:
            return {}
        weights = {_WEIGHTS + name: array for name, array in self._weights().items()}
        return {"task": np.array(self._task.name), **weights}

    def load(self, arrays: Arrays, tasks: Mapping[str, Task]) -> None:
        if arrays:
            self.enter(tasks[str(arrays["task"])], None)
            self._start_from({name: arrays[_WEIGHTS + name] for name in self._initial_weights})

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

    def _start_from(self, weights: Arrays) -> None:
        """Learn anew from `weights`."""
        if self._training is not None:
            self._end_training()
            self._training = None
        self.model.policy.load_state_dict({name: torch.tensor(weights[name]) for name in weights})
        for module in self.model.policy.modules():
            if (optimizer := getattr(module, "optimizer", None)) is not None:
                optimizer.state.clear()

    def _act(self, observations: list[Any], sample: bool) -> Any:
        env = self._switching_env
        seen = batch([env.to_library(each) for each in observations])
        return env.to_env(self.model.predict(seen, deterministic=not sample)[0])
