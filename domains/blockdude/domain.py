"""Block Dude as a domain: its two families of levels, its defaults, and a game for each task."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, ClassVar, Literal

import numpy as np
from pydantic import Field

from agenda_sim.errors import ImpossibleTask
from agenda_sim.tasks.domain import Features
from agenda_sim.tasks.game import Game
from agenda_sim.tasks.maps import MAX_SIDE, Grid, grid_text, to_marks
from agenda_sim.tasks.task import Descriptor, Task

from ..families import Family, FamilyDomain, GameOptions, generated
from . import edits, layout, measures
from .game import BlockDude, read_map
from .generators import Terraces, blocks_to_climb
from .kit import KIT
from .simplify import crops
from .tables import BlockOptions

MAX_CAP_STEPS = 10**9

_HEIGHTS = range(1, layout.TALLEST + 1)
_LARGE = 10
"""The authors' binary descriptor asks whether the width and the height exceed this."""


class CorridorFeatures(Features):
    """The features of a corridor, as in the curriculum paper."""

    width: int = Field(default=10, ge=2, le=MAX_SIDE)
    height: int = Field(default=8, ge=2, le=MAX_SIDE)
    blocks: int = Field(default=1, ge=0, le=MAX_SIDE)
    columns_1: int = Field(default=0, ge=0, le=MAX_SIDE)
    columns_2: int = Field(default=1, ge=0, le=MAX_SIDE)
    columns_3: int = Field(default=0, ge=0, le=MAX_SIDE)
    columns_4: int = Field(default=0, ge=0, le=MAX_SIDE)


class TerraceFeatures(Features):
    """The features of terraces."""

    walls: int = Field(default=1, ge=1)
    wall_height: int = Field(default=2, ge=1)
    gap: int = Field(default=4, ge=1)
    spare_blocks: int = Field(default=0, ge=0)


class BlockDudeOptions(GameOptions):
    """Block Dude's `[game]` table."""

    levels: Literal["corridors", "terraces"] = "corridors"
    rewards: Literal["steps", "sparse"] = "steps"
    end_when_trapped: bool = True
    cap_steps: int | None = Field(default=None, ge=1, le=MAX_CAP_STEPS)


class BlockDudeDomain(FamilyDomain):
    """Block Dude's tasks."""

    features = CorridorFeatures
    options = BlockDudeOptions
    families: ClassVar = {
        "corridors": Family(CorridorFeatures),
        "terraces": Family(TerraceFeatures, {"rewards": "sparse"}),
    }
    derived_settings: ClassVar = {
        "learner": {"transfer": "optimistic"},
        "sources": {"stop": "mastered", "streak_episodes": 3, "cap_steps": 10_000_000},
    }
    format_1_game: ClassVar = {"cap_steps": 200}
    level_kit = KIT

    def describe(self, features: Any) -> Descriptor:
        descriptor: Any = super().describe(features)
        if not self._terraces:
            layout.check_fits(*_corridor(descriptor))
        elif (side := max(Terraces(**descriptor).limits[:2])) > MAX_SIDE:
            raise ImpossibleTask(
                f"these terraces could be {side:,} cells long or high; the limit is {MAX_SIDE:,}"
            )
        return descriptor

    def describe_map(self, text: str) -> Descriptor:
        return (measures.as_terraces if self._terraces else measures.as_corridor)(read_map(text))

    def factors(self, descriptor: Any) -> tuple[float, ...] | None:
        """On terraces, each block that a staircase needs doubles the states."""
        if not self._terraces:
            return super().factors(descriptor)
        stairs = 2.0 ** min(blocks_to_climb(descriptor["wall_height"]), MAX_SIDE // 2)
        return descriptor["walls"], stairs, 1 + descriptor["gap"], 1 + descriptor["spare_blocks"]

    def flags(self, descriptor: Any) -> tuple[bool, ...]:
        """As the authors do: a tall column also counts as every shorter one."""
        if self._terraces:
            tall = (descriptor["wall_height"] >= height for height in _HEIGHTS)
            return (descriptor["walls"] > 1, descriptor["spare_blocks"] > 0, *tall)
        width, height, blocks, columns = _corridor(descriptor)
        tallest = max(columns, default=0)
        return (width > _LARGE, height > _LARGE, blocks > 0, *(tallest >= h for h in _HEIGHTS))

    def build(self, task: Task) -> Game:
        if task.map is not None:
            return self._game_of(read_map(task.map))
        descriptor, cap = self.checked_descriptor(task), self.settings.cap_steps
        if self._terraces:
            terraces = Terraces(**descriptor, step_cap=cap or 0)
            return generated(BlockDude, self._options, terraces, task)
        corridor, cap = _corridor(descriptor), cap or layout.STEP_CAP
        if self.splits_layouts(task):
            return generated(BlockDude, self._options, layout.generator(*corridor, cap), task)
        return BlockDude(self._options, to_marks(layout.lay_out(*corridor, task.layout_seed)), cap)

    def has_chance(self, task: Task) -> bool:
        return task.fresh

    def edited(self, grid: Grid, rng: np.random.Generator) -> Grid | None:
        return edits.edited(grid, rng)

    def simplify(self, target: Task) -> Iterable[Task]:
        game = self.build(target)
        for distance, crop in crops(game.grid) if isinstance(game, BlockDude) else ():
            if not self._game_of(crop).is_hopeless():
                yield self.map_task(f"near-{distance}", grid_text(crop))

    def _game_of(self, grid: Grid) -> BlockDude:
        fitting_cap = measures.roomy_cap if self._terraces else measures.step_cap
        cap = self.settings.cap_steps or fitting_cap(grid)
        return BlockDude(self._options, to_marks(grid), cap)

    @cached_property
    def _terraces(self) -> bool:
        return self.settings.levels == "terraces"

    @cached_property
    def _options(self) -> BlockOptions:
        sparse = self.settings.rewards == "sparse"
        return BlockOptions(self.settings.sees_view, sparse, self.settings.end_when_trapped)


def _corridor(descriptor: Any) -> tuple[int, int, int, list[int]]:
    columns = [h for h in reversed(_HEIGHTS) for _ in range(descriptor[f"columns_{h}"])]
    return descriptor["width"], descriptor["height"], descriptor["blocks"], columns
