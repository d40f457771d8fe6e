"""The algorithms that a `[learner]` table can name, and their options."""

import inspect
from collections.abc import Callable
from copy import deepcopy
from typing import Any

import gymnasium
from pydantic import ConfigDict, Field, TypeAdapter, ValidationError
from stable_baselines3 import A2C, DQN, PPO

from ...errors import AgendaSimError, match_name, under
from ...settings import Settings
from ..settings import LearnerSettings
from .memory import DictTaskMemory, TaskMemory

Model = Any
"""An instance of one of the algorithms."""
ModelFactory = Callable[[gymnasium.Env[Any, Any]], Model]

_ALGORITHMS = {"dqn": DQN, "a2c": A2C, "ppo": PPO}
# The library's own are set for the millions of steps of Atari games.
_DQN_DEFAULTS = {"learning_rate": 1e-3, "target_update_interval": 500, "buffer_size": 100_000}
_NOT_OPTIONS = {"env", "seed", "gamma", "tensorboard_log", "verbose", "_init_setup_model"}
_COUNTS = "batch_size", "buffer_size", "n_epochs", "n_steps", "train_freq"
_LEAST = dict.fromkeys(_COUNTS, 1) | {
    "exploration_fraction": 1e-9,
    "gradient_steps": -1,
    "sde_sample_freq": -1,
}
"""The least value of each option, where that is not 0."""


class DeepOptions(Settings):
    """The keys of `[learner.options]` that do not go to the algorithm."""

    schedule_steps: int = Field(default=100_000, ge=1)
    """The algorithm's schedules take this for the length of training, whatever the budget."""
    keep_every_task: bool = True
    """False leaves `dqn` with a first-in, first-out memory."""


def own_options(settings: LearnerSettings) -> DeepOptions:
    """Those of `[learner.options]` that are ours, checked."""
    with under("learner", "options"):
        return DeepOptions.parse_own(settings.options)


def named(settings: LearnerSettings) -> ModelFactory:
    """The factory of the algorithm that `settings` names, with its options checked."""
    algorithm = _ALGORITHMS[settings.algorithm]
    parameters = inspect.signature(algorithm).parameters
    accepted = [key for key in parameters if key not in _NOT_OPTIONS]
    given = {}
    for written, value in settings.options.items():
        with under("learner", "options", written):
            key = match_name("option", written, [*accepted, *DeepOptions.model_fields])
            if key in accepted:
                given[key] = _checked(parameters[key], value)
    keeps_tasks = algorithm is DQN and own_options(settings).keep_every_task
    if keeps_tasks and given.get("n_steps", 1) > 1:
        raise AgendaSimError(
            "needs steps to lie in order in the memory; set keep_every_task = false",
            ("learner", "options", "n_steps"),
        )

    def make(env: gymnasium.Env[Any, Any]) -> Model:
        nested = isinstance(env.observation_space, gymnasium.spaces.Dict)
        defaults: dict[str, Any] = {"policy": "MultiInputPolicy" if nested else "MlpPolicy"}
        if algorithm is DQN:
            defaults |= _DQN_DEFAULTS
        if keeps_tasks:
            defaults["replay_buffer_class"] = DictTaskMemory if nested else TaskMemory
        keywords = {"device": "cpu"} | defaults | deepcopy(given)
        try:
            return algorithm(env=env, gamma=settings.gamma, **keywords)
        except (AssertionError, MemoryError, RuntimeError, TypeError, ValueError) as error:
            raise AgendaSimError(
                f"{settings.algorithm} refuses this task or these options: {error}", ("learner",)
            ) from error

    return make


def _checked(parameter: inspect.Parameter, value: Any) -> Any:
    """The library checks little, and would fail only once training is under way."""
    kind = TypeAdapter(parameter.annotation, config=ConfigDict(arbitrary_types_allowed=True))
    try:
        value = kind.validate_python(value)
    except ValidationError as error:
        expected = error.errors()[0]["msg"].removeprefix("Input ")
        raise AgendaSimError(f"{expected}, found {value!r:.80}") from None
    if isinstance(value, int | float) and not value >= (least := _LEAST.get(parameter.name, 0)):
        raise AgendaSimError(f"should be at least {least}, found {value!r}")
    return value
