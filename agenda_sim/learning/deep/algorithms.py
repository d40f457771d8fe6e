"""The algorithms that a `[learner]` table can name, and their options."""

import inspect
from collections.abc import Callable
from copy import deepcopy
from typing import Any

import gymnasium
from pydantic import Field
from stable_baselines3 import A2C, DQN, PPO

from ...errors import AgendaSimError, match_name, under
from ...settings import Settings
from ..settings import LearnerSettings
from .memory import DictTaskMemory, TaskMemory

Model = Any
"""An instance of one of the algorithms."""
ModelFactory = Callable[[gymnasium.Env[Any, Any]], Model]

_ALGORITHMS = {"dqn": DQN, "a2c": A2C, "ppo": PPO}
# The library's own are for Atari: they learn next to nothing in a hundred thousand steps.
_DQN_DEFAULTS = {"learning_rate": 1e-3, "target_update_interval": 500, "buffer_size": 100_000}
_NOT_OPTIONS = {"env", "seed", "gamma", "tensorboard_log", "verbose", "_init_setup_model"}


class DeepOptions(Settings):
    """The keys of `[learner.options]` that do not go to the algorithm."""

    schedule_steps: int = Field(default=100_000, ge=1)
    """The algorithm's schedules take this for the length of training, whatever the budget."""
    keep_every_task: bool = True
    """False leaves `dqn` with a first-in, first-out memory."""


def own_options(settings: LearnerSettings) -> DeepOptions:
    own = {k: v for k, v in settings.options.items() if k.lower() in DeepOptions.model_fields}
    with under("learner", "options"):
        return DeepOptions.parse(own)


def named(settings: LearnerSettings) -> ModelFactory:
    """The factory of the algorithm that `settings` names, with its options checked by name."""
    algorithm = _ALGORITHMS[settings.algorithm]
    accepted = [key for key in inspect.signature(algorithm).parameters if key not in _NOT_OPTIONS]
    given = {}
    for written, value in settings.options.items():
        with under("learner", "options", written):
            key = match_name("option", written, [*accepted, *DeepOptions.model_fields])
        if key in accepted:
            given[key] = value

    def make(env: gymnasium.Env[Any, Any]) -> Model:
        nested = isinstance(env.observation_space, gymnasium.spaces.Dict)
        defaults: dict[str, Any] = {"policy": "MultiInputPolicy" if nested else "MlpPolicy"}
        if algorithm is DQN:
            defaults |= _DQN_DEFAULTS
            if own_options(settings).keep_every_task:
                defaults["replay_buffer_class"] = DictTaskMemory if nested else TaskMemory
        keywords = {"device": "cpu"} | defaults | deepcopy(given)
        try:
            return algorithm(env=env, gamma=settings.gamma, **keywords)
        except (AssertionError, NotImplementedError, TypeError, ValueError) as error:
            raise AgendaSimError(
                f"{settings.algorithm} refuses this task or these options: {error}", ("learner",)
            ) from error

    return make
