"""Bidirectional learning progress, after Kanitscheider et al. (2021)."""

import numpy as np

from agenda_sim.engine.agenda import Agenda
from agenda_sim.policies._teacher import Lesson, Vector, in_proportion, teach

_RATE = 0.1
_THETA = 0.1


def learning_progress(agenda: Agenda) -> None:
    """Favour the tasks whose fast and slow averages of the score differ most."""
    teach(agenda, Progress)


class Progress:
    reason = "drawn by learning progress"

    def __init__(self, tasks: int) -> None:
        self._fast, self._slow = np.zeros(tasks), np.zeros(tasks)
        self._tried = np.zeros(tasks, bool)

    def chances(self) -> Vector:
        progress = np.abs(_stretch(self._fast) - _stretch(self._slow))
        z_scores = (progress - progress.mean()) / (progress.std() or 1.0)
        return in_proportion(1 / (1 + np.exp(-z_scores)))

    def learn(self, lesson: Lesson) -> None:
        task = lesson.task
        rate = _RATE if self._tried[task] else 1.0  # both averages start at the first score
        self._fast[task] += rate * (lesson.score - self._fast[task])
        self._slow[task] += rate * (self._fast[task] - self._slow[task])
        self._tried[task] = True


def _stretch(p: Vector) -> Vector:
    """Magnify differences between low scores."""
    return p * (1 - _THETA) / (p + _THETA * (1 - 2 * p))
