"""The limit on how long a user's policy may compute between two bouts."""

import math
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from ..errors import AgendaSimError

_TICK_SECONDS = 0.1


class ThinkingLimit:
    """A clock of the CPU time of the policy's own thread, so a policy may sleep or wait freely.

    It is read at each call of the agenda. In the main thread, a timer signal reads it too.
    """

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._watching = False
        self._deadline = math.inf

    def check(self, *_: object) -> None:
        if self._deadline < math.inf and time.thread_time() > self._deadline:
            raise AgendaSimError(
                f"the policy computed for {self._seconds:g} s without training; "
                "call agenda.train(), or raise agenda.think_seconds"
            )

    def pause(self) -> None:
        self._deadline = math.inf

    def restart(self) -> None:
        if self._watching:
            self._deadline = time.thread_time() + self._seconds

    @contextmanager
    def watching(self) -> Iterator[None]:
        """A block in which the limit applies."""
        timed = sys.platform != "win32" and threading.current_thread() is threading.main_thread()
        if timed:
            handler = signal.signal(signal.SIGVTALRM, self.check)
            timer = signal.setitimer(signal.ITIMER_VIRTUAL, _TICK_SECONDS, _TICK_SECONDS)
        self._watching = True
        self.restart()
        try:
            yield
        finally:
            self.pause()
            if timed:
                signal.setitimer(signal.ITIMER_VIRTUAL, *timer)
                signal.signal(signal.SIGVTALRM, handler)
