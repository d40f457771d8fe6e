"""The engine's stand-in for a learner that trains in a user's own loop."""

from collections import defaultdict, deque
from collections.abc import Callable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from ..learning.learner import Evaluation
from ..learning.tally import Stop, Tally, TaskFigures
from ..tasks.task import Task
from .messages import Episode


class LoopLearner:
    """A learner for which to train is to `wait` until an episode is added.

    With several environments, some episodes end after the policy has left their task. Each waits
    for the next bout there or on a mix, so it counts for the task that it started on.
    """

    def __init__(
        self, wait: Callable[[], None], evaluate: Callable[[Task, int, int], Evaluation]
    ) -> None:
        self.closed = False
        self._wait, self._evaluate = wait, evaluate
        self._tasks: Sequence[Task] = ()
        self._bounds: NDArray[np.float64] | None = None
        """In a mix, where each task's share of 0 to 1 ends."""
        self._waiting: dict[Task, deque[Episode]] = defaultdict(deque)
        self._figures: dict[Task, TaskFigures] = defaultdict(TaskFigures)

    def task_at(self, share: float) -> Task:
        """The task for a new episode, from a number drawn between 0 and 1."""
        place = 0 if self._bounds is None else self._bounds.searchsorted(share, "right")
        return self._tasks[int(place)]

    def add(self, task: Task, episode: Episode) -> None:
        """Take in an episode of `task`."""
        self._waiting[task].append(episode)

    def enter(self, task: Task, sources: Sequence[Task] | None) -> None:
        self._tasks, self._bounds = (task,), None

    def enter_mix(self, tasks: Sequence[Task], weights: NDArray[np.float64]) -> None:
        self._tasks, self._bounds = tasks, np.cumsum(weights)[:-1]

    def train(self, tally: Tally, steps: int) -> None:
        before = tally.steps
        while tally.steps == before and not self.closed:
            mixing = self._bounds is not None
            task = next(iter(self._waiting), None) if mixing else self._tasks[0]
            if task is None or task not in self._waiting:
                self._wait()
                continue
            counted = tally.figures
            _count(self._waiting[task].popleft(), tally)
            self._figures[task] += tally.figures - counted
            if not self._waiting[task]:
                del self._waiting[task]

    def task_figures(self) -> Mapping[Task, TaskFigures]:
        figures, self._figures = self._figures, defaultdict(TaskFigures)
        return figures

    def evaluate(self, task: Task, episodes: int, seed: int) -> Evaluation:
        return self._evaluate(task, episodes, seed)

    def late_episodes(self) -> Mapping[Task, Tally]:
        late = {task: Tally(Stop()) for task in self._waiting}
        for task, tally in late.items():
            for episode in self._waiting.pop(task):
                _count(episode, tally)
        return late


def _count(episode: Episode, tally: Tally) -> None:
    tally.add_steps(episode.steps, episode.td_error)
    if episode.won is not None:
        tally.add_episode(episode.earned, episode.steps, episode.won)
