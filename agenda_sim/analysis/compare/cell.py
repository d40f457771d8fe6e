"""One arm on one scenario, and how a worker plays a seed of it."""

import functools
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from ...engine.agenda import Agenda
from ...engine.watchdog import raise_in
from ...runs.runner import Run
from ...scenario.scenario import Scenario
from ...tasks.user_code import describe
from .arms import Arm
from .outcome import CriticalPath, Outcome, failed, finished
from .pickled_code import PickledCode

CELLS_AT_ONCE = 32

_SAME_OPTIMUM = "learner.", "sources.", "curriculum.", "evaluation.", "agenda."


class Cell(NamedTuple):
    """It is all plain data, so it is cheap to send, and a worker builds its scenario only once."""

    key: str
    """Equal for two cells only if a seed gives the same run in both."""
    scenario: PickledCode
    overrides: PickledCode
    builtin: str
    """The policy's name if it is a built-in one, as a scenario may have a table for it."""
    policy: PickledCode
    learner: PickledCode


class _Overrun(BaseException):
    """Unwinds a policy that is out of time, even through its `except Exception`."""


def vary(scenario: Scenario, arm: Arm) -> Scenario:
    """The scenario as `arm` plays it. The target is solved again only if it may have changed."""
    overrides = arm.overrides
    if overrides and scenario.threshold and all(k.startswith(_SAME_OPTIMUM) for k in overrides):
        overrides = {"agenda.threshold": scenario.threshold.mean_return, **overrides}
    return scenario.overridden(overrides).for_policy(arm.policy)


def play(cell: Cell, seed: int, detailed: bool, limit_seconds: float | None) -> Outcome:
    scenario = _ready(cell)

    def attempt() -> Outcome:
        try:
            path = CriticalPath()
            run = Run(scenario, cell.policy.open(), seed, cell.learner.open(), listeners=[path])
            return finished(run.play(), path, detailed)
        except (Exception, SystemExit) as error:
            return failed(scenario, seed, describe(error))

    outcome = attempt() if limit_seconds is None else _within(limit_seconds, attempt)
    outcome = outcome or failed(scenario, seed, f"overran the time limit of {limit_seconds} s")
    return replace(outcome, cell=cell.key)


def warm_up(scenario: Scenario, learner: PickledCode) -> None:
    """Compile, so that no run is charged the time. A fault here shows again in the real runs."""

    def one_step(agenda: Agenda) -> None:
        agenda.move(agenda.tasks[0])
        agenda.move(agenda.target)
        agenda.train(steps=1)

    with suppress(Exception):
        Run(scenario, one_step, 0, learner.open()).play()


@functools.lru_cache(CELLS_AT_ONCE)
def _base(scenario: PickledCode) -> Scenario:
    return scenario.open()[0]


@functools.lru_cache(2 * CELLS_AT_ONCE)
def _ready(cell: Cell) -> Scenario:
    scenario = vary(_base(cell.scenario), Arm(cell.builtin, overrides=cell.overrides.open()))
    warm_up(scenario, cell.learner)
    return scenario


def _within(seconds: float, attempt: Callable[[], Outcome]) -> Outcome | None:
    """A thread can be left behind even while it sleeps, and needs no signal, which Dask lacks."""
    answer: Future[Outcome] = Future()

    def work() -> None:
        with suppress(_Overrun):
            answer.set_result(attempt())

    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    try:
        return answer.result(seconds)
    except TimeoutError:
        return None
    finally:
        if not answer.done():
            raise_in(thread, _Overrun)
