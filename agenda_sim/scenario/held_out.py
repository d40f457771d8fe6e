"""The `[[tests]]` tables: levels that are evaluated, and never trained on."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from ..engine.plan import Test
from ..errors import AgendaSimError, under
from ..tasks.domain import Domain
from ..tasks.space import Choices, Range, TaskSpace
from ..tasks.task import FIRST_DRAWN_SEED, FRESH, Task
from .pool import values_of
from .schema import ScenarioFile
from .task_table import read_axis, read_task

MAX_TEST_LEVELS = 10_000


def read_tests(
    domain: Domain, file: ScenarioFile, trained: Sequence[Task], space: TaskSpace
) -> list[Test]:
    """The tests of `file`. `trained` are the tasks of the graph, with the first target last."""
    tests: list[Test] = []
    training = _Training(domain, trained, space)
    names, room = {task.name for task in trained}, MAX_TEST_LEVELS
    for number, table in enumerate(file.tests or []):
        with under(number):
            test = _read_test(domain, table, training.inherited, f"test-{number + 1}", room)
            for name in dict.fromkeys([test.name, *(level.name for level in test.levels)]):
                if name in names:
                    raise AgendaSimError(f"another test or task is named {name!r}", ("name",))
                names.add(name)
            for level in test.levels:
                unseen = level.fresh and (file.fresh_layouts or "layout_seed" in table)
                if found := not unseen and training.find(level):
                    cure = "map" if level.map else "layout_seed, or other features"
                    raise AgendaSimError(
                        f"the test {level.name!r} is also {found}, so it could be trained on; "
                        f"give it another {cure}"
                    )
        tests.append(test)
        room -= len(test.levels)
    return tests


def _read_test(
    domain: Domain, table: Mapping[str, Any], inherited: Mapping[str, Any], name: str, room: int
) -> Test:
    with under("layout_seed"):
        seeds = read_axis(table.get("layout_seed", 0))
        if isinstance(seeds, Range) and not seeds.whole:
            raise AgendaSimError("should be a range of whole numbers: write 5000, not 5000.0")
        if seeds.size > room:
            raise AgendaSimError(
                f"the tests have {MAX_TEST_LEVELS - room + int(seeds.size):,} levels or more; the "
                f'limit is {MAX_TEST_LEVELS:,} in all. With layout_seed = "fresh", one level '
                "stands for any number"
            )
    if "layout_seed" not in table:
        levels = [read_task(domain, table, inherited, name)]
    else:
        tables = [{**table, "layout_seed": seed} for seed in values_of(seeds)]
        levels = [read_task(domain, each, inherited, name) for each in tables]
    name = levels[0].name
    if len(levels) > 1:
        named = zip(levels, values_of(seeds), strict=True)
        levels = [replace(level, name=f"{name}-{seed}") for level, seed in named]
    return Test(name, tuple(replace(level, held_out=True) for level in levels))


class _Training:
    """The levels that a scenario offers for training."""

    def __init__(self, domain: Domain, trained: Sequence[Task], space: TaskSpace) -> None:
        self._domain, self._space = domain, space
        self.inherited = domain.features_of(trained[-1])
        self._alike = defaultdict(list)
        for task in trained:
            self._alike[frozenset(task.descriptor.items())].append(task)

    def find(self, level: Task) -> str | None:
        """Words for where among them `level` is."""
        for task in self._alike[frozenset(level.descriptor.items())]:
            if self._same_layout(task, level):
                return f"the task {task.name!r} of the pool or the targets"
        return "within the ranges of the pool" if self._in_space(level) else None

    def _same_layout(self, task: Task, level: Task) -> bool:
        if task.fresh or level.fresh:
            return task.fresh and level.map is None and _may_be_drawn(level)
        if task.map is None and level.map is None:
            return task.layout_seed == level.layout_seed
        first, second = self._domain.game(task), self._domain.game(level)
        return first.to_map(first.first_state()) == second.to_map(second.first_state())

    def _in_space(self, level: Task) -> bool:
        if level.map is not None or not self._space.is_open:
            return False
        axes = self._space.axes
        seeds = axes.get("layout_seed", Choices((self.inherited["layout_seed"],)))
        if not ((FRESH in seeds and _may_be_drawn(level)) or level.layout_seed in seeds):
            return False
        own = self._domain.features_of(level)
        values = {feature: own[feature] for feature in axes if feature in own}
        if not all(values[each] in axes[each] for each in values.keys() - {"layout_seed"}):
            return False
        rest = own.keys() - axes.keys() - {"layout_seed"}
        return all(own[feature] == self.inherited.get(feature) for feature in rest)


def _may_be_drawn(level: Task) -> bool:
    """Whether a fresh task with the same features could be played on the layout of `level`."""
    return level.fresh or level.layout_seed >= FIRST_DRAWN_SEED
