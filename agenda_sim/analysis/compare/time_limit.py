"""Ending a run that is past its time limit, and stuck in code that never lets it stop."""

import threading
from concurrent.futures import Future
from typing import Any

from joblib.externals.loky import ProcessPoolExecutor

from .cell import Cell, play, prepare
from .outcome import Outcome

_GRACE_SECONDS = 0.7
"""How long a run that was told to stop may take to do so."""


class KillableWorkers:
    """A worker process for each thread that calls `play`, so that one can be ended alone."""

    def __init__(self, **options: Any) -> None:
        """`options` are those of each process's executor."""
        self._options = options
        self._executors: dict[int, ProcessPoolExecutor] = {}
        self._lock = threading.Lock()
        self._closed = False

    def play(self, cell: Cell, seed: int, detailed: bool, limit_seconds: float) -> Outcome:
        """Play a run in this thread's process, and end the process if the run does not stop."""
        try:
            overrun = self._submit(prepare, cell, seed, limit_seconds).result()
            played = self._submit(play, cell, seed, detailed, limit_seconds)
            return played.result(limit_seconds + _GRACE_SECONDS)
        except BaseException as error:
            self._kill(threading.get_ident())
            if isinstance(error, TimeoutError):
                return overrun
            raise

    def close(self) -> None:
        """End every process, whatever it is doing."""
        with self._lock:
            self._closed = True
        for thread in list(self._executors):
            self._kill(thread)

    def _submit(self, *call: Any) -> Future[Outcome]:
        with self._lock:
            if self._closed:
                raise RuntimeError("the comparison has ended")
            if (thread := threading.get_ident()) not in self._executors:
                self._executors[thread] = ProcessPoolExecutor(1, **self._options)
            return self._executors[thread].submit(*call)

    def _kill(self, thread: int) -> None:
        if executor := self._executors.pop(thread, None):
            executor.shutdown(kill_workers=True)


def play_or_abandon(cell: Cell, seed: int, detailed: bool, limit_seconds: float) -> Outcome:
    """Play a run on a thread, and leave that behind if it is stuck. Dask's workers are not ours."""
    overrun = prepare(cell, seed, limit_seconds)
    played: Future[Outcome] = Future()

    def work() -> None:
        played.set_result(play(cell, seed, detailed, limit_seconds))

    threading.Thread(target=work, daemon=True).start()
    try:
        return played.result(limit_seconds + _GRACE_SECONDS)
    except TimeoutError:
        return overrun
