"""Gridworld as a domain: its two families of levels, its defaults, and a game for each task."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, ClassVar, Literal

import numpy as np
from pydantic import Field

from agenda_sim.tasks.domain import Features
from agenda_sim.tasks.game import Game
from agenda_sim.tasks.maps import MAX_SIDE, Grid, any_of, grid_text, to_marks
from agenda_sim.tasks.task import Descriptor, Task

from ..families import Family, FamilyDomain, GameOptions, generated
from . import layout, routes
from .game import Gridworld, read_map
from .generators import DENSEST_SCATTER, Hazards, Mazes, maze_cap
from .kit import KIT
from .rules import EMPTY, FIRE, PIT, START, TREASURE, WALL, GridOptions
from .simplify import crops

_MOVE_AN_END = 0.2
"""The chance that an edit moves the start or a treasure."""


class HazardFeatures(Features):
    """The features of an open grid with pits and fires, as in the curriculum paper."""

    width: int = Field(default=10, ge=1, le=MAX_SIDE)
    height: int = Field(default=10, ge=1, le=MAX_SIDE)
    pits: int = Field(default=10, ge=0)
    fires: int = Field(default=10, ge=0)
    treasures: int = Field(default=1, ge=0)


class MazeFeatures(Features):
    """The features of a grid with walls."""

    style: Literal["scattered", "maze"] = "maze"
    width: int = Field(default=9, ge=2, le=MAX_SIDE)
    height: int = Field(default=9, ge=1, le=MAX_SIDE)
    walls: float = Field(default=1.0, ge=0, le=1)


class GridworldOptions(GameOptions):
    """Gridworld's `[game]` table."""

    levels: Literal["hazards", "mazes"] = "hazards"
    rewards: Literal["steps", "sparse"] = "steps"


class GridworldDomain(FamilyDomain):
    """Gridworld's tasks."""

    features = HazardFeatures
    options = GridworldOptions
    families: ClassVar = {
        "hazards": Family(HazardFeatures),
        "mazes": Family(MazeFeatures, {"rewards": "sparse"}),
    }
    level_kit = KIT
    derived_settings: ClassVar = {
        "learner": {"transfer": "optimistic"},
        "sources": {"stop": "mastered", "streak_episodes": 2, "cap_steps": 10_000_000},
    }

    def describe(self, features: Any) -> Descriptor:
        descriptor: Any = super().describe(features)
        if not self._mazes:
            layout.check_fits(**descriptor)
        return descriptor

    def describe_map(self, text: str) -> Descriptor:
        """A map counts as a true maze if no four open cells form a square."""
        grid = read_map(text)
        size = {"width": grid.shape[1], "height": grid.shape[0]}
        if not self._mazes:
            counts = {"pits": PIT, "fires": FIRE, "treasures": TREASURE}
            return size | {name: int((grid == mark).sum()) for name, mark in counts.items()}
        walls = grid == WALL
        if (walls[1:, 1:] | walls[1:, :-1] | walls[:-1, 1:] | walls[:-1, :-1]).all():
            return {"style": "maze", **size, "walls": 1.0}
        share = np.count_nonzero(walls) / walls.size / DENSEST_SCATTER
        return {"style": "scattered", **size, "walls": min(1.0, round(float(share), 3))}

    def factors(self, descriptor: Any) -> tuple[float, ...] | None:
        """Among walls, an agent must tell more situations apart, and most of all in a true maze."""
        if not self._mazes:
            return super().factors(descriptor)
        walls = descriptor["walls"] * (2 if descriptor["style"] == "maze" else 1)
        return descriptor["width"], descriptor["height"], 4.0**walls

    def flags(self, descriptor: Any) -> tuple[bool, ...]:
        if not self._mazes:
            return super().flags(descriptor)
        return descriptor["walls"] > 0, descriptor["style"] == "maze"

    def build(self, task: Task) -> Game:
        if task.map is not None:
            return self._game_of(read_map(task.map))
        features = self.checked_descriptor(task)
        width, height = features["width"], features["height"]
        if self._mazes:
            mazes = Mazes(width, height, features["walls"], features["style"] == "maze")
            return generated(Gridworld, self._options, mazes, task)
        if self.splits_layouts(task):
            hazards = Hazards(**features, step_cap=routes.cap_for(width + height - 2))
            return generated(Gridworld, self._options, hazards, task)
        return self._game_of(layout.lay_out(**features, seed=task.layout_seed))

    def has_chance(self, task: Task) -> bool:
        return task.fresh

    def edited(self, grid: Grid, rng: np.random.Generator) -> Grid | None:
        """Move the start or a treasure, or else add or remove an obstacle of the family's kind."""
        cell = rng.integers(grid.size)
        if grid.flat[cell] in (START, TREASURE):
            return None
        if rng.random() < _MOVE_AN_END:
            end = rng.choice(np.flatnonzero(any_of(grid, START + TREASURE)))
            grid.flat[cell], grid.flat[end] = grid.flat[end], EMPTY
        elif grid.flat[cell] == EMPTY:
            grid.flat[cell] = WALL if self._mazes else (PIT, FIRE)[rng.integers(2)]
        else:
            grid.flat[cell] = EMPTY
        return grid

    def simplify(self, target: Task) -> Iterable[Task]:
        game = self.build(target)
        for distance, crop in crops(game) if isinstance(game, Gridworld) else ():
            yield self.map_task(f"near-{distance}", grid_text(crop))

    def _game_of(self, grid: Grid) -> Gridworld:
        step_cap = maze_cap(*grid.shape) if self._mazes else routes.step_cap(grid)
        return Gridworld(self._options, to_marks(grid), step_cap)

    @cached_property
    def _mazes(self) -> bool:
        return self.settings.levels == "mazes"

    @cached_property
    def _options(self) -> GridOptions:
        return GridOptions(self.settings.sees_view, self.settings.rewards == "sparse")
