"""The Arena as a domain: its two sets of features, its two agents, and a game for each task."""

from functools import cached_property
from typing import ClassVar, Literal

import numpy as np
from pydantic import Field

from agenda_sim.errors import AgendaSimError
from agenda_sim.tasks.domain import Features
from agenda_sim.tasks.game import Game
from agenda_sim.tasks.maps import Grid, any_of, to_marks
from agenda_sim.tasks.task import Descriptor, Task

from ..families import Family, FamilyDomain, GameOptions, generated
from . import layout
from .game import Arena, read_map, step_cap
from .generators import Rooms
from .kit import KIT
from .layout import MAX_LEVEL, MAX_OFFSET
from .rules import APPLE, FLOOR, LAVA, START, ZOMBIE
from .tables import RoomOptions

_SEARCH_ROOM = {"distance": 1, "zombies": 1}
_APPLE_ROOM = {"apple_x": 4, "apple_z": 12}


class ArenaFeatures(Features):
    """The features of a room. Giving `apple_x` or `apple_z` asks for the apple room."""

    lava: int = Field(default=1, ge=0, le=MAX_LEVEL)
    distance: int | None = Field(default=None, ge=0, le=MAX_LEVEL)
    zombies: int | None = Field(default=None, ge=0, le=MAX_LEVEL)
    apple_x: int | None = Field(default=None, ge=0, le=MAX_OFFSET)
    apple_z: int | None = Field(default=None, ge=2, le=MAX_OFFSET)


class ArenaOptions(GameOptions):
    """The Arena's `[game]` table."""

    levels: Literal["rooms"] = "rooms"
    agent: Literal["fighter", "runner"] = "fighter"


class ArenaDomain(FamilyDomain):
    """The Arena's tasks."""

    features = ArenaFeatures
    options = ArenaOptions
    families: ClassVar = {"rooms": Family(ArenaFeatures)}
    level_kit = KIT
    defaults: ClassVar = {
        "learner": {"gamma": 0.9},
        "evaluation": {"every_steps": 500, "episodes": 20},
    }

    def describe(self, features: ArenaFeatures) -> Descriptor:
        given = features.model_dump(exclude={"layout_seed", "lava"}, exclude_none=True)
        room = _APPLE_ROOM if given.keys() & _APPLE_ROOM.keys() else _SEARCH_ROOM
        if given.keys() - room.keys():
            raise AgendaSimError(
                "a room has either distance and zombies, or apple_x and apple_z, and a source "
                f"has the same as its target; found {', '.join(given)}"
            )
        return {"lava": features.lava} | room | given

    def describe_map(self, text: str) -> Descriptor:
        return layout.levels(read_map(text))

    def build(self, task: Task) -> Game:
        if task.map is not None:
            return self._game_of(read_map(task.map))
        features = self.checked_descriptor(task)
        plan = (layout.apple_room if "apple_x" in features else layout.search_room)(**features)
        if not self.splits_layouts(task):
            return self._game_of(layout.lay_out(plan, task.layout_seed))
        rooms = Rooms(to_marks(plan.bare), plan.pools, plan.apples, step_cap(plan.bare))
        return generated(Arena, self._options, rooms, task)

    def has_chance(self, task: Task) -> bool:
        return task.fresh or task.descriptor.get("zombies", 1) != 0

    def edited(self, grid: Grid, rng: np.random.Generator) -> Grid | None:
        """Move the start, an apple, a zombie or a pool of lava to an empty cell."""
        cell = rng.integers(grid.size)
        if grid.flat[cell] != FLOOR:
            return None
        thing = rng.choice(np.flatnonzero(any_of(grid, START + APPLE + ZOMBIE + LAVA)))
        grid.flat[cell], grid.flat[thing] = grid.flat[thing], FLOOR
        return grid

    def _game_of(self, grid: Grid) -> Arena:
        return Arena(self._options, to_marks(grid), step_cap(grid))

    @cached_property
    def _options(self) -> RoomOptions:
        return RoomOptions(self.settings.agent == "runner", self.settings.sees_view)
