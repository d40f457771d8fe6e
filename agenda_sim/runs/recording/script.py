"""Recorded events, as the script that a run must follow."""

from collections import deque
from collections.abc import Iterator

from ...engine import events
from ...engine.session import Session
from ...errors import AgendaSimError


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

    def pace(self, session: Session) -> int | None:
        while isinstance(due := self.next, events.Intervened) and due.step <= session.steps:
            session.intervene(due.setting, due.value)
        return max(1, self._interventions[0] - session.steps) if self._interventions else None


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
