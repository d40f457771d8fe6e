"""What can be read from any Block Dude map without a search: its descriptors and its step cap."""

import numpy as np
from numpy.typing import NDArray

from agenda_sim.tasks.maps import Grid, find_one, to_marks
from agenda_sim.tasks.task import Descriptor

from .game import standing_room
from .generators import blocks_to_climb
from .layout import STEP_CAP, TALLEST
from .rules import AGENT, BLOCK, BRICK, EXIT

_HANDLING_STEPS = 4
"""Those that go with each crossing of a level: turning, picking up and putting down."""


def as_corridor(grid: Grid) -> Descriptor:
    """The size, the blocks, and the stacks of bricks above the lowest. Outer walls don't count."""
    stacks = _stacks(grid)
    heights = (stacks[stacks < len(grid)] - stacks.min()).tolist()
    size = {"width": grid.shape[1], "height": grid.shape[0], "blocks": _blocks(grid)}
    return size | {f"columns_{height}": heights.count(height) for height in range(1, TALLEST + 1)}


def as_terraces(grid: Grid) -> Descriptor:
    """The features of the terraces that are most like this map."""
    way = _way(grid)
    rises = [rise for rise in np.diff(_stacks(way)).tolist() if rise > 0] or [1]
    walls, blocks = len(rises), _blocks(grid)
    return {
        "walls": walls,
        "wall_height": max(rises),
        "gap": max(1, (way.shape[1] - 1 - blocks) // walls - 2),
        "spare_blocks": max(0, (blocks - sum(map(blocks_to_climb, rises))) // walls),
    }


def roomy_cap(grid: Grid) -> int:
    """Steps enough to cross the whole level and come back, once alone and once for each block."""
    return 2 * (_blocks(grid) + 1) * (standing_room(to_marks(grid)) + _HANDLING_STEPS)


def step_cap(grid: Grid) -> int:
    """The usual cap for a small map or a short corridor, and a roomy one for any other."""
    return STEP_CAP if _is_short_corridor(grid) else max(STEP_CAP, roomy_cap(grid))


def _is_short_corridor(grid: Grid) -> bool:
    """Whether it has no overhang and at most one high wall, with blocks near enough to it."""
    if _stacks(grid).sum() != np.count_nonzero(grid == BRICK):
        return False
    way = _way(grid)
    rises = np.diff(_stacks(way))
    steps, high = way.shape[1], np.flatnonzero(rises > 1)
    if len(high) != 1:
        return not len(high) and steps <= STEP_CAP
    needed = blocks_to_climb(int(rises[high[0]]))
    hauls = np.sort(1 + high[0] - np.nonzero(way[:, : high[0] + 1] == BLOCK)[1])[:needed]
    return len(hauls) == needed and steps + 2 * (hauls + 2).sum() <= STEP_CAP


def _way(grid: Grid) -> Grid:
    """The columns from the agent to the exit, in that order."""
    agent, exit_ = find_one(grid, AGENT, "agent")[1], find_one(grid, EXIT, "exit")[1]
    return grid[:, agent : exit_ + 1] if agent <= exit_ else grid[:, exit_ : agent + 1][:, ::-1]


def _stacks(grid: Grid) -> NDArray[np.int64]:
    """How many bricks rise from the bottom of each column."""
    return np.logical_and.accumulate(grid[::-1] == BRICK, axis=0).sum(axis=0)


def _blocks(grid: Grid) -> int:
    return int(np.count_nonzero(grid == BLOCK))
