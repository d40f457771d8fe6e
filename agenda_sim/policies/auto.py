"""The recommended policy: the walker, on sources cut from the target."""

import numpy as np

from agenda_sim.engine.agenda import Agenda
from agenda_sim.engine.needs import needs
from agenda_sim.policies._walker import walker
from agenda_sim.tasks.task import Task

_SOURCE_SHARE = 0.25
"""No source gets more than this share of the budget that is left."""
_PATIENCE = 1.5
"""The advice is doubted once the run is this many times as long as its sources were."""
_LATER_PATIENCE = 4
"""The same after starting anew, which can lock in too."""
_SETTLED = 3
"""So many wins in a row that change no greedy action show that learning has stopped."""
_RESTART_SHARE = 0.25
"""Starting anew is too costly once this share of the budget is spent."""


@needs(
    reads=["agenda.bout_steps", "agenda.epsilon", "agenda.reach", "curriculum", "sources"],
    derived_sources=True,
)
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
        self._doubt_after = 0.0
        """The step from which a settled policy counts as locked in; 0 for never."""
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
            self._train_on_target()
        else:
            self._train_on_source(task)

    def _train_on_source(self, task: Task) -> None:
        agenda, rule = self._agenda, dict(self._agenda.source_rule)
        affordable = 1 + int(_SOURCE_SHARE * (agenda.settings.budget_steps - agenda.steps))
        rule["steps"] = min(rule["steps"], affordable)
        bout = agenda.train(**rule)
        self._doubt_after = _PATIENCE * agenda.steps * task.derived
        self.estimates[self._index[task]] = -np.inf
        if bout.stop == "cap" and not bout.successes:
            agenda.explain(f"{task.name} was never won, so larger sources will not help")
            self.estimates[:-1] = -np.inf

    def _train_on_target(self) -> None:
        """Advice can lock in a long way to the goal. If it seems to have, start anew."""
        agenda, settings = self._agenda, self._agenda.settings
        if settings.threshold is None or not 0 < self._doubt_after <= agenda.steps:
            agenda.train(steps=settings.bout_steps)
            return
        agenda.train(mastered=_SETTLED)
        if agenda.steps < _RESTART_SHARE * settings.budget_steps:
            agenda.explain("settled short of the threshold, so start again without the advice")
            agenda.train(steps=settings.bout_steps, sources=[])
            self._doubt_after = _LATER_PATIENCE * agenda.steps
        else:
            self._doubt_after = 0
