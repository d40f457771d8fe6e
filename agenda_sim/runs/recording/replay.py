"""Simulating a recording's decisions again, with no need of the policy that made them."""

from collections.abc import Sequence

from ...engine import events
from ...engine.session import Callback
from ..result import Result
from ..runner import Run
from .checkpoint import knowledge_of
from .folder import CHECKPOINT, damaged
from .reader import Recording
from .script import Script


class Replay:
    """A run that does what was recorded. `play` raises `Difference` if the outcome is another."""

    def __init__(
        self,
        recording: Recording,
        listeners: Sequence[events.Listener] = (),
        callbacks: Sequence[Callback] = (),
        history: bool = True,
    ) -> None:
        steps = [e.step for e in recording.events() if isinstance(e, events.Intervened)]
        self._recording = recording
        self._script = script = Script(recording.events(), steps)
        self.run = Run(
            recording.scenario,
            script.repeat_decisions,
            recording.header.seed,
            recording.own_learner,
            [script.check, *listeners, self._stop_at_end],
            [script.intervene, *callbacks],
            history,
        )
        self.result = self.run.result
        self.result.policy = recording.header.policy
        script.session = self.run.session

    def play(self) -> Result:
        if self._script.next:
            self.run.play()
        self._script.check_done()
        return self.result

    def check_files(self) -> None:
        """Once the events have agreed, raise unless the recording's other files fit them."""
        recording = self._recording
        self.result.seconds = recording.result.seconds
        if recording.checkpoint and recording.final_digest:
            learned, kept = knowledge_of(self.run.session.learner), recording.checkpoint.knowledge
            shared = learned.keys() & kept.keys()
            if (learned and not shared) or any(
                learned[name].tobytes() != kept[name].tobytes() for name in shared
            ):
                raise damaged(recording.folder / CHECKPOINT, "it is not what the run learned")

    def _stop_at_end(self, _: events.Event) -> None:
        if self._script.next is None:
            self.run.stop()
