"""Stop rules, and the running count of a bout that they are judged on."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from operator import add, itemgetter, sub
from typing import Any, NamedTuple

import msgspec
import numpy as np
from msgspec.structs import astuple
from numpy.typing import NDArray

from ..jit.compiling import compiled

RETURNS_KEPT = 25
NEVER = 2**62

RULES = ("", "episodes", "converged", "mastered", "share")
_EPISODES, _CONVERGED, _MASTERED, _SHARE = range(1, len(RULES))

# One record, so that compiled code takes it as one argument and a checkpoint as one array.
TALLY = np.dtype(
    [
        ("max_episodes", "i8"),
        ("converged_after", "i8"),
        ("mastered_after", "i8"),
        ("enough_return", "f8"),
        ("steps", "i8"),
        ("episodes", "i8"),
        ("successes", "i8"),
        ("total_return", "f8"),
        ("total_td_error", "f8"),
        ("last_length", "i8"),
        ("same_length_streak", "i8"),
        ("mastery_streak", "i8"),
        ("fired", "i8"),
        ("returns", "f8", RETURNS_KEPT),
    ]
)


class Stop(NamedTuple):
    """When a bout ends: at the first of these rules to fire."""

    steps: int | None = None
    episodes: int | None = None
    converged: int | None = None
    """So many episodes in a row won, with the same length."""
    mastered: int | None = None
    """So many episodes in a row won, and changed no greedy action."""
    share: float | None = None
    """An episode earned this share of the task's maximum return."""

    @property
    def open_ended(self) -> bool:
        """Whether it has a rule that may never fire. Then `steps` is a cap."""
        return bool(self.converged or self.mastered or self.share)


class TaskFigures(msgspec.Struct, frozen=True, gc=False, array_like=True):
    """What a bout did on one task."""

    steps: int = 0
    episodes: int = 0
    successes: int = 0
    total_return: float = 0.0
    total_td_error: float = 0.0

    @property
    def success_rate(self) -> float:
        return self.successes / self.episodes if self.episodes else 0.0

    @property
    def mean_return(self) -> float | None:
        """None if no episode finished."""
        return self.total_return / self.episodes if self.episodes else None

    @property
    def td_error(self) -> float:
        """The mean absolute TD error of a step."""
        return self.total_td_error / self.steps if self.steps else 0.0

    def __add__(self, other: "TaskFigures") -> "TaskFigures":
        return TaskFigures(*map(add, astuple(self), astuple(other)))

    def __sub__(self, other: "TaskFigures") -> "TaskFigures":
        return TaskFigures(*map(sub, astuple(self), astuple(other)))


_totals = itemgetter(*map((TALLY.names or ()).index, TaskFigures.__struct_fields__))


class Tally:
    """What a bout has done so far. A learner written in Python reports with the `add` methods."""

    def __init__(self, stop: Stop, max_return: float = math.inf) -> None:
        self.array: NDArray[Any] = np.zeros(1, TALLY)
        self.record = self.array[0]
        self.record["max_episodes"] = stop.episodes or NEVER
        self.record["converged_after"] = stop.converged or NEVER
        self.record["mastered_after"] = stop.mastered or NEVER
        self.record["enough_return"] = stop.share * max_return if stop.share else math.inf

    def add_steps(self, steps: int, td_error: float = 0.0) -> None:
        """Count steps, and the sum of their absolute TD errors."""
        self.record["steps"] += steps
        self.record["total_td_error"] += td_error

    def add_episode(self, earned: float, length: int, won: bool) -> None:
        """Count a finished episode, whose steps go through `add_steps`."""
        count_episode(self.record, earned, length, won, False)

    @contextmanager
    def ending_after_one_episode(self) -> Iterator[None]:
        """A block in which it also fires at the end of the next episode."""
        record = self.record
        most, record["max_episodes"] = record["max_episodes"], record["episodes"] + 1
        try:
            yield
        finally:
            record["max_episodes"] = most
            if record["fired"] == _EPISODES and record["episodes"] < most:
                record["fired"] = 0

    def load(self, array: NDArray[Any]) -> None:
        """Carry on from another tally's `array`, which may come from a file."""
        if (array.dtype, array.shape) != (TALLY, (1,)):
            raise ValueError("its tally is not one")
        counts = [array[name][0] for name in TALLY.fields or () if TALLY[name].kind == "i"]
        if min(counts) < 0 or max(counts) > NEVER or array["fired"][0] >= len(RULES):
            raise ValueError("its tally has a count out of range")
        self.array[:] = array

    @property
    def figures(self) -> TaskFigures:
        """The totals so far."""
        return TaskFigures(*_totals(self.record.item()))

    @property
    def steps(self) -> int:
        return int(self.record["steps"])

    @property
    def fired(self) -> str:
        """The name of the rule on episodes that has fired, or an empty string."""
        return RULES[self.record["fired"]]

    @property
    def earnings(self) -> tuple[int, float]:
        """The episodes finished, and the sum of their returns."""
        return int(self.record["episodes"]), float(self.record["total_return"])

    @property
    def returns(self) -> list[float]:
        """Those of the last `RETURNS_KEPT` episodes, oldest first."""
        episodes = int(self.record["episodes"])
        ring = self.record["returns"][:episodes].tolist()
        oldest = episodes % RETURNS_KEPT
        return ring[oldest:] + ring[:oldest]


@compiled
def count_episode(tally: Any, earned: float, length: int, won: bool, changed: bool) -> None:
    """Add an episode to a `TALLY` record, and note any stop rule that it fires."""
    tally["returns"][tally["episodes"] % RETURNS_KEPT] = earned
    tally["episodes"] += 1
    tally["successes"] += won
    tally["total_return"] += earned
    repeats = tally["same_length_streak"] if length == tally["last_length"] else 0
    tally["same_length_streak"] = repeats + 1 if won else 0
    tally["last_length"] = length
    tally["mastery_streak"] = tally["mastery_streak"] + 1 if won and not changed else 0

    if tally["same_length_streak"] >= tally["converged_after"]:
        tally["fired"] = _CONVERGED
    elif tally["mastery_streak"] >= tally["mastered_after"]:
        tally["fired"] = _MASTERED
    elif earned >= tally["enough_return"]:
        tally["fired"] = _SHARE
    elif tally["episodes"] >= tally["max_episodes"]:
        tally["fired"] = _EPISODES
