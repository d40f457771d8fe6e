"""The bridge between the screen and a run, which plays in a thread of its own."""

import threading
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress

from ..engine.events import Event, Listener
from ..engine.session import Pacer, Session
from ..experiments.runner import Run
from ..learning.learner import Snapshot, Watchable
from .loading import describe
from .story import Story

RunMaker = Callable[[Sequence[Listener], Sequence[Pacer]], Run]
Order = Callable[[Session], object]


class Stopped(BaseException):
    """Unwinds a run that nobody is watching any more."""


class Player:
    """Plays a run as far as it is allowed, and waits. Only its own thread touches the session."""

    def __init__(self, make_run: RunMaker, on_rest: Callable[[], object] = lambda: None) -> None:
        """`on_rest` is called on the run's thread each time that it starts to wait."""
        self.story = Story()
        self.run: Run | None = None
        self.snapshot: Snapshot | None = None
        self.error: str | None = None
        self.limit = 0
        self.resting = False
        self._make_run, self._on_rest = make_run, on_rest
        self._orders: deque[Order] = deque()
        self._overlay: bool | None = None
        """What the screen wants of the next snapshot; None if it wants none."""
        self._stopping = False
        self._after: list[threading.Thread] = []
        self._woken = threading.Event()
        # A daemon, as neither a compiler nor a user's policy can be interrupted.
        self._thread = threading.Thread(target=self._main, name="agenda-sim run", daemon=True)

    @property
    def steps(self) -> int:
        return self.run.session.steps if self.run else 0

    @property
    def over(self) -> bool:
        return bool(self.story.ended or self.error)

    def start(self, after: Sequence["Player"] = ()) -> None:
        """Begin once the stopped players `after` have gone: deep learners share random state."""
        self._after = [player._thread for player in after if player._thread.is_alive()]
        self._thread.start()

    def allow(self, limit: int, overlay: bool | None = None) -> None:
        """Play on to step `limit`. Given `overlay`, take a snapshot there."""
        self.limit, self._overlay = limit, overlay
        self._wake()

    def order(self, order: Order) -> None:
        """Call `order` between two slices of training, or after the last."""
        self._orders.append(order)
        self._wake()

    def look(self, overlay: bool) -> None:
        """Take a snapshot as soon as may be."""
        self.order(lambda session: self._look(session, overlay))

    def stop(self, wait_seconds: float = 0) -> None:
        self._stopping = True
        self._wake()
        if self._thread.is_alive():
            self._thread.join(wait_seconds)

    def _wake(self) -> None:
        self.resting = False
        self._woken.set()

    def _main(self) -> None:
        for thread in self._after:
            thread.join(1)
        with suppress(Stopped):
            try:
                self.run = self._make_run([self._listen], [self._pace])
                self.run.play()
                self._pace(self.run.session, over=True)
            except (Exception, SystemExit) as error:
                self.error = describe(error)
                self._on_rest()

    def _listen(self, event: Event) -> None:
        if self._stopping:
            raise Stopped
        self.story.add(event)

    def _pace(self, session: Session, over: bool = False) -> int:
        while not self._stopping:
            if self._woken.is_set():
                self._woken.clear()
            while self._orders:
                self._orders.popleft()(session)
            if (allowed := self.limit - session.steps) > 0 and not over:
                return allowed
            if self._overlay is not None:
                self._look(session, self._overlay)
            self.resting = not self._woken.is_set()
            self._on_rest()
            self._woken.wait()
        raise Stopped

    def _look(self, session: Session, overlay: bool) -> None:
        if isinstance(session.learner, Watchable):
            self.snapshot = session.learner.snapshot(overlay)
