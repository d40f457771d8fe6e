"""The learner that a `[learner]` table names."""

from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from typing import Any

from ..errors import AgendaSimError
from ..tasks.domain import Domain
from .learner import Learner, LearnerFactory
from .settings import LearnerSettings
from .td.learner import TDLearner

_DEEP = "dqn", "a2c", "ppo"


def make_learner(domain: Domain, settings: LearnerSettings, seed: int) -> Learner:
    if settings.algorithm not in _DEEP:
        return TDLearner(domain, settings, seed)
    if find_spec("stable_baselines3") is None:
        raise AgendaSimError(
            f"{settings.algorithm} needs the deep extra; install it from the project's folder with "
            "pip install '.[deep]'",
            ("learner", "algorithm"),
        )
    from .sb3.algorithms import named

    return deep_learner(named(settings))(domain, settings, seed)


def deep_learner(factory: Callable[[Any], Any]) -> LearnerFactory:
    """A learner for `run` and `compare`, from a function that makes a Stable-Baselines3 model.

    It is given a Gymnasium environment: `deep_learner(lambda env: SAC("MlpPolicy", env))`.
    """
    from .sb3.learner import DeepLearner

    return partial(DeepLearner, factory)
