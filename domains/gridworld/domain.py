"""Gridworld as a domain: its features, its defaults, and a game for each task."""

from collections.abc import Iterable
from typing import Any, ClassVar

from pydantic import Field

from agenda_sim.tasks.domain import Domain, Features
from agenda_sim.tasks.maps import MAX_SIDE, grid_text
from agenda_sim.tasks.task import Descriptor, Task

from . import layout
from .game import Gridworld, read_map
from .kit import KIT
from .rules import FIRE, PIT, TREASURE
from .simplify import crops


class GridworldFeatures(Features):
    width: int = Field(default=10, ge=1, le=MAX_SIDE)
    height: int = Field(default=10, ge=1, le=MAX_SIDE)
    pits: int = Field(default=10, ge=0)
    fires: int = Field(default=10, ge=0)
    treasures: int = Field(default=1, ge=0)


class GridworldDomain(Domain):
    features = GridworldFeatures
    self_contained = True
    level_kit = KIT
    derived_settings: ClassVar = {
        "learner": {"transfer": "optimistic"},
        "sources": {"stop": "mastered", "streak_episodes": 2, "cap_steps": 10_000_000},
    }

    def describe(self, features: GridworldFeatures) -> Descriptor:
        descriptor: Any = super().describe(features)
        layout.check_fits(**descriptor)
        return descriptor

    def describe_map(self, text: str) -> Descriptor:
        grid = read_map(text)
        counts = {"pits": PIT, "fires": FIRE, "treasures": TREASURE}
        size = {"width": grid.shape[1], "height": grid.shape[0]}
        return size | {feature: int((grid == mark).sum()) for feature, mark in counts.items()}

    def build(self, task: Task) -> Gridworld:
        if task.map is not None:
            return Gridworld(read_map(task.map))
        descriptor: Any = task.descriptor
        return Gridworld(layout.lay_out(**descriptor, seed=task.layout_seed))

    def simplify(self, target: Task) -> Iterable[Task]:
        for distance, crop in crops(self.build(target).grid):
            yield self.map_task(f"near-{distance}", grid_text(crop))
