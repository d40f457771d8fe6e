"""The UI from Python."""

import gc
from collections.abc import Mapping
from functools import partial
from typing import Any

from ..engine.agenda import Policy
from ..experiments.scenario import ScenarioLike
from ..learning.learner import LearnerFactory
from . import openings
from .app import show


def watch(
    scenario: ScenarioLike,
    policy: Policy | str | None = None,
    seed: int | None = None,
    *,
    overrides: Mapping[str, Any] | None = None,
    learner: LearnerFactory | None = None,
) -> None:
    """Watch a run in the terminal UI, until the user quits. The arguments are those of `run`."""
    try:
        show(partial(openings.live, scenario, overrides, policy, seed, learner))
    finally:
        gc.unfreeze()  # the caller's program goes on
