"""Re-simulating a recording's decisions, with no need of the policy that made them."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from ...engine import events
from ...engine.agenda import Agenda
from ...engine.session import Callback
from ...errors import AgendaSimError
from ...learning.tally import Stop
from ..runner import Run
from .checkpoint import knowledge_of
from .folder import CHECKPOINT, damaged
from .reader import Recording
from .script import Difference, Script


class _CaughtUp(BaseException):
    """The recording of an unfinished run has no more events."""


class Replay(Run):
    """A run that does what was recorded. `play` raises `Difference` if the outcome is another."""

    def __init__(
        self,
        recording: Recording,
        listeners: Sequence[events.Listener] = (),
        callbacks: Sequence[Callback] = (),
    ) -> None:
        steps = [e.step for e in recording.events() if isinstance(e, events.Intervened)]
        self._script = script = Script(recording.events(), steps)
        super().__init__(
            recording.scenario,
            self._decide,
            recording.header.seed,
            recording.own_learner,
            [script.check, *listeners, self._stop_at_end],
            [script.pace, *callbacks],
        )
        self.result.policy = recording.header.policy
        self._recording = recording

    def check_files(self) -> None:
        """Once the events have agreed, raise unless the recording's other files fit them."""
        recording, learner = self._recording, self.session.learner
        self.result.seconds = recording.result.seconds
        if recording.checkpoint and recording.final_digest:
            learned, kept = knowledge_of(learner), recording.checkpoint.knowledge
            if any(
                name not in kept or learned[name].tobytes() != kept[name].tobytes()
                for name in learned
            ):
                raise damaged(recording.folder / CHECKPOINT, "it is not what the run learned")

    def _follow(self) -> None:
        with suppress(_CaughtUp):
            if self._script.next:
                super()._follow()
        self._script.check_done()

    def _stop_at_end(self, _: events.Event) -> None:
        if self._script.next is None:
            raise _CaughtUp

    def _decide(self, agenda: Agenda) -> None:
        """Make each recorded call. To return is to end the run, which differs from any other."""
        while decision := self._script.next:
            try:
                _repeat(decision, agenda)
            except AgendaSimError as error:
                if isinstance(error, Difference) or self._script.next is not decision:
                    raise
                self._script.check_done()  # no policy could have made that call
            if self._script.next is decision:
                return


def _repeat(decision: events.Event, agenda: Agenda) -> None:
    match decision:
        case events.Explained():
            agenda.explain(decision.reason, decision.values)
        case events.Moved():
            agenda.move(decision.task)
        case events.Began() if decision.rules.keys() <= set(Stop._fields):
            rules: dict[str, Any] = decision.rules
            agenda.train(**rules, sources=decision.sources)
        case events.Evaluated():
            agenda.evaluate(decision.task, decision.episodes)
