"""Everything that happens in a run. The screen, a recording and the result all fold these.

`step` is the total experience so far. No event marks a step or an episode, or holds a clock time.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

import msgspec

from ..learning.tally import TaskFigures
from ..tasks.task import TARGET, Feature, Starts, Task


class _Event(
    msgspec.Struct, frozen=True, gc=False, omit_defaults=True, tag_field="event", tag=str.lower
):
    """What every event has: the total experience so far."""

    step: int


class Explained(_Event, frozen=True):
    """A policy's reason for its next choice, and the values of the options that it weighed."""

    reason: str
    values: dict[str, float]


class SavedStates(msgspec.Struct, frozen=True, gc=False):
    """Where an added task starts: states of the task `base`, by the numbers from exploring it."""

    base: str
    states: list[int]
    step_cap: int
    distance: float
    drop_optimism: bool


class Added(_Event, frozen=True):
    """The policy adds a task to the graph. The other fields are those of `Task`."""

    task: str
    descriptor: dict[str, Feature | bool]
    factors: tuple[float, ...] | None
    flags: tuple[bool, ...]
    map: str | None = None
    layout_seed: int = 0
    fresh: bool = False
    starts: SavedStates | None = None

    @classmethod
    def of(cls, step: int, task: Task, states: Sequence[int] = ()) -> "Added":
        factors = task.factors and tuple(map(float, task.factors))
        starts = None
        if saved := task.starts:
            drops = saved.step_reward is not None
            starts = SavedStates(saved.base.name, [*states], saved.step_cap, saved.distance, drops)
        level = None if starts else task.map, task.layout_seed, task.fresh, starts
        return cls(
            step, task.name, dict(task.descriptor), factors, tuple(map(bool, task.flags)), *level
        )

    def to_task(self, named: Callable[[str], Task | None] = lambda _: None) -> Task:
        """The task. One with saved starts has the map of its base, which `named` finds."""
        described = self.task, self.descriptor, self.factors, self.flags
        task = Task(*described, self.map, self.layout_seed, fresh=self.fresh)
        if (saved := self.starts) is None:
            return task
        base = named(saved.base) or replace(task, name=saved.base)
        starts = Starts(base, (), saved.step_cap, distance=saved.distance)
        return replace(task, map=base.map, starts=starts)


class Moved(_Event, frozen=True):
    """The walk goes on through `route`, which ends at `task`. The first is its start."""

    task: str
    route: list[str]
    cost: float
    by_user: bool


class Began(_Event, frozen=True):
    """A bout starts, with these stop rules and sources."""

    task: str
    rules: dict[str, int | float]
    sources: list[str] | None
    mix: dict[str, float] | None = None
    """The weight of each task, if every episode draws its own."""
    explores: bool = False
    """Whether the explorer plays it, and not the learner."""


class Bout(_Event, frozen=True):
    """A bout of training has ended."""

    task: str
    stop: str
    """What ended it: a stop rule's name, or cap, threshold, budget, user, won or explored."""
    steps: int
    episodes: int
    successes: int
    mean_return: float | None
    """None if no episode finished."""
    td_error: float
    """The mean absolute TD error of a step."""
    returns: list[float]
    """Those of its last 25 episodes."""
    by_user: bool
    tasks: dict[str, TaskFigures] = {}
    """The figures of each task, if the bout had a mix or played any task but `task`."""

    @property
    def by_task(self) -> dict[str, TaskFigures]:
        """The figures of each task played, for any bout."""
        earned, error = (self.mean_return or 0.0) * self.episodes, self.td_error * self.steps
        own = TaskFigures(self.steps, self.episodes, self.successes, earned, error)
        return self.tasks or {self.task: own}

    @property
    def success_rate(self) -> float:
        return self.successes / self.episodes if self.episodes else 0.0


class Evaluated(_Event, frozen=True):
    """An evaluation that the policy asked for, and paid for in steps."""

    task: str
    steps: int
    episodes: int
    mean_return: float
    success_rate: float


class Point(_Event, frozen=True):
    """A point of the training curve: the mean return of the episodes since the last."""

    task: str
    mean_return: float


class Checked(_Event, frozen=True):
    """A point of a target's curve: a free evaluation, which no policy sees."""

    target_steps: int
    """The steps of training on the targets so far."""
    mean_return: float
    success_rate: float
    task: str = TARGET


class Arrived(_Event, frozen=True):
    """A free evaluation of a target just before it is first trained on: the jump start."""

    task: str
    mean_return: float
    success_rate: float


class Tested(_Event, frozen=True):
    """A point of a test's curve. Tests change nothing in a run, so its digest leaves these out."""

    test: str
    mean_return: float
    success_rate: float


class Intervened(_Event, frozen=True):
    """A user changed a key of `[agenda]`, or as `MANUAL_TASK`, a task (None hands back)."""

    setting: str
    value: int | float | str | None


class Ended(_Event, frozen=True):
    """The run is over."""

    why: str
    """threshold, budget, or policy if that returned first."""
    reached: bool | None


Event = (
    Explained
    | Added
    | Moved
    | Began
    | Bout
    | Evaluated
    | Point
    | Checked
    | Arrived
    | Tested
    | Intervened
    | Ended
)
Listener = Callable[[Event], None]

encode: Callable[[Event], bytes] = msgspec.json.Encoder().encode
"""An event as one line of JSON, without the newline."""
decode: Callable[[bytes], Event] = msgspec.json.Decoder(Event).decode
