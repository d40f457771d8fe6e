"""The workers that play a comparison's runs: this machine's cores, or a Dask cluster."""

import itertools
import os
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from typing import Any

import joblib

from ...errors import AgendaSimError
from ...extras import import_extra
from ...progress import progress_bar
from ...runs.fingerprint import edits_seen
from .cell import CELLS_AT_ONCE, Cell, play
from .journal import Journal
from .outcome import Outcome
from .time_limit import KillableWorkers, play_or_abandon

MAX_RUNS = 2_000_000
_MAX_CRASHES = 3
_ONE_THREAD = dict.fromkeys(joblib.ParallelBackendBase.MAX_NUM_THREADS_VARS, "1")
_CONNECT_SECONDS = 10
_TRIAL_SECONDS = 0.3
_BRIEF_SECONDS = 3
"""Starting workers takes over a second, which less work than this does not repay."""

Waiting = dict[tuple[str, int], Cell]
"""The runs still to play, by the cell's key and the seed."""


@dataclass(frozen=True)
class Workers:
    """The players of runs, and the journal that their outcomes go to."""

    journal: Journal
    jobs: int | None
    """None for all cores, once the work proves long enough to pay for starting them."""
    limit_seconds: float | None
    play_run: Callable[[Cell, int, bool, Any], Outcome]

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
        with progress_bar("runs") as show_progress:
            show_progress(total - len(waiting), total, label)
            here = self._here_while_brief(waiting, detailed) if self.jobs is None else ()
            for outcome in itertools.chain(here, self._in_parallel(waiting, detailed)):
                self.journal.add(outcome)
                show_progress(total - len(waiting), total, label)
        return [self.journal.outcomes(cell.key, seeds) for cell in cells]

    def _here_while_brief(self, waiting: Waiting, detailed: range) -> Iterator[Outcome]:
        started = time.monotonic()
        for done, ((key, seed), cell) in enumerate(list(waiting.items()), 1):
            del waiting[key, seed]
            yield self.play_run(cell, seed, seed in detailed, self.limit_seconds)
            spent = time.monotonic() - started
            if spent > _TRIAL_SECONDS and spent / done * len(waiting) > _BRIEF_SECONDS:
                return

    def _in_parallel(self, waiting: Waiting, detailed: range) -> Iterator[Outcome]:
        crashes = 0
        while waiting:
            calls = (
                joblib.delayed(self.play_run)(cell, seed, seed in detailed, self.limit_seconds)
                for (_, seed), cell in waiting.copy().items()
            )
            parallel = joblib.Parallel(self.jobs or -1, return_as="generator_unordered")
            try:
                with closing(parallel(calls)) as results:
                    for outcome in results:
                        del waiting[outcome.cell, outcome.seed]
                        yield outcome
            except BrokenExecutor:
                if (crashes := crashes + 1) == _MAX_CRASHES:
                    raise AgendaSimError(
                        f"a worker process died {crashes} times: a policy or learner may crash "
                        "Python, or memory may be short; try fewer jobs"
                    ) from None


@contextmanager
def start_workers(
    journal: Journal, jobs: int | None, cluster: str | None, limit_seconds: float | None
) -> Iterator[Workers]:
    """The workers of the Dask scheduler at the address `cluster`, or else `jobs` processes."""
    # joblib keeps its processes between calls, until these arguments change.
    setting = os.getpid(), os.getcwd(), tuple(sys.path), edits_seen()
    start = {"initializer": _exit_with_parent, "initargs": setting}
    with ExitStack() as stack:
        if cluster is not None:
            distributed = import_extra("distributed", "cluster", "a cluster")
            try:
                stack.enter_context(distributed.Client(cluster, timeout=_CONNECT_SECONDS))
            except (OSError, ValueError) as error:
                raise AgendaSimError(f"cannot reach a Dask cluster at {cluster}: {error}") from None
            stack.enter_context(joblib.parallel_config("dask"))
            yield Workers(journal, -1, limit_seconds, play_or_abandon if limit_seconds else play)
        elif limit_seconds:
            processes = stack.enter_context(closing(KillableWorkers(env=_ONE_THREAD, **start)))
            stack.enter_context(joblib.parallel_config("threading"))
            yield Workers(journal, jobs or -1, limit_seconds, processes.play)
        else:
            stack.enter_context(warnings.catch_warnings())
            # joblib replaces a worker whose memory has grown, and loses no run.
            warnings.filterwarnings("ignore", "A worker stopped while some jobs")
            stack.enter_context(joblib.parallel_config("loky", inner_max_num_threads=1, **start))
            yield Workers(journal, jobs, None, play)


def _exit_with_parent(parent: int, *_: object) -> None:
    """End this worker when its parent is killed, or it would stay and hold the terminal's pipes."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    if os.name == "posix":  # elsewhere an orphan keeps its parent's number
        threading.Thread(target=watch, daemon=True).start()
