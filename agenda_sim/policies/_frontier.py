"""Spreading along the task graph: `auto`'s way through a space of tasks.

It begins at the smallest task. Once a task has been won, its neighbours come into play. Training
goes to a mix of the tasks that are sometimes won, and of the smallest ones that are seldom won.
"""

import numpy as np

from agenda_sim.engine.agenda import Agenda
from agenda_sim.policies._lattice import Lattice
from agenda_sim.policies._teacher import Vector, grown_bout_steps
from agenda_sim.tasks.task import Task

_EPSILON = 0.01
_DRAWS = 48
"""Tasks drawn for the mix of one bout."""
_BOUT_GROWTH, _LONGEST_BOUT_STEPS = 1 / 64, 4_096
_HALF_LIFE_BOUTS = 40
_PRIOR_EPISODES = 2
"""A task is taken to have had so many episodes, at half its best neighbour's rate or more."""
_PRIOR_EPISODE_STEPS = 30
_OPENS, _SELDOM = 0.15, 0.4
"""Success rates. The first brings a task's neighbours into play."""
_OPENED_PER_BOUT = 16
_MOST_TASKS = 5_000
_LEAST_TARGET_SHARE = 0.02
_PAYING_TARGET_SHARE = 0.75
"""The share of training that goes to targets that give a reward in every episode."""
_PATIENT_BOUTS = 50


