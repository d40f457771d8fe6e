"""Advice: copies of what a learner knew on leaving each task, for other tasks to start from."""

import math
from collections.abc import Sequence
from typing import Generic, Protocol, Self, TypeVar

from ..errors import AgendaSimError
from ..tasks.task import Task
from .settings import LearnerSettings

AUTO_BYTES = 128 * 2**20
"""With `advice = "auto"`, no copy is made that would take them all past this size."""


class Copyable(Protocol):
    """What some learner knows."""

    @property
    def bytes(self) -> int: ...

    def copy(self) -> Self: ...


Knowledge = TypeVar("Knowledge", bound=Copyable)


class Advisers(Generic[Knowledge]):
    """The tasks that can give advice, each with its copy."""

    def __init__(self, settings: LearnerSettings) -> None:
        self.copies: dict[Task, Knowledge] = {}
        self._room = {"auto": AUTO_BYTES, "always": math.inf, "never": -1}[settings.advice]

    def keep(self, task: Task, knowledge: Knowledge) -> None:
        """Replace the copy for `task`. If there is no room for the new one, it has none."""
        if (old := self.copies.get(task)) is not None:
            self._room += old.bytes
        if knowledge.bytes <= self._room:
            self.copies[task] = knowledge.copy()
            self._room -= knowledge.bytes
        else:
            self.copies.pop(task, None)

    def of(self, sources: Sequence[Task]) -> list[Knowledge]:
        """The copy for each of `sources`."""
        return [self._copy(source) for source in sources]

    def _copy(self, source: Task) -> Knowledge:
        if source not in self.copies:
            raise AgendaSimError(
                f"no copy was kept of what was learned on {source.name!r}, so it can give no "
                'advice; set this to "always", and train on that task alone, not in a mix',
                ("learner", "advice"),
            )
        return self.copies[source]
