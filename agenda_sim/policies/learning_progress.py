"""Bidirectional learning progress, after Kanitscheider et al. (2021)."""

from collections.abc import Sequence

import numpy as np
from pydantic import Field

from agenda_sim.engine.agenda import Agenda
from agenda_sim.policies._teacher import (
    Choice,
    Lesson,
    TeacherOptions,
    Vector,
    draw,
    highest,
    teach,
)
from agenda_sim.tasks.task import Task

_THETA = 0.1
_CENTRE = 1.2816
"""The sigmoid is centred on the 90% quantile of the normal distribution."""


class Options(TeacherOptions):
    """The keys of `[agenda.options]` that `learning-progress` reads."""

    rate: float = Field(default=0.1, gt=0, le=1)
    """How far each result moves the averages."""
    random_share: float = Field(default=0.5, ge=0, le=1)
    """The share of random tasks. They stand in for the paper's evaluations of every task."""


@Options.declared()
def learning_progress(agenda: Agenda) -> None:
    """Favour the tasks whose fast and slow averages of success differ most."""
    options = Options.of(agenda)
    teach(agenda, Progress(agenda.tasks, agenda.rng, options), options)


class Progress:
    """Choice by the sigmoid of the z-score of progress, among the tasks that show any."""

    def __init__(self, tasks: Sequence[Task], rng: np.random.Generator, options: Options) -> None:
        self._tasks, self._rng, self._options = tasks, rng, options
        self._rows = {task: row for row, task in enumerate(tasks)}
        self._fast, self._slow = [0.0] * len(tasks), [0.0] * len(tasks)
        self._progress = np.zeros(len(tasks))

    def chances(self) -> Vector:
        """The chance of each task."""
        chances, share = np.zeros(len(self._tasks)), self._options.random_share
        if not (moving := self._progress > 0).any():
            return chances + 1 / len(chances)
        progress = self._progress[moving]
        z_scores = (progress - progress.mean()) / (progress.std() or 1.0)
        chances[moving] = 1 / (1 + np.exp(_CENTRE - z_scores))
        return (1 - share) * chances / chances.sum() + share / len(chances)

    def choose(self, count: int) -> Choice:
        tasks = [self._tasks[row] for row in draw(self._rng, self.chances(), count)]
        if not self._progress.any():
            return Choice(tasks, "no success rate has changed yet, so any task")
        reason = "tasks whose recent success differs from their earlier success, and some at random"
        return Choice(tasks, reason, highest(self._tasks, self._progress))

    def learn(self, lesson: Lesson) -> None:
        row, rate = self._rows[lesson.task], self._options.rate
        self._fast[row] += rate * (lesson.success - self._fast[row])
        self._slow[row] += rate * (self._fast[row] - self._slow[row])
        self._progress[row] = abs(_stretch(self._fast[row]) - _stretch(self._slow[row]))


def _stretch(p: float) -> float:
    """The paper's reweighting, which magnifies differences between low success rates."""
    return p * (1 - _THETA) / (p + _THETA * (1 - 2 * p))
