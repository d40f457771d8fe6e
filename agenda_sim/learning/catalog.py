"""The learner that a `[learner]` table names."""

from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from typing import Any

from ..errors import AgendaSimError
from ..tasks.domain import Domain
from .learner import Learner, LearnerFactory
from .settings import SB3_ALGORITHMS, LearnerSettings
from .td.learner import TDLearner


def make_learner(domain: Domain, settings: LearnerSettings, seed: int) -> Learner:
    """The learner that `settings` ask for. Each kind but the first is imported only if needed."""
    if settings.algorithm not in SB3_ALGORITHMS:
        if settings.values != "network":
            return TDLearner(domain, settings, seed)
        from .networks.learner import NetworkLearner

        return NetworkLearner(domain, settings, seed)
    if find_spec("stable_baselines3") is None:
        name, built_in = (
            ("DQN", "q-learning") if settings.algorithm == "dqn" else ("PPO", "actor-critic")
        )
        raise AgendaSimError(
            f"{settings.algorithm} is Stable-Baselines3's. For the built-in {name}, which is much "
            f'faster, use algorithm = "{built_in}" with values = "network". Or install the deep '
            "extra from the project's folder with pip install '.[deep]'",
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
