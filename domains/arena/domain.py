"""The Arena as a domain: its two sets of features, its two agents, and a game for each task."""

from typing import Any, ClassVar, Literal

from pydantic import Field

from agenda_sim.errors import AgendaSimError
from agenda_sim.settings import Settings
from agenda_sim.tasks.domain import Domain, Features
from agenda_sim.tasks.task import Descriptor, Task

from . import layout
from .game import Arena, read_map
from .kit import KIT
from .layout import MAX_LEVEL, MAX_OFFSET

_SEARCH_ROOM = {"distance": 1, "zombies": 1}
_APPLE_ROOM = {"apple_x": 4, "apple_z": 12}


class ArenaFeatures(Features):
    """Giving `apple_x` or `apple_z` asks for the apple room."""

    lava: int = Field(default=1, ge=0, le=MAX_LEVEL)
    distance: int | None = Field(default=None, ge=0, le=MAX_LEVEL)
    zombies: int | None = Field(default=None, ge=0, le=MAX_LEVEL)
    apple_x: int | None = Field(default=None, ge=0, le=MAX_OFFSET)
    apple_z: int | None = Field(default=None, ge=2, le=MAX_OFFSET)


class ArenaOptions(Settings):
    agent: Literal["fighter", "runner"] = "fighter"


class ArenaDomain(Domain):
    features = ArenaFeatures
    options = ArenaOptions
    self_contained = True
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

    def build(self, task: Task) -> Arena:
        descriptor: Any = task.descriptor
        if task.map is not None:
            grid = read_map(task.map)
        elif "apple_x" in descriptor:
            grid = layout.apple_room(**descriptor, seed=task.layout_seed)
        else:
            grid = layout.search_room(**descriptor, seed=task.layout_seed)
        return Arena(grid, runner=self.settings.agent == "runner")
