"""`recording.json`: all that was settled before the run's first step."""

import dataclasses
import hashlib
import math
import os
import platform
import sys
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any

import msgspec

from ...engine.plan import Test
from ...engine.settings import Threshold
from ...errors import AgendaSimError
from ...scenario.origin import Origin
from ...scenario.pool import Skipped
from ...scenario.scenario import Resolved, Scenario
from ...scenario.tables import plain
from ...scenario.tasks import Tasks
from ...scenario.toml_text import printable
from ...tasks.space import Choices, Range, TaskSpace
from ...tasks.task import Feature, Task
from ..result import Result
from .folder import HEADER, reading
from .migration import migrated_scenario

FORMAT = 2

_LIBRARIES = "agenda-sim", "numpy", "numba", "networkx", "gymnasium"
_EXTRAS = "torch", "stable_baselines3"
_SCALAR = str | int | None

_Name = Annotated[str, msgspec.Meta(pattern=r"\A[^\x00-\x09\x0b-\x1f\x7f-\x9f]*\Z")]
"""Free of control characters, as it will be shown in a terminal."""


class _Format(msgspec.Struct):
    """The one field that a header has in every format."""

    format: int


class _Task(msgspec.Struct):
    """A task as it is stored."""

    name: _Name
    descriptor: dict[str, Feature | bool]
    factors: tuple[Annotated[float, msgspec.Meta(gt=0)], ...] | None
    flags: tuple[bool, ...]
    map: str | None
    layout_seed: Annotated[int, msgspec.Meta(ge=0)]
    derived: bool
    fresh: bool = False
    held_out: bool = False

    def to_task(self) -> Task:
        return Task(**msgspec.structs.asdict(self))


class _Range(msgspec.Struct):
    """A range of a space as it is stored."""

    low: int | float
    high: int | float


class _Roles(msgspec.Struct):
    """What format 1 lacks: several targets, a space of tasks, and tests."""

    targets: Annotated[int, msgspec.Meta(ge=1)] = 1
    """How many of the last tasks are targets."""
    thresholds: dict[_Name, Threshold] = {}
    space: dict[_Name, _Range | list[Feature | bool]] = {}
    tests: dict[_Name, Annotated[list[_Task], msgspec.Meta(min_length=1)]] = {}


class Header(_Format):
    """The contents of `recording.json`."""

    versions: dict[_Name, _Name]
    name: _Name
    seed: Annotated[int, msgspec.Meta(ge=0)]
    policy: _Name
    own_learner: bool
    """Whether the learner was given in Python, and not by the scenario."""
    folder: str
    """The way from the recording to where the scenario's paths start, if it has any."""
    threshold: Threshold | None
    scenario: dict[str, Any]
    tasks: Any
    """As they were written, so that their digest holds when a later release adds a field."""
    tasks_digest: str
    """No domain checks the tasks again, so this must."""
    skipped: list[tuple[_Name, _Name]]
    roles: Any = None
    """A `_Roles`, as it was written."""

    def digest(self, layouts: Mapping[str, str], count: int) -> str:
        """Of all that decides the run, with the first `count` layouts."""
        kept = list(layouts.items())[:count]
        parts = [self.seed, self.threshold, self.scenario, self.tasks_digest, kept]
        return _digest(parts if self.roles is None else [*parts, self.roles])

    def to_scenario(self, folder: Path, layouts: Mapping[str, str], trust: bool) -> Scenario:
        if _digest(self.tasks) != self.tasks_digest:
            raise ValueError("its tasks have changed since the run")
        tasks = [task.to_task() for task in msgspec.convert(self.tasks, list[_Task])]
        tasks = [
            dataclasses.replace(t, map=layouts[t.name], pinned=True) if t.name in layouts else t
            for t in tasks
        ]
        roles = msgspec.convert(self.roles or {}, _Roles)
        pool, targets = tasks[: -roles.targets], tasks[::-1][: roles.targets]
        first = {targets[0].name: self.threshold} if self.threshold else {}
        thresholds = roles.thresholds or first
        if thresholds and thresholds.keys() != {target.name for target in targets}:
            raise ValueError("its thresholds are not those of its targets")
        space = {
            name: Choices(tuple(axis)) if isinstance(axis, list) else Range(axis.low, axis.high)
            for name, axis in roles.space.items()
        }
        tests = [Test(name, tuple(map(_Task.to_task, each))) for name, each in roles.tests.items()]
        skipped = [Skipped(*pair) for pair in self.skipped]
        resolved = Resolved(Tasks(targets, pool, skipped, TaskSpace(space), tests), thresholds)

        start = (folder / self.folder).absolute()
        origin = Origin(self.name, start, str(folder / HEADER), trusted=trust)
        table = migrated_scenario(self.scenario) if self.format == 1 else self.scenario
        return Scenario(table, origin, resolved)


