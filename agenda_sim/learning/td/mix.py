"""A mix of tasks: which one each episode plays, and what was done on each."""

import bisect
import itertools
from collections.abc import Sequence
from operator import add, itemgetter, sub
from typing import Any

from ...tasks.streams import Stream
from ...tasks.task import Task
from ..tally import TALLY, Tally, TaskFigures

FIGURES = list(TaskFigures.__struct_fields__)
"""The figures of a task, which a tally has under the same names."""

Totals = tuple[Any, ...]
_NOTHING: Totals = (0,) * len(FIGURES)
_pick_figures = itemgetter(*map(list(TALLY.names or ()).index, FIGURES))
_MULTIPLIER, _INCREMENT = 6364136223846793005, 1442695040888963407  # Knuth's generator


class Mix:
    """The tasks to draw from, which are none outside a mix, and the figures of those played."""

    def __init__(self, rng: Stream) -> None:
        self.rng = rng
        self.tasks: Sequence[Task] = ()
        self.weights: Sequence[float] = ()
        self.figures: dict[Task, Totals] = {}
        self.seen = self.credited = _NOTHING
        """The tally's totals when it was last read, and when a task was last credited with them.

        Credit is given only as an episode or a bout ends, so that sums do not depend on slicing.
        """
        self._bounds: list[float] = []

    def set(self, tasks: Sequence[Task], weights: Sequence[float]) -> None:
        """Draw from `tasks` from now on."""
        self.tasks, self.weights = tuple(tasks), tuple(weights)
        self._bounds = list(itertools.accumulate(self.weights))

    def draw(self) -> Task:
        """The task of a new episode."""
        self.rng[0] = bits = (int(self.rng[0]) * _MULTIPLIER + _INCREMENT) % 2**64
        point = (bits >> 32) / 2**32 * self._bounds[-1]
        return self.tasks[bisect.bisect(self._bounds, point, hi=len(self.tasks) - 1)]

    def follow(self, tally: Tally, task: Task) -> None:
        """Count from where `tally` stands, if it is not the one last read, on `task`."""
        if (totals := _totals(tally)) != self.seen:
            self.credit(task)
            self.seen = self.credited = totals

    def read(self, tally: Tally) -> None:
        """Note what has been added to `tally`."""
        self.seen = _totals(tally)

    def credit(self, task: Task) -> None:
        """Give `task` all that has been read since the last credit."""
        if self.seen != self.credited:
            gained = map(sub, self.seen, self.credited)
            self.figures[task] = tuple(map(add, self.figures.get(task, _NOTHING), gained))
            self.credited = self.seen

    def take_figures(self) -> dict[Task, TaskFigures]:
        """The figures of each task, which then start again from nothing."""
        figures, self.figures = self.figures, {}
        return {
            task: TaskFigures(int(steps), int(episodes), int(successes), earned, td_error)
            for task, (steps, episodes, successes, earned, td_error) in figures.items()
        }


def _totals(tally: Tally) -> Totals:
    return _pick_figures(tally.record.item())
