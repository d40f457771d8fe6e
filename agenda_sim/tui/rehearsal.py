"""Finding out how long a run will be, so that the screen can pace it."""

import time
from collections.abc import Sequence

from ..engine.events import Listener
from ..engine.session import Pacer, Session
from ..experiments.policy_catalog import builtin_policies
from ..experiments.runner import Run
from ..experiments.scenario import Scenario
from ..learning.tally import NEVER
from ..learning.td import TDLearner
from .player import Player, Stopped

_SECONDS = 3.0


def self_contained(run: Run) -> bool:
    """Whether its game and learner are compiled, so that a second run beside it touches nothing."""
    scenario = run.result.scenario
    return type(run.session.learner) is TDLearner and hasattr(
        scenario.domain.game(scenario.target), "world"
    )


def rehearse(scenario: Scenario, policy: str, seed: int) -> Player:
    """A headless run that gives up after a few seconds. Scratch stands in for a user's policy."""
    stand_in = policy if policy.lower().replace("_", "-") in builtin_policies() else "scratch"
    deadline = None

    def give_up(session: Session) -> None:
        nonlocal deadline
        if session.steps and deadline is None:  # compiling is over
            deadline = time.thread_time() + _SECONDS
        if deadline and time.thread_time() > deadline:
            raise Stopped

    def make_run(listeners: Sequence[Listener], pacers: Sequence[Pacer]) -> Run:
        return Run(scenario, stand_in, seed, listeners=listeners, pacers=[give_up, *pacers])

    player = Player(make_run)
    player.allow(NEVER)
    player.start()
    return player
