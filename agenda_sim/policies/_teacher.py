"""The harness of every teacher: it draws tasks, trains on their mix, and reports each episode."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from agenda_sim.engine.agenda import Agenda
from agenda_sim.engine.needs import Function, needs
from agenda_sim.errors import under
from agenda_sim.learning.tally import TaskFigures
from agenda_sim.settings import Settings
from agenda_sim.tasks.task import Task

Vector = NDArray[np.float64]

_FIRST_BOUT_STEPS = 200
_LONGEST_BOUT_STEPS = 8_192
_MOST_DRAWS = 16
"""The most tasks drawn for one bout. Making more would slow a quick learner down."""
_EPISODES_WITHOUT_A_WIN = 100
"""After so many, the game may have no wins, and returns take the place of success rates."""
_OPTIONS_SHOWN = 3


class TeacherOptions(Settings):
    """The keys of `[agenda.options]` that every teacher reads. A teacher's class adds its own."""

    bout_growth: float = Field(default=0.02, ge=0, le=1)
    """Bouts grow from `agenda.bout_steps` to this share of the steps so far, up to 8,192 steps."""

    @classmethod
    def declared(cls) -> Callable[[Function], Function]:
        """The `needs` of a teacher with these options."""
        reads = ["agenda.bout_steps", *(f"agenda.options.{key}" for key in cls.kinds())]
        return needs({"agenda.bout_steps": _FIRST_BOUT_STEPS}, reads=reads)

    @classmethod
    def of(cls, agenda: Agenda) -> Self:
        """The run's options. Other keys of the table may be those of another arm."""
        with under("agenda", "options"):
            return cls.parse_own(agenda.options)


class Lesson(NamedTuple):
    """The episodes of one task that ended in one bout."""

    task: Task
    episodes: int
    mean_return: float
    success: float
    """The share of them won. In a game that is never won: the return, scaled to the range seen."""
    td_error: float
    """The mean absolute TD error of their steps."""


class Choice(NamedTuple):
    """The tasks that a teacher has drawn for a bout, and why."""

    tasks: Sequence[Task]
    reason: str
    values: Mapping[str, float] = {}


class Teacher(Protocol):
    """A rule for drawing tasks, which learns from the episodes played on them."""

    def choose(self, count: int) -> Choice:
        """Draw `count` tasks. One may be drawn several times."""

    def learn(self, lesson: Lesson) -> None:
        """Take in the result of some episodes, which may have begun in an earlier bout."""


def teach(agenda: Agenda, teacher: Teacher, options: TeacherOptions) -> None:
    """Train on the tasks that `teacher` draws, about one for each episode, until the run ends."""
    lessons, count = _Lessons(agenda), 1
    while True:
        choice = teacher.choose(count)
        agenda.explain(choice.reason, choice.values)
        steps = grown_bout_steps(agenda, options.bout_growth, _LONGEST_BOUT_STEPS)
        bout = agenda.train(mix=Counter(choice.tasks), steps=steps)
        for name, figures in bout.by_task.items():
            if lesson := lessons.add(name, figures):
                teacher.learn(lesson)
        count = min(_MOST_DRAWS, 1 + bout.episodes)


def grown_bout_steps(agenda: Agenda, growth: float, most: int) -> int:
    """The length of a bout: the share `growth` of the steps so far, from `bout_steps` to `most`."""
    return max(agenda.settings.bout_steps, min(int(growth * agenda.steps), most))


def draw(rng: np.random.Generator, weights: Vector, count: int) -> list[int]:
    """`count` indices, drawn in proportion to `weights`, or evenly if all of them are 0."""
    bounds = (weights if weights.any() else np.ones(len(weights))).cumsum()
    return bounds[:-1].searchsorted(rng.random(count) * bounds[-1], side="right").tolist()


def highest(tasks: Sequence[Task], scores: NDArray[Any]) -> dict[str, float]:
    """The few best `scores`, by the names of their tasks, for `Choice.values`."""
    best = (-scores).argsort(kind="stable")[:_OPTIONS_SHOWN].tolist()
    return {tasks[index].name: float(scores[index]) for index in best}


class _Lessons:
    """Turns the figures of bouts into lessons. An episode may last for several bouts."""

    def __init__(self, agenda: Agenda) -> None:
        self._agenda = agenda
        self._unfinished: dict[str, TaskFigures] = {}
        self._episodes = self._successes = 0
        self._lowest, self._highest = np.inf, -np.inf

    def add(self, name: str, figures: TaskFigures) -> Lesson | None:
        if name in self._unfinished:
            figures += self._unfinished.pop(name)
        if (earned := figures.mean_return) is None:
            self._unfinished[name] = figures
            return None
        self._episodes += figures.episodes
        self._successes += figures.successes
        success = figures.success_rate
        if not self._successes:
            self._lowest, self._highest = min(self._lowest, earned), max(self._highest, earned)
            if self._episodes > _EPISODES_WITHOUT_A_WIN and self._highest > self._lowest:
                success = (earned - self._lowest) / (self._highest - self._lowest)
        return Lesson(self._agenda.task(name), figures.episodes, earned, success, figures.td_error)
