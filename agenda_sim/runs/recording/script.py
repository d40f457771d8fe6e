"""Recorded events, as the script that a run must follow."""

from collections import deque
from collections.abc import Iterator
from typing import Any

from ...engine import events
from ...engine.agenda import Agenda
from ...engine.session import Session
from ...errors import AgendaSimError
from ...learning.tally import Stop


class Difference(AgendaSimError):
    """The first event at which a run departs from its recording."""

    def __init__(self, number: int, recorded: events.Event, found: events.Event | None) -> None:
        super().__init__(
            f"event {number} of events.jsonl, at step {recorded.step:,}, differs\n"
            + _contrast(recorded, found)
        )
        self.number = number


class Script:
    """It checks each event as a listener, and repeats the user's interventions as a callback."""

    session: Session
    """That of the run, for `repeat_decisions`."""

    def __init__(self, recorded: Iterator[events.Event], interventions: list[int]) -> None:
        """`interventions` holds the step of each."""
        self._recorded = recorded
        self._interventions = deque(interventions)
        self.done = 0
        self.next = next(recorded, None)

    def check(self, event: events.Event) -> None:
        if self.next is None:
            return
        if event != self.next:
            raise Difference(self.done + 1, self.next, event)
        if isinstance(event, events.Intervened):
            self._interventions.popleft()
        self.done += 1
        self.next = next(self._recorded, None)

    def check_done(self) -> None:
        if self.next is not None:
            raise Difference(self.done + 1, self.next, None)

    def intervene(self, session: Session) -> int | None:
        while isinstance(due := self.next, events.Intervened) and due.step <= session.steps:
            session.intervene(due.setting, due.value)
        return max(1, self._interventions[0] - session.steps) if self._interventions else None

    def repeat_decisions(self, agenda: Agenda) -> None:
        """A policy that makes each recorded call. It returns where the record has no call."""
        while decision := self.next:
            try:
                self._repeat(decision, agenda)
            except AgendaSimError as error:
                if isinstance(error, Difference) or self.next is not decision:
                    raise
                self.check_done()  # no policy could have made that call
            if self.next is decision:
                return

    def _repeat(self, decision: events.Event, agenda: Agenda) -> None:
        match decision:
            case events.Explained():
                agenda.explain(decision.reason, decision.values)
            case events.Added(starts=events.SavedStates() as starts):
                agenda.add_start(
                    starts.states, starts.base, starts.step_cap, decision.task, starts.drop_optimism
                )
            case events.Added() if decision.map is not None:
                agenda.add_task(decision.task, decision.map)
            case events.Added():
                features = self.session.plan.domain.features_of(decision.to_task())
                agenda.add_task(decision.task, **features)
            case events.Moved():
                agenda.move(decision.task)
            case events.Began(explores=True):
                agenda.explore(int(decision.rules.get("steps", 0)))
            case events.Began() if decision.rules.keys() <= set(Stop._fields):
                rules: dict[str, Any] = decision.rules
                agenda.train(**rules, sources=decision.sources, mix=decision.mix)
            case events.Evaluated():
                agenda.evaluate(decision.task, decision.episodes)


def _contrast(recorded: events.Event, found: events.Event | None) -> str:
    if found is not None and type(found) is type(recorded):
        kind = type(found).__name__.lower()
        pairs = {f: (getattr(recorded, f), getattr(found, f)) for f in found.__struct_fields__}
        return "\n".join(
            f"  {kind}.{field}: recorded {old!r:.200}, found {new!r:.200}"
            for field, (old, new) in pairs.items()
            if old != new
        )
    return f"  recorded {recorded!r:.200}\n  found    {found!r:.200}"
