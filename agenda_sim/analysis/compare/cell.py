"""A cell is one arm on one scenario. This is how a worker plays one seed of it."""

import functools
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from msgspec.structs import replace

from ...engine.agenda import Agenda
from ...runs.pickled_code import PickledCode
from ...runs.runner import Run
from ...scenario.scenario import Scenario
from ...tasks.user_code import describe
from .arms import Arm
from .outcome import CriticalPath, Outcome, failed, outcome_of

CELLS_AT_ONCE = 32

_WARM_UP_EPISODES = 20
_NETWORK_WARM_UP_STEPS = {True: 30_000, False: 2_500}
"""Enough steps for a network's first update, which is compiled only then.

The key is whether the game is built in. There steps are cheap, and an action may count for many.
"""


class Cell(NamedTuple):
    """An arm on a scenario, as plain data: it is cheap to send, and a worker builds it once."""

    key: str
    """Equal for two cells only if a seed gives the same run in both."""
    scenario: PickledCode
    overrides: PickledCode
    policy: PickledCode
    learner: PickledCode
    scripts: tuple[PickledCode, ...]
    """The `ScriptCode` that the scenario and the overrides name."""
    sender: int
    """The id of the process that made it."""


def vary(scenario: Scenario, arm: Arm) -> Scenario:
    """The scenario as `arm` plays it."""
    return scenario.overridden(arm.overrides).for_policy(arm.policy)


def play(cell: Cell, seed: int, detailed: bool, limit_seconds: float | None) -> Outcome:
    """The outcome of one run. One that raises an error, or is stopped at the limit, has failed."""
    scenario, path, run, error = scenario_of(cell), CriticalPath(), None, ""
    try:
        run = Run(scenario, cell.policy.load(), seed, cell.learner.load(), [path], history=detailed)
        with _stopping(run, limit_seconds):
            if run.play().ending is None:
                error = overran(limit_seconds)
    except (Exception, SystemExit) as raised:
        error = describe(raised)
    if run is None:
        return replace(failed(scenario, seed, error), cell=cell.key)
    return replace(outcome_of(run.result, path, detailed, error), cell=cell.key)


def prepare(cell: Cell, seed: int, limit_seconds: float) -> Outcome:
    """Build and compile `cell`, and give the outcome of a run that must be ended by force."""
    return replace(failed(scenario_of(cell), seed, overran(limit_seconds)), cell=cell.key)


def overran(limit_seconds: float | None) -> str:
    """The error of a run that took too long."""
    return f"overran the time limit of {limit_seconds} s"


def _warm_up(scenario: Scenario, cell: Cell) -> None:
    """Compile, so that no run is charged the time. A fault here shows again in the real runs."""
    learner, steps = scenario.file.learner, 1
    if learner.values == "network":
        steps = _NETWORK_WARM_UP_STEPS[scenario.domain.self_contained]

    def briefly(agenda: Agenda) -> None:
        agenda.move(agenda.tasks[0])
        agenda.move(agenda.target)
        agenda.train(steps=steps)

    with suppress(Exception):
        if scenario.file.evaluation.episodes > _WARM_UP_EPISODES:
            scenario = scenario.overridden({"evaluation.episodes": 2})
        run = Run(scenario, cell.policy.load(), 0, cell.learner.load())
        run.policy = briefly  # only now, as the real policy may need settings of its own
        if not (run.own_learner or ":" in learner.algorithm):  # it may never return
            run.play()


@functools.lru_cache(CELLS_AT_ONCE)
def _loaded(scenario: PickledCode) -> Scenario:
    return scenario.load()[0]


@functools.lru_cache(2 * CELLS_AT_ONCE)
def scenario_of(cell: Cell) -> Scenario:
    """The scenario of `cell`, built and compiled."""
    for script in cell.scripts:
        script.load().install(cell.sender)
    arm = Arm(cell.policy.load(), overrides=cell.overrides.load())
    scenario = vary(_loaded(cell.scenario), arm)
    _warm_up(scenario, cell)
    return scenario


@contextmanager
def _stopping(run: Run, after_seconds: float | None) -> Iterator[None]:
    if after_seconds is None:
        yield
        return
    timer = threading.Timer(after_seconds, run.stop)
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
