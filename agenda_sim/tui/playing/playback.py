"""The bridge between the screen and a run, which goes on in a thread of its own."""

import threading
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import ExitStack

from ...graph.task_graph import TaskGraph
from ...runs.recording.reader import Recording
from ...tasks.user_code import describe
from .run_view import RunView


class Playback(ABC):
    """A thread that feeds a `RunView` as far as the screen allows, and then waits."""

    def __init__(self, graph: TaskGraph, on_rest: Callable[[], object] = lambda: None) -> None:
        """`on_rest` is called on the thread each time that it starts to wait."""
        self.run_view = RunView(graph)
        self.limit = 0
        """The step to play on to."""
        self.error: str | None = None
        self.over = False
        self.resting = False
        self._on_rest = on_rest
        self._orders: deque[tuple[Callable[[], object], Future[object]]] = deque()
        self._stopping = False
        self._woken = threading.Event()
        # A daemon, as neither a compiler nor a user's policy can be interrupted.
        self._thread = threading.Thread(target=self._main, name="agenda-sim run", daemon=True)

    @property
    @abstractmethod
    def steps(self) -> int:
        """The step that it has come to."""

    @property
    def started(self) -> bool:
        """Whether loading and compiling are over."""
        return self.over or (self.run_view.here is not None and (self.steps > 0 or self.resting))

    def start(self) -> None:
        """Start the thread."""
        self._thread.start()

    def allow(self, limit: int) -> None:
        """Play on to step `limit`."""
        self.limit = limit
        self._wake()

    def order(self, order: Callable[[], object]) -> Future[object]:
        """Call `order` on the run's thread: between two slices of training, or after the last."""
        outcome: Future[object] = Future()
        outcome.set_running_or_notify_cancel()
        self._orders.append((order, outcome))
        self._wake()
        return outcome

    def stop(self) -> None:
        """Tell the thread to end."""
        self._stopping = True
        self._wake()

    def join(self, seconds: float) -> None:
        """Wait for the thread to end, for so long at most."""
        if self._thread.is_alive():
            self._thread.join(seconds)

    @abstractmethod
    def _play(self, resources: ExitStack) -> None:
        """Play to the end. `resources` last until the screen has finished with the run."""

    def _before_rest(self) -> None:  # noqa: B027
        """Do what the screen needs before the thread waits."""

    def _main(self) -> None:
        with ExitStack() as resources:
            try:
                self._play(resources)
            except (Exception, SystemExit) as error:
                self.error = describe(error)
            self.over = True
            self._wait()
        self.resting = True

    def _wait(self) -> int:
        """Carry out orders until some steps are allowed. Return how many, or 0 once stopped."""
        while True:
            if self._woken.is_set():
                self._woken.clear()
            if self._stopping:
                return 0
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


class EventPlayback(Playback):
    """A recording's events. It needs no game and no learner, so it runs nothing that they name."""

    def __init__(self, recording: Recording, on_rest: Callable[[], object]) -> None:
        super().__init__(recording.scenario.graph, on_rest)
        self._recording, self._steps = recording, 0

    @property
    def steps(self) -> int:
        return self._steps

    def _play(self, resources: ExitStack) -> None:
        for event in self._recording.events():
            while self._steps < event.step and not self._stopping:
                self._steps = min(event.step, self._steps + self._wait())
            if self._stopping:
                return
            self.run_view.add(event)
