"""Sampling for learnability, after Rutherford et al. (2024)."""

import numpy as np

from agenda_sim.engine.agenda import Agenda
from agenda_sim.policies._teacher import Lesson, Vector, in_proportion, teach


def learnability(agenda: Agenda) -> None:
    """Try every task, then favour those that are won about half of the time."""
    teach(agenda, Learnability)


class Learnability:
    reason = "untried tasks first, then drawn by s(1 − s)"

    def __init__(self, tasks: int) -> None:
        self._scores = np.full(tasks, np.nan)

    def chances(self) -> Vector:
        untried = np.isnan(self._scores)
        return in_proportion(untried if untried.any() else self._scores * (1 - self._scores))

    def learn(self, lesson: Lesson) -> None:
        self._scores[lesson.task] = lesson.score
