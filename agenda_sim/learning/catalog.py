"""The learner that a `[learner]` table names."""

from ..tasks.domain import Domain
from .learner import Learner
from .settings import LearnerSettings
from .td import TDLearner


def make_learner(domain: Domain, settings: LearnerSettings, seed: int) -> Learner:
    return TDLearner(domain, settings, seed)