class Frontier:
    """The walker's reward for a task: the share of training that the task deserves now."""

    scale = 1.0
    next_share = 0.6
    """The share of training that goes to the smallest tasks that are seldom won."""
    larger_weight = 0.02
    """How much a task counts if it is larger than the targets.

    It never spreads beyond those tasks, as the learner would forget how to win the targets.
    """

    def __init__(self, agenda: Agenda) -> None:
        self._agenda = agenda
        self._lattice = Lattice(agenda)
        self._tasks: list[Task] = []
        """Those in play. Each array below has an entry for each."""
        self._index: dict[str, int] = {}
        self._counts = np.zeros((3, 0))
        """Recent wins, episodes and steps."""
        self._sizes = np.zeros(0)
        self._opened = np.zeros(0, bool)
        self._edges = np.zeros((2, 0), int)
        """From each opened task to its neighbours."""
        self._places: list[int] = []
        self._largest = max(target.states for target in agenda.targets)
        self._last_progress = 0
        self._target_episodes = np.zeros(2)
        """The recent episodes on the targets that earned a reward, and all of them."""
        self.estimates = np.zeros(0)
        self._meet(min(agenda.tasks, key=lambda task: task.states))
        self._targets = [self._meet(target) for target in agenda.targets]
        self._update()

    def epsilon(self) -> float:
        return _EPSILON

    def neighbours(self, task: Task) -> list[Task]:
        """The tasks that come into play once `task` has been won."""
        return self._lattice.neighbours(task)

    def train(self, task: Task, exploring: bool) -> None:
        agenda = self._agenda
        # A task is drawn for an episode, so one with long episodes must be drawn less often.
        worth = self._shares * (1 - agenda.switch_costs()[self._places]).clip(1e-9)
        chances = worth / self._lengths
        draws = agenda.rng.multinomial(_DRAWS, chances / chances.sum())
        mix = {self._tasks[i]: float(draws[i]) for i in np.flatnonzero(draws).tolist()}
        mix[task] = mix.get(task, 0) + (_DRAWS / 8 if exploring else 1)
        agenda.explain(self._reason(task))
        steps = grown_bout_steps(agenda, _BOUT_GROWTH, _LONGEST_BOUT_STEPS)
        bout = agenda.train(mix=mix, steps=steps)

        for recent in self._counts, self._target_episodes:
            recent *= 0.5 ** (1 / _HALF_LIFE_BOUTS)
        for name, figures in bout.by_task.items():
            index = self._index[name] if name in self._index else self._meet(agenda.task(name))
            self._counts[:, index] += figures.successes, figures.episodes, figures.steps
            if index in self._targets:
                paid = figures.successes or figures.episodes * (figures.total_return > 0)
                self._target_episodes += paid, figures.episodes
        self._update()

    @property
    def _rates(self) -> Vector:
        wins, episodes, _ = self._counts
        return wins / (episodes + 1)

    @property
    def _target_pays(self) -> float:
        """How often the targets give a reward. The more often, the less small tasks matter."""
        paid, episodes = self._target_episodes
        return float(paid / (episodes + 1))

    def _meet(self, task: Task) -> int:
        if task.name not in self._index:
            self._index[task.name] = len(self._tasks)
            self._tasks.append(task)
            self._counts = np.hstack([self._counts, np.zeros((3, 1))])
            self._sizes = np.append(self._sizes, task.states / self._largest)
            self._opened = np.append(self._opened, False)
        return self._index[task.name]

    def _update(self) -> None:
        self._open_neighbours()
        _, episodes, steps = self._counts
        usual = self._most_beside((steps + _PRIOR_EPISODE_STEPS) / (episodes + 1))
        self._lengths = (steps + 2 * usual.clip(_PRIOR_EPISODE_STEPS)) / (episodes + 1)

        on_targets = max(self._target_share(), _PAYING_TARGET_SHARE * self._target_pays)
        self._shares = (1 - on_targets) * self._source_shares()
        self._shares[self._targets] += on_targets / len(self._targets)

        tasks = self._agenda.tasks
        if (len(self.estimates), len(self._places)) != (len(tasks), len(self._tasks)):
            place = {task: i for i, task in enumerate(tasks)}
            self._places = [place[task] for task in self._tasks]
        self.estimates = np.full(len(tasks), -np.inf)
        self.estimates[self._places] = self._shares / self._shares.max()

    def _source_shares(self) -> Vector:
        """How the tasks that are sometimes won, and the smallest seldom won, share the training."""
        (wins, episodes, _), sizes, pays = self._counts, self._sizes, self._target_pays
        # What a task lacks in episodes of its own, it takes from its neighbours.
        beside = self._most_beside(self._rates)
        beside[0] = 1.0
        expected = beside * (1 + wins / (episodes + 0.1)) / 2
        likely = (wins + _PRIOR_EPISODES * expected) / (episodes + _PRIOR_EPISODES)

        weights = np.where(sizes > 1, self.larger_weight, 1.0)
        sometimes = (likely * (1 - likely)) ** 2 * weights * sizes.clip(max=1) ** (0.5 + pays)
        seldom = (self._rates < _SELDOM) * beside * weights * (sizes.min() / sizes) ** 4
        on_seldom = self.next_share * (seldom[sizes <= 1] > 0).any() * (1 - pays)
        return _shares((1 - on_seldom) * _shares(sometimes) + on_seldom * _shares(seldom))

    def _most_beside(self, figures: Vector) -> Vector:
        """For each task, the largest of `figures` among the opened tasks next to it, or else 0."""
        (opened, near), most = self._edges, np.zeros(len(figures))
        np.maximum.at(most, near, figures[opened])
        return most

    def _open_neighbours(self) -> None:
        ready = np.flatnonzero((self._rates > _OPENS) & ~self._opened & (self._sizes <= 1))
        largest_first = ready[(-self._sizes[ready]).argsort(kind="stable")]
        for index in largest_first[:_OPENED_PER_BOUT].tolist():
            if len(self._tasks) < _MOST_TASKS:
                near = [self._meet(task) for task in self.neighbours(self._tasks[index])]
                edges = np.array([[index] * len(near), near], int)
                self._edges = np.hstack([self._edges, edges])
                self._opened[index], self._last_progress = True, self._agenda.steps

    def _target_share(self) -> float:
        """It grows once the sources have shown no progress for as long as they ever showed some."""
        agenda = self._agenda
        waited = (
            agenda.steps - 2 * self._last_progress - _PATIENT_BOUTS * agenda.settings.bout_steps
        )
        most = 0.5 if self._opened.any() else 0.9
        return min(max(waited / (agenda.steps + 1), _LEAST_TARGET_SHARE), most)

    def _reason(self, task: Task) -> str:
        here, rates = self._index.get(task.name), self._rates
        if here is None or self._counts[1, here] < 0.5:
            return "begin at the smallest task" if here == 0 else "not tried yet"
        if here in self._targets and self._target_share() > _LEAST_TARGET_SHARE:
            return "the sources have stopped paying, so the target gets more of the training"
        opened, near = self._edges
        harder = near[(opened == here) & (self._sizes[near] > self._sizes[here])]
        if len(harder):
            return f"won {rates[here]:.0%} here; its harder neighbours {rates[harder].mean():.0%}"
        easier = rates[opened[near == here]]
        beside = f"; an easier neighbour {easier.max():.0%}" if len(easier) else ""
        return f"won {rates[here]:.0%} here{beside}"


def _shares(weights: Vector) -> Vector:
    return weights / (weights.sum() or 1.0)
