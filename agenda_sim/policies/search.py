"""Search: the walker seeks the task that pays best."""

import numpy as np

from agenda_sim.engine.agenda import Agenda
from agenda_sim.engine.events import Bout
from agenda_sim.engine.needs import needs
from agenda_sim.policies._walker import walker
from agenda_sim.tasks.task import Task

_RATE = 0.3
_FINAL_EPSILON = 0.05
_EXPLORING_SHARE = 0.75
"""The share of the budget over which ε falls from 1."""


@needs(reads=["agenda.bout_steps", "agenda.epsilon", "agenda.reach", "curriculum"])
def search(agenda: Agenda) -> None:
    """Walk the graph ε-greedily for the task with the highest mean return."""
    walker(agenda, _MeanReturn(agenda))


class _MeanReturn:
    """A task pays a running average of its mean returns."""

    def __init__(self, agenda: Agenda) -> None:
        self._agenda = agenda
        self._index = {task: i for i, task in enumerate(agenda.tasks)}
        self._lowest, self._highest = np.inf, -np.inf
        self.estimates = np.full(len(agenda.tasks), np.inf)
        self.scale = 0.0

    def epsilon(self) -> float:
        progress = self._agenda.steps / (_EXPLORING_SHARE * self._agenda.settings.budget_steps)
        return max(_FINAL_EPSILON, 1 - (1 - _FINAL_EPSILON) * progress)

    def train(self, task: Task, exploring: bool) -> None:
        _, earned = _scored_bout(self._agenda)
        self._lowest, self._highest = min(self._lowest, earned), max(self._highest, earned)
        self.scale = self._highest - self._lowest
        old = self.estimates[i := self._index[task]]
        self.estimates[i] = earned if old == np.inf else old + _RATE * (earned - old)


def _scored_bout(agenda: Agenda) -> tuple[Bout, float]:
    """Train here for `bout_steps`, or on to the end of an episode, and give the mean return too."""
    bout = agenda.train(steps=agenda.settings.bout_steps)
    while bout.mean_return is None:  # the bout was shorter than an episode
        bout = agenda.train(episodes=1)
    return bout, bout.mean_return
