"""All that a coach's run has been told. Telling a new run the same brings it to the same point."""

from array import array
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ..learning.learner import Evaluation
from .messages import Episode

_NUMBERS = 5


@dataclass
class History:
    """The episodes and evaluations of a run, in order, and how it stood after them."""

    names: dict[str, int] = field(default_factory=dict)
    numbers: "array[float]" = field(default_factory=lambda: array("d"))
    """Five for each episode, so that millions take little room."""
    evaluations: list[Evaluation] = field(default_factory=list)
    resets: int = 0
    digest: str = ""
    statistics: dict[str, Any] = field(default_factory=dict)
    _lengths: tuple[int, int] = 0, 0

    def settle(self, digest: str) -> None:
        """Note that the run has taken in all so far, and now has this digest."""
        self.digest, self._lengths = digest, (len(self.numbers), len(self.evaluations))

    def settled(self, statistics: dict[str, Any]) -> "History":
        """A copy as of the last `settle`, with these statistics."""
        numbers, evaluations = self._lengths
        told = dict(self.names), self.numbers[:numbers], self.evaluations[:evaluations]
        return History(*told, self.resets, self.digest, statistics)

    def add(self, episode: Episode) -> None:
        """Note the next episode."""
        task = self.names.setdefault(episode.task, len(self.names))
        won = -1 if episode.won is None else episode.won
        self.numbers.extend((task, episode.steps, episode.earned, episode.td_error, won))

    def episodes(self) -> Iterator[Episode]:
        """Those that were added."""
        names = list(self.names)
        for start in range(0, len(self.numbers), _NUMBERS):
            task, steps, earned, td_error, won = self.numbers[start : start + _NUMBERS]
            yield Episode(
                names[int(task)], int(steps), earned, td_error, None if won < 0 else won > 0
            )
