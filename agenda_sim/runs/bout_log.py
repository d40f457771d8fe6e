"""A compact log of a run's bouts."""

import struct
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..learning.tally import TaskFigures

_COLUMNS = {
    **dict.fromkeys(["step", "task", "stop", "steps", "episodes", "successes"], "q"),
    **dict.fromkeys(["total_return", "total_td_error"], "d"),
}
_ROW = struct.Struct("=" + "".join(_COLUMNS.values()))


class BoutLog:
    """A row for each task of each bout, at 64 bytes a row."""

    def __init__(self) -> None:
        self._rows = bytearray()
        self._codes: dict[str, int] = {}

    def __len__(self) -> int:
        return len(self._rows) // _ROW.size

    def add(self, step: int, task: str, stop: str, figures: TaskFigures) -> None:
        codes = self._codes
        self._rows += _ROW.pack(
            step,
            codes.setdefault(task, len(codes)),
            codes.setdefault(stop, len(codes)),
            figures.steps,
            figures.episodes,
            figures.successes,
            figures.total_return,
            figures.total_td_error,
        )

    def columns(self) -> dict[str, NDArray[Any]]:
        """Each column by name. `step` is where the bout ended, and `task` and `stop` are text."""
        rows = np.frombuffer(bytes(self._rows), list(_COLUMNS.items()))
        texts = np.array(list(self._codes), dtype=object)
        return {
            name: texts[rows[name]] if name in ("task", "stop") else rows[name] for name in _COLUMNS
        }
