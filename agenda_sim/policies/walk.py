"""Agenda generation: the walker makes its own way to the target."""

import numpy as np

from agenda_sim.engine.agenda import Agenda
from agenda_sim.engine.needs import needs
from agenda_sim.policies._targets import train_on_targets
from agenda_sim.policies._walker import walker
from agenda_sim.tasks.task import Task

_EPSILON = 0.01


@needs(
    {"agenda.epsilon": _EPSILON},
    reads=["agenda.bout_steps", "agenda.epsilon", "agenda.reach", "curriculum", "sources"],
)
def walk(agenda: Agenda) -> None:
    """Walk the graph ε-greedily from small tasks to the target, leaving each once it is learned."""
    walker(agenda, _Smallness(agenda))


class _Smallness:
    """A task pays the largest target's size over its own, until it is a learned source."""

    def __init__(self, agenda: Agenda) -> None:
        self._agenda = agenda
        self._index = {task: i for i, task in enumerate(agenda.tasks)}
        largest = max(target.states for target in agenda.targets)
        self.estimates = np.array([largest / task.states for task in agenda.tasks])
        self.estimates[len(agenda.pool) :] = 1.0
        self.scale = float(self.estimates.max())

    def epsilon(self) -> float:
        return _EPSILON

    def train(self, task: Task, exploring: bool) -> None:
        agenda = self._agenda
        if exploring:
            agenda.train(episodes=1)
        elif task in agenda.targets:
            train_on_targets(agenda, steps=agenda.settings.bout_steps)
        else:
            agenda.train(**agenda.source_rule)
            self.estimates[self._index[task]] = -np.inf
            self.scale = float(self.estimates.max())
