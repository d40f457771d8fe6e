"""Block Dude as a domain: its features, its defaults, and a game for each task."""

from collections.abc import Iterable
from typing import Any, ClassVar

from pydantic import Field

from agenda_sim.settings import Settings
from agenda_sim.tasks.domain import Domain, Features
from agenda_sim.tasks.maps import MAX_SIDE, grid_text
from agenda_sim.tasks.task import Descriptor, Task

from . import layout
from .game import BLOCK, BlockDude, read_map
from .kit import KIT
from .simplify import crops

_HEIGHTS = range(1, layout.TALLEST + 1)
_LARGE = 10
"""The authors' binary descriptor asks whether the width and the height exceed this."""


class BlockDudeFeatures(Features):
    width: int = Field(default=10, ge=2, le=MAX_SIDE)
    height: int = Field(default=8, ge=2, le=MAX_SIDE)
    blocks: int = Field(default=1, ge=0, le=MAX_SIDE)
    columns_1: int = Field(default=0, ge=0, le=MAX_SIDE)
    columns_2: int = Field(default=1, ge=0, le=MAX_SIDE)
    columns_3: int = Field(default=0, ge=0, le=MAX_SIDE)
    columns_4: int = Field(default=0, ge=0, le=MAX_SIDE)


class BlockDudeOptions(Settings):
    end_when_trapped: bool = True


class BlockDudeDomain(Domain):
    features = BlockDudeFeatures
    options = BlockDudeOptions
    self_contained = True
    level_kit = KIT
    derived_settings: ClassVar = {
        "learner": {"transfer": "optimistic"},
        "sources": {"stop": "mastered", "streak_episodes": 3, "cap_steps": 10_000_000},
    }

    def describe(self, features: BlockDudeFeatures) -> Descriptor:
        descriptor = super().describe(features)
        layout.check_fits(*_corridor(descriptor))
        return descriptor

    def describe_map(self, text: str) -> Descriptor:
        grid = read_map(text)
        heights = layout.column_heights(grid)
        size = {
            "width": grid.shape[1],
            "height": grid.shape[0],
            "blocks": int((grid == BLOCK).sum()),
        }
        return size | {f"columns_{height}": heights.count(height) for height in _HEIGHTS}

    def flags(self, descriptor: Descriptor) -> tuple[bool, ...]:
        """As the authors do: a tall column also counts as every shorter one."""
        width, height, blocks, columns = _corridor(descriptor)
        tallest = max(columns, default=0)
        return (width > _LARGE, height > _LARGE, blocks > 0, *(tallest >= h for h in _HEIGHTS))

    def build(self, task: Task) -> BlockDude:
        if task.map is None:
            grid = layout.lay_out(*_corridor(task.descriptor), task.layout_seed)
        else:
            grid = read_map(task.map)
        return BlockDude(grid, self.settings.end_when_trapped)

    def simplify(self, target: Task) -> Iterable[Task]:
        for distance, crop in crops(self.build(target).grid):
            if not BlockDude(crop).is_hopeless():
                yield self.map_task(f"near-{distance}", grid_text(crop))


def _corridor(descriptor: Any) -> tuple[int, int, int, list[int]]:
    columns = [h for h in reversed(_HEIGHTS) for _ in range(descriptor[f"columns_{h}"])]
    return descriptor["width"], descriptor["height"], descriptor["blocks"], columns
