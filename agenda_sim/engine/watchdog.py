"""Stopping a policy that computes for ever without training."""

import ctypes
import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_TICK_SECONDS = 0.1


class Stalled(BaseException):
    """Raised in the policy, wherever it is. It passes through `except Exception`."""


def raise_in(thread: threading.Thread, error: type[BaseException]) -> None:
    """Raise `error` at the next line that `thread` runs. A signal reaches only the main thread."""
    ident = ctypes.c_ulong(thread.ident or 0)
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ident, ctypes.py_object(error))


class Watchdog:
    """It counts CPU time, so a policy may wait at a breakpoint or for a reply."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._deadline = math.inf

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Stop the clock, and start it afresh unless the work inside fails."""
        before, self._deadline = self._deadline, math.inf
        try:
            yield
            before = time.process_time() + self.seconds
        finally:
            self._deadline = before

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Raise `Stalled` in this thread once its time is up."""
        watched, finished = threading.current_thread(), threading.Event()

        def watch() -> None:
            while not finished.wait(_TICK_SECONDS):
                if time.process_time() > self._deadline:
                    raise_in(watched, Stalled)

        self._deadline = time.process_time() + self.seconds
        threading.Thread(target=watch, name="agenda watchdog", daemon=True).start()
        try:
            yield
        finally:
            self._deadline = math.inf
            finished.set()
