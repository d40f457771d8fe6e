"""Teacher-student curriculum learning: the window algorithm of Matiisen et al. (2017)."""

from collections import deque
from statistics import linear_regression

import numpy as np

from agenda_sim.engine.agenda import Agenda
from agenda_sim.policies._teacher import Lesson, Vector, in_proportion, teach

_WINDOW = 10
_EPSILON = 0.1


def tscl(agenda: Agenda) -> None:
    """Train where the score is rising or falling fastest."""
    teach(agenda, Window)


class Window:
    reason = "ε-greedy on how fast each task's score changes"

    def __init__(self, tasks: int) -> None:
        self._windows = [deque[Lesson](maxlen=_WINDOW) for _ in range(tasks)]
        self._slopes = np.ones(tasks)

    def chances(self) -> Vector:
        steepest = np.abs(self._slopes) == np.abs(self._slopes).max()
        return (1 - _EPSILON) * in_proportion(steepest) + _EPSILON / len(steepest)

    def learn(self, lesson: Lesson) -> None:
        window = self._windows[lesson.task]
        window.append(lesson)
        if len(window) >= 2:
            times, scores = [each.time for each in window], [each.score for each in window]
            self._slopes[lesson.task] = linear_regression(times, scores).slope
