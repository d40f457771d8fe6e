"""What a coach and its environments tell each other."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..tasks.task import Task


@dataclass(slots=True)
class Episode:
    """An environment's report of an episode."""

    task: str
    steps: int = 0
    earned: float = 0.0
    td_error: float = 0.0
    won: bool | None = None
    """None for a part of an episode: then only its steps and TD error count."""
    statistics: dict[str, Any] = field(default_factory=dict)
    """Those of its wrappers, which may be in another process."""


class Assignment(NamedTuple):
    """The coach's answer to a reset."""

    task: Task
    seed: int
    statistics: dict[str, Any]
