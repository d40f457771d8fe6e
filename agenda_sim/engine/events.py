"""Everything that happens in a run. The screen, a recording and the result all fold these.

`step` is the total experience so far. No event marks a step or an episode, or holds a clock time.
"""

from collections.abc import Callable

import msgspec


class _Event(msgspec.Struct, frozen=True, gc=False, tag_field="event", tag=str.lower):
    step: int


class Explained(_Event, frozen=True):
    """A policy's reason for its next choice, and the values of the options that it weighed."""

    reason: str
    values: dict[str, float]


class Moved(_Event, frozen=True):
    """The walk goes on through `route`, which ends at `task`. The first is its start."""

    task: str
    route: list[str]
    cost: float
    by_user: bool = False


class Began(_Event, frozen=True):
    """A bout starts, with these stop rules and sources."""

    task: str
    rules: dict[str, int | float]
    sources: list[str] | None


class Bout(_Event, frozen=True):
    """A bout of training has ended."""

    task: str
    stop: str
    """What ended it: a stop rule's name, or cap, threshold, budget or user."""
    steps: int
    episodes: int
    successes: int
    mean_return: float | None
    """None if no episode finished."""
    td_error: float
    """The mean absolute TD error of a step."""
    returns: list[float]
    """Those of its last 25 episodes."""
    by_user: bool = False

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
    """A point of the target's curve: a free evaluation, which no policy sees."""

    target_steps: int
    mean_return: float
    success_rate: float


class Intervened(_Event, frozen=True):
    """A user changed a key of `[agenda]`, or as `wheel`, chose a task or handed back (None)."""

    setting: str
    value: int | float | str | None


class Ended(_Event, frozen=True):
    why: str
    """threshold, budget, or policy if that returned first."""
    reached: bool | None


Event = Explained | Moved | Began | Bout | Evaluated | Point | Checked | Intervened | Ended
Listener = Callable[[Event], None]

encode: Callable[[Event], bytes] = msgspec.json.Encoder().encode
"""An event as one line of JSON, without the newline."""
