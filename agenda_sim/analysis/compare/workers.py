"""Playing many seeds of many cells: on this machine's cores, or on a Dask cluster."""

import importlib
import itertools
import os
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass

import joblib
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from ...errors import AgendaSimError
from .cell import CELLS_AT_ONCE, Cell, play
from .journal import Journal
from .outcome import Outcome

MAX_RUNS = 2_000_000
_CRASHES_BORNE = 3
_CONNECT_SECONDS = 10
_TRIAL_SECONDS = 0.3
_BRIEF_SECONDS = 3
"""Starting workers takes over a second, which less work than this does not repay."""

Waiting = dict[tuple[str, int], Cell]
"""The runs still to play, by the cell's key and the seed."""


@dataclass(frozen=True)
class Workers:
    journal: Journal
    jobs: int | None
    """None for all cores, once the work proves long enough to pay for starting them."""
    limit_seconds: float | None

    def play(
        self, cells: Sequence[Cell], seeds: range, label: str, detailed: range = range(0)
    ) -> list[list[Outcome]]:
        """Each cell's outcomes, by seed. What the journal holds already is not played again."""
        distinct = list({cell.key: cell for cell in cells}.items())
        # Neighbouring cells take turns, so that batches are alike and arms advance together.
        waiting = {
            (key, seed): cell
            for first in range(0, len(distinct), CELLS_AT_ONCE)
            for seed in seeds
            for key, cell in distinct[first : first + CELLS_AT_ONCE]
            if not self.journal.has(key, seed)
        }
        total = len(distinct) * len(seeds)
        with _bar() as bar:
            row = bar.add_task(label, total=total, completed=total - len(waiting))
            here = self._while_brief(waiting, detailed) if self.jobs is None else ()
            for outcome in itertools.chain(here, self._despite_crashes(waiting, detailed)):
                self.journal.add(outcome)
                bar.advance(row)
        return [self.journal.outcomes(cell.key, seeds) for cell in cells]

    def _while_brief(self, waiting: Waiting, detailed: range) -> Iterator[Outcome]:
        started = time.monotonic()
        for done, ((key, seed), cell) in enumerate(list(waiting.items()), 1):
            del waiting[key, seed]
            yield play(cell, seed, seed in detailed, self.limit_seconds)
            spent = time.monotonic() - started
            if spent > _TRIAL_SECONDS and spent / done * len(waiting) > _BRIEF_SECONDS:
                return

    def _despite_crashes(self, waiting: Waiting, detailed: range) -> Iterator[Outcome]:
        crashes = 0
        while waiting:
            calls = (
                joblib.delayed(play)(cell, seed, seed in detailed, self.limit_seconds)
                for (_, seed), cell in waiting.copy().items()
            )
            parallel = joblib.Parallel(self.jobs or -1, return_as="generator_unordered")
            try:
                with closing(parallel(calls)) as results:
                    for outcome in results:
                        del waiting[outcome.cell, outcome.seed]
                        yield outcome
            except BrokenExecutor:
                if (crashes := crashes + 1) == _CRASHES_BORNE:
                    raise AgendaSimError(
                        f"a worker process died {crashes} times: a policy or learner may crash "
                        "Python, or memory may be short; try fewer jobs"
                    ) from None


@contextmanager
def hire(
    journal: Journal, jobs: int | None, cluster: str | None, limit_seconds: float | None
) -> Iterator[Workers]:
    with ExitStack() as stack:
        if cluster is not None:
            try:
                distributed = importlib.import_module("distributed")
                stack.enter_context(distributed.Client(cluster, timeout=_CONNECT_SECONDS))
            except ImportError:
                raise AgendaSimError(
                    'a cluster needs Dask: in the clone, pip install ".[cluster]"'
                ) from None
            except (OSError, ValueError) as error:
                raise AgendaSimError(f"cannot reach a Dask cluster at {cluster}: {error}") from None
            stack.enter_context(joblib.parallel_config("dask"))
        else:
            tethered = joblib.parallel_config("loky", initializer=_tether, initargs=(os.getpid(),))
            stack.enter_context(tethered)
        yield Workers(journal, -1 if cluster else jobs, limit_seconds)


def _tether(parent: int) -> None:
    """End this worker when its parent is killed, or it would stay and hold the terminal's pipes."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    if os.name == "posix":  # elsewhere an orphan keeps its parent's number
        threading.Thread(target=watch, daemon=True).start()


def _bar() -> Progress:
    console = Console(stderr=True)
    return Progress(
        "{task.description}",
        BarColumn(),
        MofNCompleteColumn(),
        "runs",
        TimeRemainingColumn(),
        console=console,
        transient=True,
        redirect_stdout=False,
        refresh_per_second=4,
        disable=not console.is_terminal,
    )
