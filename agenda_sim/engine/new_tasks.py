"""The tasks that a policy makes."""

import zlib
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from ..errors import AgendaSimError
from ..tasks.space import task_name
from ..tasks.task import Task
from .session import Session

_NAME_DIGITS = 3
_LONGEST_NAME = 200


class TaskMaker:
    """What stands behind `Agenda.add_task`: it checks a task, names it, and adds it only once."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._domain, self._graph = session.plan.domain, session.graph
        self._started: dict[tuple[object, ...], Task] = {}

    def add(self, name: str | None, text: str | None, features: Mapping[str, Any]) -> Task:
        """The task that has these features, or that the map `text` draws."""
        _check_name(name)
        if text is None:
            given = {k: v.item() if isinstance(v, np.generic) else v for k, v in features.items()}
            task = self._domain.task(name or task_name(given, _NAME_DIGITS), self._defaults | given)
        elif features:
            raise AgendaSimError(f"a map gives its own features; found {', '.join(features)} too")
        elif isinstance(text, str):
            task = self._domain.map_task(name or f"map-{zlib.crc32(text.encode()):08x}", text)
        else:
            raise AgendaSimError(f"a map should be text, found {text!r:.80}")

        known = self._graph.equal_to(task)
        if known is not None and name in (None, known.name):
            return known
        self._check(task)
        if name is None and (task.name in self._graph or not task.name.isprintable()):
            task = replace(task, name=f"{task.name!r}#{len(self._graph)}".replace("'", ""))
        if len(task.factors or ()) != len(self._graph.target.factors or ()):
            task = replace(task, factors=None)  # the scenario gives its own counts of states
        self._session.add_task(task)
        return task

    def add_start(
        self, name: str | None, base: Task, states: Any, step_cap: int | None, drop_optimism: bool
    ) -> Task:
        """The task `base`, begun from the `states` that its explorer has saved."""
        _check_name(name)
        explorer = self._session.explorer(base)
        given = list(states) if isinstance(states, Iterable) else [states]
        saved = range(explorer.state_count)
        if not (given and all(isinstance(n, int | np.integer) and n in saved for n in given)):
            raise AgendaSimError(
                f"exploring {base.name!r} has saved the states 0 to {saved[-1]:,}; "
                f"found {states!r:.80}"
            )
        numbers = tuple(map(int, given))
        starts = explorer.starts(numbers, step_cap, drop_optimism)
        known = self._started.get(same := (base, numbers, starts.step_cap, drop_optimism))
        if known is not None and name in (None, known.name):
            return known
        if name is None:
            name = f"{base.name}+{explorer.depth(numbers[0])}"
            name += f"#{len(self._graph)}" if name in self._graph else ""
        self._started[same] = task = replace(base, name=name, derived=False, starts=starts)
        self._session.add_task(task, numbers)
        return task

    def _check(self, task: Task) -> None:
        target = self._graph.target
        if task.descriptor.keys() != target.descriptor.keys():
            raise AgendaSimError(
                f"{task.name!r} has the features {', '.join(task.descriptor)}, but the target has "
                + ", ".join(target.descriptor)
            )
        if task.identity in self._test_levels:
            raise AgendaSimError(f"{task.name!r} is a level of a test, so it cannot be trained on")

    @cached_property
    def _defaults(self) -> dict[str, Any]:
        return self._domain.features_of(self._graph.target)

    @cached_property
    def _test_levels(self) -> set[object]:
        levels = (level for test in self._session.plan.tests for level in test.levels)
        return {level.identity for level in levels if not level.fresh}


def _check_name(name: object) -> None:
    fits = isinstance(name, str) and 0 < len(name) <= _LONGEST_NAME and name.isprintable()
    if not (fits or name is None):
        raise AgendaSimError(f"a task's name should be a short line of text, found {name!r:.80}")
