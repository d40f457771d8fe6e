"""Stages: a reward for the walker that leads it through tasks in a planned order."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from agenda_sim.engine.agenda import Agenda
from agenda_sim.tasks.task import Task

_LATER_STAGES_PAY = 0.5
"""The next stage pays 1, and those after it at most this much."""


class Stage(NamedTuple):
    """One thing to do on one task."""

    task: Task
    reason: str
    play: Callable[[], object]
    """It is called once the walk stands on `task`. It returns False to give up the round."""


Rounds = Iterator[Sequence[Stage]]
"""A plan without end. Each round is asked for once the last is over, so it can use the results."""


class Stages:
    """The walker's reward. Where the next stage is too costly to reach, it skips to a later one,
    or to the target, which pays 0."""

    scale = 1.0

    def __init__(self, agenda: Agenda, rounds: Rounds) -> None:
        self._agenda = agenda
        self._rounds = rounds
        self._ahead: Sequence[Stage] = ()

    @property
    def estimates(self) -> NDArray[np.float64]:
        while not self._ahead:
            self._ahead = next(self._rounds)
        pays = {self._agenda.target: 0.0}
        for number, stage in reversed(list(enumerate(self._ahead))):
            pays[stage.task] = _LATER_STAGES_PAY * (1 - number / len(self._ahead)) if number else 1
        return np.array([pays.get(task, -np.inf) for task in self._agenda.tasks])

    def epsilon(self) -> float:
        return 0.0

    def why(self, task: Task) -> str:
        """The reason for going to `task`."""
        skipped = self._place_of(task)
        if skipped == len(self._ahead):
            return "the sources cost more to reach than they pay, so train on the target"
        reason = self._ahead[skipped].reason
        return f"{reason}; {skipped} before it cost too much to reach" if skipped else reason

    def train(self, task: Task, exploring: bool) -> None:
        if exploring:
            self._agenda.train(episodes=1)
            return
        ahead, self._ahead = self._ahead[self._place_of(task) :], ()
        if not ahead:
            self._agenda.train(steps=self._agenda.settings.bout_steps)
        elif ahead[0].play() is not False:
            self._ahead = ahead[1:]

    def _place_of(self, task: Task) -> int:
        tasks = [stage.task for stage in self._ahead]
        return tasks.index(task) if task in tasks else len(tasks)
