"""The recommended policy: the walker, on sources cut from the target."""

import numpy as np

from ..engine.agenda import Agenda
from ..tasks.task import Task
from ._walker import walker


def auto(agenda: Agenda) -> None:
    """Work outwards through sources cut from the target, with the domain's best settings."""
    walker(agenda, _Stages(agenda))


class _Stages:
    """The easiest source not learned yet pays most. Once one is beyond reach, none pays."""

    scale = 0.0

    def __init__(self, agenda: Agenda) -> None:
        self._agenda = agenda
        self._index = {task: i for i, task in enumerate(agenda.tasks)}
        smaller = [task for task in agenda.pool if task.states <= agenda.target.states]
        derived = [task for task in agenda.pool if task.derived]
        stages = derived or sorted(smaller, key=lambda task: task.states)
        self.estimates = np.full(len(agenda.tasks), -np.inf)
        for reward, task in enumerate([agenda.target, *reversed(stages)]):
            self.estimates[self._index[task]] = reward

    def epsilon(self) -> float:
        return 0.0

    def train(self, task: Task, exploring: bool) -> None:
        agenda = self._agenda
        if exploring:
            agenda.train(episodes=1)
        elif task is agenda.target:
            agenda.train(steps=agenda.settings.bout_steps)
        else:
            bout = agenda.train(**agenda.source_rule)
            self.estimates[self._index[task]] = -np.inf
            if bout.stop == "cap" and not bout.successes:
                agenda.explain(f"{task.name} was never won, so larger sources will not help")
                self.estimates[:-1] = -np.inf
