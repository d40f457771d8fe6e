"""The two things that the screen can play: a run as it is simulated, and a recording's events."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack

from ...engine.events import Listener
from ...engine.session import Callback, Session
from ...errors import AgendaSimError
from ...graph.task_graph import TaskGraph
from ...learning.learner import Snapshot, Watchable
from ...learning.td.learner import TDLearner
from ...runs.recording.reader import Recording
from ...runs.recording.recorder import Recorder
from ...runs.runner import Run
from ...tasks.user_code import describe
from .playback import Playback

RunMaker = Callable[[Sequence[Listener], Sequence[Callback]], Run]


class Player(Playback):
    """Only its own thread touches the session, so watching cannot change the run."""

    def __init__(
        self,
        graph: TaskGraph,
        make_run: RunMaker,
        on_rest: Callable[[], object] = lambda: None,
        record: bool = False,
    ) -> None:
        super().__init__(graph, on_rest)
        self.run: Run | None = None
        self.recorder: Recorder | str = "the run has not started, so there is nothing to save"
        """Or why there is none."""
        self.overlay: bool | None = None
        """What a snapshot should hold; None if nobody looks at the episode."""
        self.sight: Snapshot | str = ""
        """The last snapshot, or why there is none."""
        self._make_run, self._record = make_run, record

    @property
    def steps(self) -> int:
        return self.run.session.steps if self.run else 0

    @property
    def self_contained(self) -> bool:
        """Whether a second run beside this one would touch no user's code and no shared state."""
        return (
            self.run is not None
            and type(self.run.session.learner) is TDLearner
            and not self.run.own_learner
            and self.run.result.scenario.domain.self_contained
        )

    def look(self) -> None:
        """Take a snapshot as soon as may be."""
        self.order(self._before_rest)

    def _play(self, resources: ExitStack) -> None:
        self.run = self._make_run([self._hear], [self._pace])
        if self._record:
            try:
                self.recorder = resources.enter_context(Recorder.start(self.run))
            except AgendaSimError as error:  # the run can still be watched
                self.recorder = str(error)
        self.run.play()

    def _pace(self, session: Session) -> int | None:
        return None if session.ending else self._wait()

    def _before_rest(self) -> None:
        if self.run is None or self.overlay is None:
            return
        learner = self.run.session.learner
        try:
            snapshot = learner.snapshot(self.overlay) if isinstance(learner, Watchable) else None
            self.sight = snapshot or "This learner shows no picture of its episodes."
        except Exception as error:  # a fault in drawing must not end the run
            self.sight = describe(error)


class Reel(Playback):
    """It needs no game and no learner, so it is quick, and runs nothing that a recording names."""

    def __init__(self, recording: Recording, on_rest: Callable[[], object]) -> None:
        super().__init__(recording.scenario.graph, on_rest)
        self._recording, self._steps = recording, 0

    @property
    def steps(self) -> int:
        return self._steps

    def _play(self, resources: ExitStack) -> None:
        for event in self._recording.events():
            while self._steps < event.step:
                self._steps = min(event.step, self._steps + self._wait())
            self._hear(event)
