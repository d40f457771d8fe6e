"""The ε-greedy SMDP walker. Search and agenda generation are this walker with two rewards.

Q-learning over the options would prefer moving to training whenever returns are negative. The graph
is known, so the walker plans on it: it estimates the reward R of training on each task, and values
heading for a task at R less the switch cost of the way.
"""

from collections.abc import Callable
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from agenda_sim.engine.agenda import Agenda
from agenda_sim.tasks.task import Task

_OPTIONS_SHOWN = 3


class Reward(Protocol):
    """What the walker wants from training."""

    scale: float
    """The range of rewards, of which a switch costs a share."""

    @property
    def estimates(self) -> NDArray[np.float64]:
        """R for each task; infinite for one that must be tried first."""

    def epsilon(self) -> float:
        """The chance of exploring now, unless the scenario or the user has fixed it."""

    def train(self, task: Task, exploring: bool) -> None:
        """Take the option of training on `task`, and update `estimates`."""


def walker(agenda: Agenda, reward: Reward, why: Callable[[Task], str] | None = None) -> None:
    """Walk until the run ends. `why` may give the reason for choosing a task, for the screen."""
    while True:
        fixed = agenda.settings.epsilon
        epsilon = reward.epsilon() if fixed is None else fixed
        exploring = bool(agenda.pool) and agenda.rng.random() < epsilon
        task = _explore(agenda, epsilon) if exploring else _exploit(agenda, reward, epsilon, why)
        agenda.move(task)
        reward.train(task, exploring)


def _explore(agenda: Agenda, epsilon: float) -> Task:
    near = agenda.neighbours(reach=agenda.settings.reach)
    agenda.explain(f"explore: a neighbour at random (ε = {epsilon:.2f})")
    return near[int(agenda.rng.random() * len(near))]


def _exploit(
    agenda: Agenda, reward: Reward, epsilon: float, why: Callable[[Task], str] | None
) -> Task:
    estimates = reward.estimates  # only once, as a reward may add tasks
    if (untried := estimates == np.inf).any():
        agenda.explain("exploit: the nearest task not tried yet")
        return next(iter(agenda.best_moves(np.where(untried, 0.0, -np.inf))))
    best = agenda.best_moves(estimates, reward.scale, _OPTIONS_SHOWN)
    options, task = {task.name: value for task, value in best.items()}, next(iter(best))
    reason = f"{why(task)} (ε = {epsilon:.2f})" if why else "the best reward less switch cost"
    agenda.explain(f"exploit: {reason}", options)
    return task
