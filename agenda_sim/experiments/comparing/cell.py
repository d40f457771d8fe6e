"""One arm on one scenario, and how a worker plays a seed of it."""

import ctypes
import functools
import hashlib
import json
import pickle
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ...engine.agenda import Agenda
from ...errors import AgendaSimError
from ..runner import Run
from ..scenario import Scenario
from .arms import Overrides
from .outcome import CriticalPath, Outcome, failed, finished
from .parcels import Parcel

CELLS_AT_ONCE = 32

_PACKAGE = str(Path(__file__).parents[2])
_SAME_OPTIMUM = "learner.", "sources.", "curriculum.", "evaluation.", "agenda."


class Cell(NamedTuple):
    """It is all plain data, so it is cheap to send, and a worker builds its scenario only once."""

    scenario: Parcel
    overrides: str
    policy: Parcel
    learner: Parcel

    @property
    def key(self) -> str:
        """Equal for two cells only if a seed gives the same run in both."""
        parts = self.scenario.fingerprint, self.policy.fingerprint, self.learner.fingerprint
        return hashlib.sha256(repr((*parts, self.overrides)).encode()).hexdigest()[:16]


class _Overrun(BaseException):
    """Unwinds a policy that is out of time, even through its `except Exception`."""


def vary(scenario: Scenario, overrides: Overrides) -> Scenario:
    """`scenario.overridden`, without solving the target again where that cannot have changed."""
    if overrides and scenario.threshold and all(k.startswith(_SAME_OPTIMUM) for k in overrides):
        overrides = {"agenda.threshold": scenario.threshold.mean_return, **overrides}
    return scenario.overridden(overrides)


def play(cell: Cell, seed: int, detailed: bool, limit_seconds: float | None) -> Outcome:
    scenario = _ready(cell.scenario, cell.overrides, cell.learner)

    def attempt() -> Outcome:
        try:
            path = CriticalPath()
            run = Run(scenario, cell.policy.open(), seed, cell.learner.open(), listeners=[path])
            return finished(run.play(), path, detailed)
        except (Exception, SystemExit) as error:
            return failed(scenario, seed, _explain(error))

    if limit_seconds is None:
        return attempt()
    late = f"overran the time limit of {limit_seconds:g} s"
    return _within(limit_seconds, attempt) or failed(scenario, seed, late)


def warm_up(scenario: Scenario, learner: Parcel) -> None:
    """Compile, so that no run is charged the time. A fault here shows again in the real runs."""

    def one_step(agenda: Agenda) -> None:
        agenda.move(agenda.tasks[0])
        agenda.move(agenda.target)
        agenda.train(steps=1)

    with suppress(Exception):
        Run(scenario, one_step, 0, learner.open()).play()


@functools.lru_cache(CELLS_AT_ONCE)
def _base(scenario: Parcel) -> Scenario:
    return pickle.loads(scenario.data)[0]


@functools.lru_cache(2 * CELLS_AT_ONCE)
def _ready(base: Parcel, overrides: str, learner: Parcel) -> Scenario:
    scenario = vary(_base(base), json.loads(overrides))
    warm_up(scenario, learner)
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
            stop = ctypes.pythonapi.PyThreadState_SetAsyncExc
            stop(ctypes.c_ulong(thread.ident or 0), ctypes.py_object(_Overrun))


def _explain(error: BaseException) -> str:
    """The error, and the last line of the user's own code that it passed through."""
    text = str(error) if isinstance(error, AgendaSimError) else f"{type(error).__name__}: {error}"
    frames = traceback.extract_tb(error.__traceback__)
    own = [
        f for f in frames if not f.filename.startswith(_PACKAGE) and "-packages" not in f.filename
    ]
    return f"{text} ({Path(own[-1].filename).name}, line {own[-1].lineno})" if own else text
