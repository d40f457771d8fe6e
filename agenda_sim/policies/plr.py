"""Prioritized level replay, after Jiang et al. (2021)."""

import numpy as np

from agenda_sim.engine.agenda import Agenda
from agenda_sim.policies._teacher import Lesson, Vector, in_proportion, teach

_BETA = 0.1
_RHO = 0.1


def plr(agenda: Agenda) -> None:
    """Try every task, then favour those with the largest TD error, and those left longest."""
    teach(agenda, LevelReplay)


class LevelReplay:
    reason = "untried tasks first, then drawn by rank of TD error and by staleness"

    def __init__(self, tasks: int) -> None:
        self._errors = np.zeros(tasks)
        self._last_times = np.zeros(tasks)

    def chances(self) -> Vector:
        if not self._last_times.all():
            return in_proportion(self._last_times == 0)
        # Equal errors share a rank, so a learner that reports none favours no task.
        ranks = 1.0 + np.searchsorted(np.sort(-self._errors), -self._errors)
        staleness = self._last_times.max() - self._last_times
        return (1 - _RHO) * in_proportion(ranks ** (-1 / _BETA)) + _RHO * in_proportion(staleness)

    def learn(self, lesson: Lesson) -> None:
        self._errors[lesson.task], self._last_times[lesson.task] = lesson.td_error, lesson.time
