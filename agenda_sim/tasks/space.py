"""A space of tasks: the values that each feature of a pool may take."""

import functools
import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from .task import FRESH, Feature, Task


@dataclass(frozen=True)
class Range:
    """The numbers from `low` to `high`, both included. They are whole if both ends are."""

    low: int | float
    high: int | float

    @property
    def whole(self) -> bool:
        return isinstance(self.low, int) and isinstance(self.high, int)

    @property
    def size(self) -> float:
        """How many values it holds."""
        return self.high - self.low + 1 if self.whole or self.low == self.high else math.inf

    def value_at(self, share: float) -> Feature:
        """The value that lies this share of the way along. Whole numbers get equal parts."""
        if self.whole:
            return min(self.high, self.low + int(share * self.size))
        return min(self.high, self.low + share * (self.high - self.low))

    def share_of(self, value: Feature) -> float:
        """The share at which `value_at` gives `value`. It is outside 0 to 1 for a value outside."""
        if self.whole:
            return (float(value) - self.low + 0.5) / self.size
        return (float(value) - self.low) / ((self.high - self.low) or 1.0)

    def __contains__(self, value: Feature) -> bool:
        return not isinstance(value, str) and self.low <= value <= self.high


@dataclass(frozen=True)
class Choices:
    """A list of values. Numbers should be in rising order."""

    values: tuple[Feature, ...]

    @property
    def size(self) -> float:
        return len(self.values)

    def value_at(self, share: float) -> Feature:
        return self.values[min(len(self.values) - 1, int(share * len(self.values)))]

    def share_of(self, value: Feature) -> float:
        """The middle of the part of `value`, or of the nearest number to it in the list."""
        gaps = [
            each != value if isinstance(each, str) or isinstance(value, str) else abs(each - value)
            for each in self.values
        ]
        return (gaps.index(min(gaps)) + 0.5) / len(self.values)

    def __contains__(self, value: Feature) -> bool:
        return value in self.values


Axis = Range | Choices


@dataclass(frozen=True)
class TaskSpace:
    """The tasks that a `[pool]` table describes. A point in the unit cube stands for each."""

    axes: Mapping[str, Axis] = field(default_factory=dict)

    @property
    def is_open(self) -> bool:
        """Whether it has a range, so that the graph starts with only a sample of its tasks."""
        return any(isinstance(axis, Range) for axis in self.axes.values())

    @property
    def size(self) -> float:
        """How many combinations it holds, impossible ones included."""
        return math.prod(axis.size for axis in self.axes.values()) if self.axes else 0

    def features_at(self, point: Iterable[float]) -> dict[str, Feature]:
        """The features at `point`, which has a number from 0 to 1 for each axis."""
        return {
            name: axis.value_at(min(1.0, max(0.0, float(share))))
            for (name, axis), share in zip(self.axes.items(), point, strict=True)
        }

    def point_of(self, task: Task) -> list[float]:
        """Where `task` lies. It is in the middle of an axis on which it has no place."""
        values = {**task.descriptor, "layout_seed": FRESH if task.fresh else task.layout_seed}
        return [
            0.5
            if isinstance(axis, Range) and isinstance(values.get(name, ""), str)
            else axis.share_of(values.get(name, ""))
            for name, axis in self.axes.items()
        ]


def task_name(features: Mapping[str, Feature], digits: int | None = None) -> str:
    """A short name such as w4-h7. Real numbers are rounded to `digits`, if that is given."""
    parts = []
    for prefix, value in zip(_prefixes(tuple(features)), features.values(), strict=True):
        shown = f"{value:.{digits}g}" if digits and isinstance(value, float) else value
        parts.append(value if isinstance(value, str) else f"{prefix}{shown}")
    return "-".join(parts)


@functools.lru_cache(maxsize=64)
def _prefixes(features: tuple[str, ...]) -> list[str]:
    """What stands for each feature in a name: its initials, if they are unique."""
    initials = [re.sub(r"(?<=[a-z])[a-z]+|_", "", feature) for feature in features]
    short = [i if initials.count(i) == 1 else f for f, i in zip(features, initials, strict=True)]
    return [each + "=" * each[-1].isdigit() for each in short]
