"""Mixes of tasks, for learners that train on one task at a time."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from ..learning.learner import Learner
from ..learning.tally import Tally, TaskFigures
from ..tasks.streams import derive_seed
from ..tasks.task import Task


class EpisodeMixer:
    """A `Mixing` front for any learner. In a mix, it enters a drawn task before each episode."""

    def __init__(self, learner: Learner, seed: int) -> None:
        self.has_mixed = False
        self._learner = learner
        self._rng = np.random.default_rng(derive_seed(seed, "mix"))
        self._tasks: Sequence[Task] = ()
        self._bounds = np.zeros(0)
        self._entered: Task | None = None
        self._in_episode = False
        self._figures: dict[Task, TaskFigures] = defaultdict(TaskFigures)
        self._counted = TaskFigures()
        """The bout's totals when they were last put down to a task."""
        self._tally: Tally | None = None

    def enter(self, task: Task, sources: Sequence[Task] | None) -> None:
        self._tasks, self._entered, self._in_episode = (), task, False
        self._learner.enter(task, sources)

    def enter_mix(self, tasks: Sequence[Task], weights: NDArray[np.float64]) -> None:
        self._tasks, self._bounds, self.has_mixed = tasks, np.cumsum(weights)[:-1], True
        self._tally = None
        self._draw_if_idle()

    def train(self, tally: Tally, steps: int) -> None:
        if not self._tasks:
            return self._learner.train(tally, steps)
        if tally is not self._tally:
            self._tally, self._counted = tally, tally.figures
        self._draw_if_idle()
        episodes = tally.earnings[0]
        with tally.ending_after_one_episode():
            self._learner.train(tally, steps)
        if tally.earnings[0] > episodes:
            self._count()
            self._in_episode = False

    def task_figures(self) -> Mapping[Task, TaskFigures]:
        self._count()
        figures, self._figures, self._tally = self._figures, defaultdict(TaskFigures), None
        return figures

    def _draw_if_idle(self) -> None:
        if not self._in_episode:
            task = self._tasks[int(self._bounds.searchsorted(self._rng.random(), side="right"))]
            if task is not self._entered:
                self._learner.enter(task, None)
            self._entered, self._in_episode = task, True

    def _count(self) -> None:
        if self._tally and self._entered and (now := self._tally.figures) != self._counted:
            self._figures[self._entered] += now - self._counted
            self._counted = now
