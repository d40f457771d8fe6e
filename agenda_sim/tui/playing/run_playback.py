"""A run as it is simulated for the screen: a live one, or the replay of a recording."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import ExitStack

from ...engine.events import Listener
from ...engine.session import Callback, Session
from ...errors import AgendaSimError
from ...graph.task_graph import TaskGraph
from ...learning.learner import Watchable
from ...runs.recording.recorder import Recorder
from ...runs.runner import Run
from ...tasks.user_code import describe
from .demonstration import Demonstration
from .playback import Playback
from .sight import Sight
from .turns import Turn

RunMaker = Callable[[Sequence[Listener], Sequence[Callback]], Run]


class RunPlayback(Playback):
    """A run on its own thread. No other touches the session, so watching cannot change it."""

    def __init__(
        self,
        graph: TaskGraph,
        make_run: RunMaker,
        on_rest: Callable[[], object] = lambda: None,
        record: bool = False,
        turn: Turn | None = None,
    ) -> None:
        super().__init__(graph, on_rest)
        self.run: Run | None = None
        self.recorder: Recorder | str = "the run has not started, so there is nothing to save"
        """Or why there is none."""
        self.overlay: bool | None = None
        """Whether a snapshot should hold an overlay; None if nobody looks at the episode."""
        self.demonstration: Demonstration | None = None
        """What to show in place of the training episode."""
        self.sight = Sight(note="Compiling…")
        self.wins = 0
        """The training episodes won by the time of the last look."""
        self._make_run, self._record = make_run, record
        turn = turn or Turn()
        self._turn, self._turn_to_look = turn.another(), turn.another()
        self._looking: Future[object] | None = None

    @property
    def steps(self) -> int:
        return self.run.session.steps if self.run else 0

    def look(self) -> None:
        """Bring `sight` up to date as soon as may be. A demonstration takes its next step."""
        if self._looking is None or self._looking.done():
            self._looking = self.order(self._look)

    def stop(self) -> None:
        if self.run:
            self.run.stop()
        super().stop()

    def _play(self, resources: ExitStack) -> None:
        with self._turn:
            self.run = self._make_run([self.run_view.add], [self._pace])
        if self._stopping:
            return
        if self._record:
            try:
                self.recorder = resources.enter_context(Recorder.start(self.run))
            except AgendaSimError as error:  # the run can still be watched
                self.recorder = str(error)
        with self._turn:
            self.run.play()

    def _pace(self, session: Session) -> int | None:
        with self._turn.given_up():
            return None if session.ending else self._wait() or 1

    def _before_rest(self) -> None:
        if self.overlay is not None and self.demonstration is None:
            self._look()

    def _look(self) -> None:
        if self.run is None:
            self.sight = Sight(note=self.error or "")
            return
        session, demonstration = self.run.session, self.demonstration
        running = session.waiting_bout
        self.wins = self.run_view.successes + (running.figures.successes if running else 0)
        try:
            with self._turn_to_look:
                if demonstration:
                    with session.plan.domain.evaluating():
                        self.sight = demonstration.advance(session.learner, session.plan.domain)
                else:
                    self.sight = self._training(session)
        except Exception as error:  # a fault in drawing must not end the run
            self.sight = Sight(note=describe(error))

    def _training(self, session: Session) -> Sight:
        player, here = session.player, self.run_view.here or ""
        snapshot = player.snapshot(bool(self.overlay)) if isinstance(player, Watchable) else None
        if snapshot is None:
            return Sight(here, note="This learner shows no picture of its episodes.")
        return Sight(snapshot.task or here, snapshot)
