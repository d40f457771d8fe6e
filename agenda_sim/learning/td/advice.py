"""Advice: copies of what a learner knew on leaving each task, for other tasks to start from."""

from collections.abc import Sequence

import numpy as np

from ...errors import AgendaSimError
from ...tasks.task import Task
from ..settings import LearnerSettings
from .store import Knowledge

AUTO_BYTES = 128 * 2**20
"""With `advice = "auto"`, no copy is made that would take them all past this size."""


class Advisers:
    """The tasks that can give advice, each with its copy."""

    def __init__(self, settings: LearnerSettings) -> None:
        self.copies: dict[Task, Knowledge] = {}
        self._settings = settings
        self._room = {"auto": AUTO_BYTES, "always": np.inf, "never": -1}[settings.advice]

    def keep(self, task: Task, knowledge: Knowledge) -> None:
        """Replace the copy for `task`. If there is no room for the new one, it has none."""
        if (old := self.copies.get(task)) is not None:
            self._room += old.bytes
        if knowledge.bytes <= self._room:
            self.copies[task] = knowledge.copy()
            self._room -= knowledge.bytes
        else:
            self.copies.pop(task, None)

    def advice(self, sources: Sequence[Task]) -> Knowledge:
        """Eq. 3 and 4: the sum, or the mean, of the sources' values wherever each is defined.

        Starting from these values is the same as learning with them as look-ahead advice (Eq. 1).
        """
        known = [self._copy(source) for source in sources]
        all_keys = np.concatenate([each.keys for each in known])
        keys, row_of, counts = np.unique(all_keys, return_inverse=True, return_counts=True)
        rows = np.zeros((len(keys), known[0].rows.shape[1]))
        np.add.at(rows, row_of, np.concatenate([each.rows for each in known]))
        return Knowledge(keys, rows if self._settings.transfer == "sum" else rows / counts[:, None])

    def _copy(self, source: Task) -> Knowledge:
        if source not in self.copies:
            raise AgendaSimError(
                f"no copy was kept of what was learned on {source.name!r}, so it can give no "
                'advice; set this to "always", and train on that task alone, not in a mix',
                ("learner", "advice"),
            )
        return self.copies[source]
