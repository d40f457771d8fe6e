"""Simulating a recording's decisions again, with no need of the policy that made them."""

from collections.abc import Sequence
from copy import deepcopy

import numpy as np

from ...engine import events
from ...engine.session import Callback, Session
from ...learning.learner import Arrays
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
        self._learned: Arrays | None = None
        self._script = script = Script(recording.events(), steps)
        self.run = Run(
            recording.scenario,
            script.repeat_decisions,
            recording.header.seed,
            recording.own_learner,
            [script.check, *listeners, self._stop_at_end],
            [script.intervene, self._look_at_checkpoint, *callbacks],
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
            learned = self._learned or knowledge_of(self.run.session.learner)
            kept = recording.checkpoint.knowledge
            # Format 1 kept fewer arrays.
            names = kept if recording.header.format == 1 else learned.keys() | kept.keys()
            if not all(np.array_equal(learned.get(name, ()), kept.get(name, 0)) for name in names):
                raise damaged(recording.folder / CHECKPOINT, "it is not what the run learned")

    def _look_at_checkpoint(self, session: Session) -> None:
        """A run that spent its budget keeps the checkpoint from before its last bout ended."""
        mark = self._recording.checkpoint and self._recording.checkpoint.mark
        if mark and (mark.steps, mark.events) == (session.steps, self.result.event_count):
            self._learned = deepcopy(knowledge_of(session.learner))

    def _stop_at_end(self, _: events.Event) -> None:
        if self._script.next is None:
            self.run.stop()
