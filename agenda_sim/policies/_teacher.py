"""What the teachers share: each turns the scores so far into a chance for every task."""

import math
from collections.abc import Callable
from itertools import count
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from agenda_sim.engine.agenda import Agenda
from agenda_sim.policies._scoring import scored_bout

Vector = NDArray[np.float64]

_TARGET_WAIT_BOUTS = 10
_OPTIONS_SHOWN = 3


class Lesson(NamedTuple):
    """One bout, as a teacher sees it."""

    task: int
    """An index into `agenda.tasks`."""
    time: int
    """The bout's number, from 1."""
    score: float
    """From 0 to 1."""
    td_error: float


class Teacher(Protocol):
    reason: str

    def chances(self) -> Vector:
        """The chance of choosing each task next."""

    def learn(self, lesson: Lesson) -> None: ...


def teach(agenda: Agenda, new_teacher: Callable[[int], Teacher]) -> None:
    """Follow the teacher that `new_teacher` makes for so many tasks.

    A score is a success rate. Until an episode has been won, that says nothing, so a twin of the
    teacher chooses, whose scores are mean returns scaled to the range seen.
    """
    by_success, by_return = new_teacher(len(agenda.tasks)), new_teacher(len(agenda.tasks))
    lowest, highest, won, last_on_target = math.inf, -math.inf, False, 0
    has_threshold = agenda.settings.threshold is not None or agenda.settings.success_rate
    for time in count(1):
        if has_threshold and time - last_on_target > _TARGET_WAIT_BOUTS:
            agenda.explain("the target's turn: only there can the threshold be reached")
            index = len(agenda.pool)
        else:
            index = _draw(agenda, by_success if won else by_return)
        if agenda.tasks[index] is agenda.target:
            last_on_target = time
        agenda.move(agenda.tasks[index])
        bout, earned = scored_bout(agenda)

        lowest, highest, won = min(lowest, earned), max(highest, earned), won or bout.successes > 0
        scaled = (earned - lowest) / (highest - lowest) if highest > lowest else 0.0
        by_success.learn(Lesson(index, time, bout.success_rate, bout.td_error))
        by_return.learn(Lesson(index, time, scaled, bout.td_error))


def in_proportion(weights: NDArray[np.float64 | np.bool_]) -> Vector:
    """`weights` as chances; equal ones if all are 0."""
    return weights / weights.sum() if weights.any() else np.full(len(weights), 1 / len(weights))


def _draw(agenda: Agenda, teacher: Teacher) -> int:
    chances = teacher.chances()
    likeliest = (-chances).argsort(kind="stable")[:_OPTIONS_SHOWN].tolist()
    agenda.explain(teacher.reason, {agenda.tasks[i].name: chances[i] for i in likeliest})
    return int(agenda.rng.choice(len(chances), p=chances))
