"""The UI from Python."""

import gc
from collections.abc import Mapping
from functools import partial
from typing import Any

from ..engine.agenda import Policy
from ..errors import AgendaSimError
from ..learning.learner import LearnerFactory
from ..runs.user_learner import is_factory
from ..scenario.scenario import ScenarioLike
from . import openings
from .app import show


def watch(
    scenario: ScenarioLike,
    policy: Policy | str | None = None,
    seed: int | None = None,
    *,
    against: Policy | str | None = None,
    overrides: Mapping[str, Any] | None = None,
    learner: LearnerFactory | None = None,
) -> None:
    """Watch a run in the terminal UI, until the user quits.

    With a second policy to run `against`, it is a race. The other arguments are those of `run`.
    """
    if learner is not None and not is_factory(learner):
        raise AgendaSimError(
            "scratch and each restart need a learner of their own, so give its class, or a "
            "function of (domain, settings, seed)"
        )
    try:
        if against is None:
            show(partial(openings.live, scenario, overrides, policy, seed, learner))
        else:
            show(partial(openings.race, scenario, overrides, (policy, against), seed, learner))
    finally:
        gc.unfreeze()  # the caller's program goes on
