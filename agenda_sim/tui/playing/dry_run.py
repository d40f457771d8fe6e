"""Finding out how long a run will be, so that the screen can pace it."""

import time
from collections.abc import Sequence

from ...engine.events import Listener
from ...engine.session import Callback, Session
from ...learning.tally import NEVER
from ...runs.runner import Run
from ...scenario.policy_catalog import builtin_name
from ...scenario.scenario import Scenario
from .playback import Stopped
from .player import Player

_CPU_SECONDS = 5.0


def dry_run(scenario: Scenario, policy: object, seed: int) -> Player:
    """A headless run that gives up after a few seconds. Scratch stands in for a user's policy."""
    stand_in = builtin_name(policy) or "scratch"
    deadline = None

    def give_up(session: Session) -> None:
        nonlocal deadline
        if session.steps and deadline is None:  # compiling is over
            deadline = time.thread_time() + _CPU_SECONDS
        if deadline and time.thread_time() > deadline:
            raise Stopped

    def make_run(listeners: Sequence[Listener], callbacks: Sequence[Callback]) -> Run:
        return Run(scenario, stand_in, seed, listeners=listeners, callbacks=[give_up, *callbacks])

    player = Player(scenario.graph, make_run)
    player.allow(NEVER)
    player.start()
    return player
