"""The tasks of a scenario: its targets, its sources and its tests."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from ..engine.plan import Test
from ..errors import AgendaSimError, under
from ..tasks.domain import Domain
from ..tasks.space import TaskSpace
from ..tasks.task import TARGET, Task
from .held_out import read_tests
from .pool import MAX_TASKS, Skipped, check_size, read_pool
from .schema import ScenarioFile
from .task_table import read_task

TASK_TABLES = "domain", "game", "target", "targets", "pool", "tasks", "tests", "derive"
"""The keys of a scenario that decide its tasks."""


class Tasks(NamedTuple):
    """Every task that a scenario gives."""

    targets: Sequence[Task]
    pool: Sequence[Task]
    skipped: Sequence[Skipped] = ()
    space: TaskSpace = TaskSpace()
    tests: Sequence[Test] = ()


def build_tasks(domain: Domain, file: ScenarioFile) -> Tasks:
    """The tasks of `file`, checked to fit together."""
    named: dict[str, Task] = {}
    inherited: dict[str, Any] = {}
    for place, table in file.target_tables.items():
        with under(*place):
            target = read_task(domain, table, inherited, None if file.targets else TARGET)
            if not file.targets and target.name != TARGET:
                why = f"the target is always named {TARGET!r}; [[targets]] have names of their own"
                raise AgendaSimError(why, ("name",))
            _add(named, target)
        inherited = inherited or domain.features_of(target)
    targets = list(named.values())

    with under("pool"):
        space, listed, skipped = read_pool(domain, file.pool or {}, targets)
        for task in listed:
            _add(named, task)
    with under("tasks"):
        check_size(len(listed) + len(file.tasks or []))
    for number, table in enumerate(file.tasks or []):
        with under("tasks", number):
            _add(named, read_task(domain, table, inherited, f"task-{number + 1}"))
    for task in _derived(domain, file, targets):
        if task.name not in named and len(named) <= MAX_TASKS:
            _add(named, task)

    pool = list(named.values())[len(targets) :]
    trained = [*pool, *reversed(targets)]
    with under("tests"):
        tests = read_tests(domain, file, trained, space)
    with under("game"):
        domain.check([*(test.levels[0] for test in tests), *trained])
    return Tasks(targets, pool, skipped, space, tests)


def _derived(domain: Domain, file: ScenarioFile, targets: Sequence[Task]) -> Iterator[Task]:
    """The sources cut from each target. With several targets, their names start with its name."""
    derive = file.pool is None and file.tasks is None if file.derive is None else file.derive
    for target, table in zip(targets, file.target_tables.values(), strict=True):
        # A fresh target has no one layout to cut, and cut tasks have no count of `states`.
        if derive and not target.fresh and "states" not in table:
            prefix = f"{target.name}-" if len(targets) > 1 else ""
            for task in domain.simplify(target):
                yield replace(task, name=prefix + task.name, derived=True)


def _add(named: dict[str, Task], task: Task) -> None:
    """Add `task` to those `named`, if it has a name of its own and compares with the first."""
    first = next(iter(named.values()), task)
    target = "the target" if first.name == TARGET else f"the target {first.name!r}"
    if not task.name.isprintable():
        raise AgendaSimError(f"a name should be printable, found {task.name!r}", ("name",))
    if task.name in named:
        raise AgendaSimError(f"another task is named {task.name!r}", ("name",))
    if task.descriptor.keys() != first.descriptor.keys():
        raise AgendaSimError(
            f"{task.name!r} has the features {', '.join(task.descriptor)}, but {target} has "
            + ", ".join(first.descriptor)
        )
    if task.factors and first.factors and len(task.factors) != len(first.factors):
        raise AgendaSimError(
            f"only one of {task.name!r} and {target} has `states`; give it to all or none"
        )
    named[task.name] = task
