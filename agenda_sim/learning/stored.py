"""Reading the arrays of a checkpoint. Compiled code checks no bounds, so a learner checks all."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ..tasks.task import Task
from .learner import Arrays

LARGEST = 1e100
"""No stored number is larger, so that none overflows in a sum."""


class Stored:
    """The arrays from a learner's `save`. Each method raises ValueError for what does not fit."""

    def __init__(self, arrays: Arrays, tasks: Mapping[str, Task]) -> None:
        self._arrays = arrays
        self._tasks = tasks

    def array(self, name: str, dtype: DTypeLike, *shape: int | None) -> NDArray[Any]:
        """A copy of the array `name`. None in `shape` stands for any length."""
        require(name in self._arrays, f"{name} is missing")
        array = np.asarray(self._arrays[name])
        typed = array.dtype.kind == "U" if dtype is str else array.dtype == dtype
        shaped = array.ndim == len(shape) and all(
            wanted in (None, found) for wanted, found in zip(shape, array.shape, strict=True)
        )
        require(typed and shaped, f"the {name} do not fit the game")
        for part in [array[field] for field in array.dtype.names or ()] or [array]:
            if part.dtype.kind == "f" and part.size:
                ends = float(part.min()), float(part.max())
                require(all(abs(end) < LARGEST for end in ends), f"the {name} are not all numbers")
        return array.copy()

    def tasks(self, name: str) -> list[Task]:
        """The tasks that the array `name` names."""
        names = self.array(name, str, None).tolist()
        for each in names:
            require(each in self._tasks, f"there is no task {each!r:.80}")
        return [self._tasks[each] for each in names]


def names_of(tasks: Iterable[Task]) -> NDArray[np.str_]:
    """The array that `Stored.tasks` reads."""
    return np.array([task.name for task in tasks], str)


def require(condition: object, fault: str) -> None:
    """Raise ValueError with `fault`, unless `condition` holds."""
    if not condition:
        raise ValueError(fault)
