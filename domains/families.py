"""What the built-in games share: families of levels, the view, and small edits of a map."""

from abc import abstractmethod
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar, Literal, NamedTuple

import numpy as np

from agenda_sim.errors import AgendaSimError, match_name
from agenda_sim.jit.flags import fixed
from agenda_sim.settings import Settings
from agenda_sim.tasks import levels
from agenda_sim.tasks.domain import Domain, Features
from agenda_sim.tasks.fresh import FreshGame
from agenda_sim.tasks.game import Game
from agenda_sim.tasks.levels import Generator, LevelGame
from agenda_sim.tasks.maps import Grid, grid_text
from agenda_sim.tasks.task import FRESH, Task

_EDIT_TRIES = 20


class GameOptions(Settings):
    """The keys of `[game]` that every built-in game has."""

    observation: Literal["features", "view"] = "features"
    split_layouts: bool = False

    @property
    def sees_view(self) -> bool:
        """Whether the observation is the view, as compiled code takes it."""
        return fixed(self.observation == "view")


class Family(NamedTuple):
    """One kind of generated level."""

    features: type[Features]
    options: Mapping[str, Any] = {}
    """Its own defaults for `[game]`."""


class FamilyDomain(Domain):
    """A built-in game. `game.levels` names its family, or else the target's features choose it."""

    families: ClassVar[Mapping[str, Family]]
    """The first is the default."""
    self_contained = True
    draws_fresh = True

    def __init__(self, settings: Mapping[str, Any] | None = None, folder: Path = Path()) -> None:
        super().__init__(settings, folder)
        self.features = self.families[self.settings.levels].features

    @classmethod
    def complete(cls, settings: Mapping[str, Any], target: Mapping[str, Any]) -> dict[str, Any]:
        given = cls.options.parse(settings).model_dump(exclude_unset=True)
        name = given.get("levels") or cls._family_of(target)
        if name != next(iter(cls.families)):
            return {"levels": name, **cls.families[name].options, **given}
        return {"split_layouts": True, **given} if target.get("layout_seed") == FRESH else given

    @classmethod
    def _family_of(cls, target: Mapping[str, Any]) -> str:
        """The family that has the most of the keys of `target`, or the first of several."""

        def keys_known(name: str) -> int:
            known = 0
            for key in target:
                with suppress(AgendaSimError):
                    known += bool(
                        match_name("key", str(key), cls.families[name].features.model_fields)
                    )
            return known

        return max(cls.families, key=keys_known)

    def edit(self, task: Task, rng: np.random.Generator) -> str | None:
        """The edited map is never one of those that are held out for evaluation."""
        game = self.game(task)
        if isinstance(game, FreshGame):
            state = game.new_state()
            game.reset(state, rng.integers(1, 2**63, size=1, dtype=np.uint64))
            game = game.level_game(state)
        assert isinstance(game, LevelGame)
        for _ in range(_EDIT_TRIES):
            grid = self.edited(game.grid.copy(), rng)
            if grid is None or np.array_equal(grid, game.grid) or levels.is_held_out(grid):
                continue
            return grid_text(grid)
        return None

    @abstractmethod
    def edited(self, grid: Grid, rng: np.random.Generator) -> Grid | None:
        """`grid` after one random change, or None if the change that was drawn does not fit."""

    def checked_descriptor(self, task: Task) -> Any:
        """The descriptor of a generated task, checked again: a recording may hold anything."""
        descriptor = self.describe(self.features.parse(self.features_of(task)))
        if descriptor != task.descriptor:
            raise AgendaSimError(f"no level has the descriptor {dict(task.descriptor)!r:.200}")
        return descriptor

    def splits_layouts(self, task: Task) -> bool:
        """Whether a task of the default family takes its layout from the compiled generator.

        Only that generator can keep the layouts of training apart from those of evaluation.
        """
        return task.fresh or self.settings.split_layouts


def generated(kind: type[LevelGame], options: Any, generator: Generator, task: Task) -> Game:
    """The game of `task`, whose levels `generator` draws."""
    if task.fresh:
        return FreshGame(kind, options, generator, task.held_out)
    return kind(options, *levels.draw_level(generator, task.layout_seed, task.held_out))
