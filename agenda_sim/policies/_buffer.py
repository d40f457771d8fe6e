"""A bounded store of levels and their scores, for the teachers that play levels again."""

import numpy as np

from agenda_sim.policies._teacher import Vector
from agenda_sim.tasks.task import Task


class LevelBuffer:
    """At most `size` levels, each with a score and the time at which that was found."""

    def __init__(self, size: int) -> None:
        self.levels: list[Task] = []
        self._rows: dict[Task, int] = {}
        self._scores, self._times = np.zeros(size), np.zeros(size)
        self._time = 0

    def __len__(self) -> int:
        return len(self.levels)

    def __contains__(self, level: Task) -> bool:
        return level in self._rows

    @property
    def scores(self) -> Vector:
        """The score of each of `levels`."""
        return self._scores[: len(self)]

    @property
    def staleness(self) -> Vector:
        """How many scores have come in since that of each of `levels`."""
        return self._time - self._times[: len(self)]

    def score(self, level: Task, score: float) -> Task | None:
        """Keep `level` with this score. If that leaves no room for one level, return that one."""
        self._time += 1
        dropped, row = None, self._rows.get(level, len(self))
        if row == len(self._scores):
            row = int(self._scores.argmin())
            if self._scores[row] > score:
                return level
            dropped, self.levels[row] = self.levels[row], level
            del self._rows[dropped]
        elif row == len(self):
            self.levels.append(level)
        self._rows[level], self._scores[row], self._times[row] = row, score, self._time
        return dropped
