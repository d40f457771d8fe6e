"""A family of Gymnasium environments, described by a scenario alone."""

import copy
import functools
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, ClassVar, Self

from agenda_sim.tasks.domain import GAMES_KEPT, Domain
from agenda_sim.tasks.judge import AUTO, Env, Judge, JudgedEnv
from agenda_sim.tasks.task import TARGET, Task

from . import probing
from .environment import TaskEnv
from .family import Family
from .game import ExternalGame
from .instance import Pools
from .recipe import TASK_KEYS, Recipe
from .statistics import Statistics

_TASKS_CHECKED = 48
_TASKS_TRIED_FOR_WINS = 6


class GymnasiumDomain(Domain):
    """The domain `gymnasium`, whose `[game]` table says how to make a task's environment."""

    options = Recipe
    settings: Recipe
    restorable = False
    draws_fresh = True
    defaults: ClassVar = {
        "agenda": {"budget_steps": 200_000, "bout_steps": 1_000},
        "evaluation": {"every_steps": 1_000, "episodes": 10},
    }

    def __init__(self, settings: Mapping[str, Any] | None = None, folder: Path = Path()) -> None:
        super().__init__(settings, folder)
        self.features = self.settings.feature_model()
        self._family = Family(self.settings, folder, self.task(TARGET, {}))
        self._pools = Pools(self._family.maker, None)
        self._wins_checked: set[bool] = set()

    @classmethod
    def complete(cls, settings: Mapping[str, Any], target: Mapping[str, Any]) -> dict[str, Any]:
        """Unless the scenario declares features, they are the target's. So are their defaults."""
        features = {name: value for name, value in target.items() if name not in TASK_KEYS}
        if "features" not in settings:
            return {**settings, "features": features}
        declared = copy.copy(settings["features"])
        for name in features.keys() & declared if isinstance(declared, dict) else ():
            kinds = type(declared[name]), type(features[name])
            if kinds[0] is kinds[1] or kinds == (float, int):
                declared[name] = kinds[0](features[name])
        return {**settings, "features": declared}

    def build(self, task: Task) -> ExternalGame:
        return ExternalGame(task, self._family, self._pools)

    def make_env(self, task: Task, render_mode: str | None = None) -> Env:
        self._family.facts(task)
        return TaskEnv(task, self.settings, self._pools.current.unpooled(), render_mode)

    def judged(self, env: Env) -> Env:
        return env if isinstance(env, TaskEnv) else JudgedEnv(Judge(env, self.settings.success))

    def check(self, tasks: Sequence[Task]) -> None:
        """Only a sample is made. Any other task's spaces are checked when it is first played."""
        family, sample = self._family, _sample(tasks, _TASKS_CHECKED)
        probing.check_interface(family.trial(tasks[-1]))
        for task in sample:
            family.facts(task)
        probing.check_one_world(functools.partial(family.trial, tasks[-1]))
        levels = [task for task in tasks if not task.fresh]
        if levels and not self.settings.takes_layout_seed:
            probing.check_level(family.trial(levels[-1]))

    def check_wins(self, tasks: Sequence[Task], required: bool) -> None:
        if self.settings.success == AUTO and required not in self._wins_checked:
            smallest = min(tasks, key=lambda task: task.states)
            sample = [smallest, *_sample(tasks, _TASKS_TRIED_FOR_WINS)]
            probing.check_wins(map(self._family.trial, dict.fromkeys(sample)), required)
            self._wins_checked.add(required)

    def has_chance(self, task: Task) -> bool:
        return self._family.has_chance(task)

    def for_run(self) -> Self:
        own = copy.copy(self)
        own._pools = Pools(self._family.maker, Statistics())
        build = functools.partial(ExternalGame, family=self._family, pools=own._pools)
        own.game = functools.lru_cache(GAMES_KEPT)(build)
        return own

    def evaluating(self) -> AbstractContextManager[object]:
        return self._pools.evaluating()

    def statistics(self) -> dict[str, Any]:
        return self._pools.statistics.save() if self._pools.statistics else {}

    def restore_statistics(self, arrays: Mapping[str, Any]) -> None:
        if self._pools.statistics:
            self._pools.statistics.load(arrays)


def _sample(tasks: Sequence[Task], most: int) -> list[Task]:
    """Up to `most` tasks: some from each end, where tests and targets are, and some between."""
    if len(tasks) <= most:
        return list(tasks)
    third = most // 3
    spread = [tasks[len(tasks) * (2 * i + 1) // (2 * third)] for i in range(third)]
    return [*tasks[:third], *spread, *tasks[-third:]]
