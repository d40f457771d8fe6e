"""The bridge between the screen and a run, which goes on in a thread of its own."""

import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, suppress

from ...engine.events import Event
from ...graph.task_graph import TaskGraph
from ...tasks.user_code import describe
from .run_view import RunView

_HANDOVER_SECONDS = 5.0


class Stopped(BaseException):
    """Unwinds a run that nobody is watching any more."""


class Playback:
    """Feeds a `story` as far as it is allowed, and waits. A subclass says from where."""

    def __init__(self, graph: TaskGraph, on_rest: Callable[[], object] = lambda: None) -> None:
        """`on_rest` is called on the run's thread each time that it starts to wait."""
        self.run_view = RunView(graph)
        self.limit = 0
        """The step to play on to."""
        self.error: str | None = None
        self.over = False
        self.resting = False
        self._on_rest = on_rest
        self._orders: deque[tuple[Callable[[], object], Future[object]]] = deque()
        self._stopping = False
        self._after: list[threading.Thread] = []
        self._woken = threading.Event()
        # A daemon, as neither a compiler nor a user's policy can be interrupted.
        self._thread = threading.Thread(target=self._main, name="agenda-sim run", daemon=True)

    @property
    def steps(self) -> int:
        raise NotImplementedError

    def start(self, after: Sequence["Playback"] = ()) -> None:
        """Begin once those `after` have stopped and gone: deep learners share random state."""
        for other in after:
            other.stop()
        self._after = [other._thread for other in after if other._thread.is_alive()]
        self._thread.start()

    def allow(self, limit: int) -> None:
        self.limit = limit
        self._wake()

    def order(self, order: Callable[[], object]) -> Future[object]:
        """Call `order` on the run's thread: between two slices of training, or after the last."""
        outcome: Future[object] = Future()
        outcome.set_running_or_notify_cancel()
        self._orders.append((order, outcome))
        self._wake()
        return outcome

    def stop(self, wait_seconds: float = 0) -> None:
        self._stopping = True
        self._wake()
        if self._thread.is_alive():
            self._thread.join(wait_seconds)

    def _play(self, resources: ExitStack) -> None:
        """Play to the end. `resources` last until the screen has finished with the run."""
        raise NotImplementedError

    def _before_rest(self) -> None:
        pass

    def _main(self) -> None:
        for thread in self._after:
            thread.join(_HANDOVER_SECONDS)
        with suppress(Stopped), ExitStack() as resources:
            try:
                self._play(resources)
            except (Exception, SystemExit) as error:
                self.error = describe(error)
            self.over = True
            self._wait()

    def _hear(self, event: Event) -> None:
        if self._stopping:
            raise Stopped
        self.run_view.add(event)

    def _wait(self) -> int:
        """Carry out orders until some steps are allowed, and return how many."""
        while True:
            if self._woken.is_set():
                self._woken.clear()
            if self._stopping:
                raise Stopped
            while self._orders:
                order, outcome = self._orders.popleft()
                try:
                    outcome.set_result(order())
                except Exception as error:
                    outcome.set_exception(error)
            if (allowed := self.limit - self.steps) > 0 and not self.over:
                self.resting = False
                return allowed
            self._before_rest()
            self.resting = not self._woken.is_set()
            self._on_rest()
            self._woken.wait()

    def _wake(self) -> None:
        self.resting = False
        self._woken.set()
