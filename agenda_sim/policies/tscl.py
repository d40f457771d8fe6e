"""Teacher-student curriculum learning: the sampling algorithm of Matiisen et al. (2017)."""

from collections.abc import Sequence

import numpy as np
from pydantic import Field

from agenda_sim.engine.agenda import Agenda
from agenda_sim.policies._teacher import Choice, Lesson, TeacherOptions, highest, teach
from agenda_sim.tasks.task import Task


class Options(TeacherOptions):
    """The keys of `[agenda.options]` that `tscl` reads."""

    window: int = Field(default=10, ge=1, le=1_000)
    """How many of a task's last changes of return it remembers."""
    random_share: float = Field(default=0.3, ge=0, le=1)
    """The paper's ε."""


@Options.declared()
def tscl(agenda: Agenda) -> None:
    """Train where the return is rising or falling fastest."""
    options = Options.of(agenda)
    teach(agenda, ChangeSampling(agenda.tasks, agenda.rng, options), options)


class ChangeSampling:
    """Each draw samples one recent change of return from every task, and takes the largest."""

    def __init__(self, tasks: Sequence[Task], rng: np.random.Generator, options: Options) -> None:
        self._tasks, self._rng, self._options = tasks, rng, options
        self._rows = {task: row for row, task in enumerate(tasks)}
        self._changes = np.zeros((len(tasks), options.window))
        self._counts, self._returns = np.zeros(len(tasks), int), np.zeros(len(tasks))

    def choose(self, count: int) -> Choice:
        rng, size = self._rng, len(self._tasks)
        if len(untried := np.flatnonzero(self._counts == 0)):
            tasks = [self._tasks[row] for row in rng.choice(untried, count)]
            return Choice(tasks, f"one of the {len(untried):,} tasks that are not tried yet")
        randoms = int(rng.binomial(count, self._options.random_share))
        kept = np.minimum(self._counts, self._options.window)
        picks = (rng.random((count - randoms, size)) * kept).astype(int)
        sampled = self._changes[np.arange(size), picks]
        largest = sampled == sampled.max(axis=1, keepdims=True)
        rows = (largest * rng.random(sampled.shape)).argmax(axis=1)  # ties are broken at random
        tasks = [self._tasks[row] for row in (*rows, *rng.integers(size, size=randoms))]
        reason = f"{len(rows)} tasks whose return has lately changed most; {randoms} at random"
        return Choice(tasks, reason, highest(self._tasks, self._changes.sum(axis=1) / kept))

    def learn(self, lesson: Lesson) -> None:
        row = self._rows[lesson.task]
        change = abs(lesson.mean_return - self._returns[row])
        self._changes[row, self._counts[row] % self._options.window] = change
        self._counts[row] += 1
        self._returns[row] = lesson.mean_return