def new_header(result: Result, own_learner: bool, folder: Path) -> Header:
    """The header of the run of `result`, for a recording in `folder`."""
    scenario = result.scenario
    table = plain(scenario.file.model_dump())
    for key, value in table.items():
        _check_storable(value, key)
    way = os.path.relpath(scenario.origin.folder.resolve(), folder.resolve())
    tasks = msgspec.to_builtins(_stored(scenario.tasks))
    space: dict[str, Any] = {
        name: _Range(axis.low, axis.high) if isinstance(axis, Range) else list(axis.values)
        for name, axis in scenario.space.axes.items()
    }
    tests = {test.name: _stored(test.levels) for test in scenario.tests}
    roles = _Roles(len(scenario.targets), dict(scenario.thresholds), space, tests)
    return Header(
        format=FORMAT,
        versions=versions(),
        name=printable(scenario.name),
        seed=result.seed,
        policy=printable(result.policy),
        own_learner=own_learner,
        folder="." if scenario.domain.self_contained else Path(way).as_posix(),
        threshold=scenario.threshold,
        scenario=table,
        tasks=tasks,
        tasks_digest=_digest(tasks),
        skipped=list(scenario.skipped),
        roles=msgspec.to_builtins(roles),
    )


def _stored(tasks: Sequence[Task]) -> list[_Task]:
    return msgspec.convert(tasks, list[_Task], from_attributes=True)


def read_header(folder: Path) -> Header:
    """The header of the recording in `folder`, if this release can read it."""
    path = folder / HEADER
    with reading(path):
        if not path.exists():
            why = f"it has no {HEADER}" if folder.is_dir() else "there is no such folder"
            raise AgendaSimError(f"{folder} is not a recording: {why}")
        text = path.read_text(encoding="utf-8-sig")
        found = msgspec.json.decode(text, type=_Format).format
        if found > FORMAT:
            raise AgendaSimError(
                f"{folder} is a recording in a newer format ({found}) than this release reads "
                f"({FORMAT}); upgrade agenda-sim"
            )
        return msgspec.json.decode(text, type=Header)


def _check_storable(value: Any, *key: str | int) -> None:
    """Refuse what JSON would give back changed, as a resumed run would then be another."""
    if isinstance(value, list):
        for number, each in enumerate(value):
            _check_storable(each, *key, number)
    elif isinstance(value, dict) and all(isinstance(name, str) for name in value):
        for name, each in value.items():
            _check_storable(each, *key, name)
    elif not (math.isfinite(value) if isinstance(value, float) else isinstance(value, _SCALAR)):
        raise AgendaSimError(
            f"{value!r:.80} cannot be recorded; give a finite number, text, or a list or table of "
            "them, and name code as file.py:name",
            key,
        )


def _digest(value: object) -> str:
    return hashlib.sha256(msgspec.json.encode(value)).hexdigest()


def versions() -> dict[str, str]:
    """The versions of Python and of the libraries that can change a run."""
    names = [*_LIBRARIES, *(name for name in _EXTRAS if name in sys.modules)]
    return {name: version(name) for name in names} | {"python": platform.python_version()}
