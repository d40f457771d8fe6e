"""The tasks of a scenario, from its `[target]`, `[pool]` and `[[tasks]]` tables."""

import dataclasses
import itertools
import math
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from pydantic import Field

from ..errors import AgendaSimError, ImpossibleTask, match_name, under
from ..settings import Settings
from ..tasks.domain import Domain
from ..tasks.task import TARGET, Task
from .schema import ScenarioFile

MAX_TASKS = 20_000


class Skipped(NamedTuple):
    """A combination of the pool that is not a task."""

    name: str
    reason: str


class Tasks(NamedTuple):
    target: Task
    pool: list[Task]
    skipped: list[Skipped]


class _Heading(Settings):
    """The keys of a task's table that are not features."""

    name: str | None = Field(default=None, min_length=1, max_length=200, coerce_numbers_to_str=True)
    map: str | None = None
    map_file: str | None = None
    states: float | None = Field(default=None, ge=1)


def build_tasks(domain: Domain, file: ScenarioFile) -> Tasks:
    with under("target"):
        target = _single(domain, file.target, {}, TARGET)
        if target.name != TARGET:
            raise AgendaSimError(f"the target is always named {TARGET!r}", ("name",))
    inherited = {"layout_seed": target.layout_seed, **target.descriptor}
    inherited = {
        key: value for key, value in inherited.items() if key in domain.features.model_fields
    }

    named, skipped = {TARGET: target}, []
    with under("pool"):
        for found in _combinations(domain, file.pool or {}, inherited, target):
            if isinstance(found, Skipped):
                skipped.append(found)
            else:
                _add(named, found)
    with under("tasks"):
        check_size(len(named) - 1 + len(file.tasks or []))
    for number, table in enumerate(file.tasks or []):
        with under("tasks", number):
            _add(named, _single(domain, table, inherited, f"task-{number + 1}"))

    derive = file.pool is None and file.tasks is None if file.derive is None else file.derive
    if derive and "states" not in map(str.lower, file.target):  # cut tasks have no such count
        for task in domain.simplify(target):
            if task.name not in named and len(named) <= MAX_TASKS:
                _add(named, dataclasses.replace(task, derived=True))
    return Tasks(target, list(named.values())[1:], skipped)


def _add(named: dict[str, Task], task: Task) -> None:
    """Add `task` to those `named`, if it has a name of its own and compares with the target."""
    target = named[TARGET]
    if not task.name.isprintable():
        raise AgendaSimError(f"a name should be printable, found {task.name!r}", ("name",))
    if task.name in named:
        raise AgendaSimError(f"another task is named {task.name!r}", ("name",))
    if task.descriptor.keys() != target.descriptor.keys():
        raise AgendaSimError(
            f"{task.name!r} has the features {', '.join(task.descriptor)}, but the target has "
            + ", ".join(target.descriptor)
        )
    if task.factors and target.factors and len(task.factors) != len(target.factors):
        raise AgendaSimError(
            f"only one of {task.name!r} and the target has `states`; give it to all or none"
        )
    named[task.name] = task


def _single(
    domain: Domain, table: Mapping[str, Any], inherited: Mapping[str, Any], name: str
) -> Task:
    features = _spelled(table, [*_Heading.model_fields, *domain.features.model_fields])
    heading = _Heading.parse({k: features.pop(k) for k in _Heading.model_fields if k in features})
    name = heading.name or name
    if heading.map is None:
        task = domain.task(name, {**inherited, **features})
    elif features:
        raise AgendaSimError(
            "cannot stand beside a map, which gives its own features", (*features,)[:1]
        )
    else:
        with under("map"):
            task = domain.map_task(name, heading.map)
            domain.game(task).check_solvable()
    return task if heading.states is None else dataclasses.replace(task, factors=(heading.states,))


def _combinations(
    domain: Domain, table: Mapping[str, Any], inherited: Mapping[str, Any], target: Task
) -> Iterator[Task | Skipped]:
    axes = _spelled(table, list(domain.features.model_fields))
    for feature, values in axes.items():
        values = values if isinstance(values, list) else [values]
        if not values or any(isinstance(value, list | dict) for value in values):
            raise AgendaSimError(
                f"should be a value or a list of them, found {values!r}", (feature,)
            )
        axes[feature] = list(dict.fromkeys(values))
    check_size(math.prod(map(len, axes.values())))
    prefixes = _prefixes(list(axes))
    for values in itertools.product(*axes.values()) if axes else ():
        features = dict(zip(axes, values, strict=True))
        name = "-".join(
            value if isinstance(value, str) else f"{prefixes[feature]}{value}"
            for feature, value in features.items()
        )
        try:
            task = domain.task(name, {**inherited, **features})
        except ImpossibleTask as error:
            yield Skipped(name, error.message)
            continue
        same = (task.descriptor, task.layout_seed) == (target.descriptor, target.layout_seed)
        yield Skipped(name, "equal to the target") if same else task


def _prefixes(features: list[str]) -> dict[str, str]:
    """What stands for each feature in a name such as w4-h7: its initials, if they are unique."""
    initials = [re.sub(r"(?<=[a-z])[a-z]+|_", "", feature) for feature in features]
    short = [i if initials.count(i) == 1 else f for f, i in zip(features, initials, strict=True)]
    return {f: s + "=" * s[-1].isdigit() for f, s in zip(features, short, strict=True)}


def _spelled(table: Mapping[str, Any], keys: list[str]) -> dict[str, Any]:
    spelled = {}
    for written, value in table.items():
        with under(written):
            if (key := match_name("key", written, keys)) in spelled:
                raise AgendaSimError("is given twice, in different letter cases")
        spelled[key] = value
    return spelled


def check_size(count: int) -> None:
    if count > MAX_TASKS:
        raise AgendaSimError(f"the pool has {count:,} tasks; the limit is {MAX_TASKS:,}")
