"""Random Block Dude levels, drawn by compiled code."""

from typing import NamedTuple

from agenda_sim.jit.compiling import compiled
from agenda_sim.tasks import levels
from agenda_sim.tasks.levels import Limits
from agenda_sim.tasks.maps import Marks
from agenda_sim.tasks.streams import Stream, below

from ..drawing import copy, scatter
from .rules import BLOCK_CODE, BRICK_CODE, EMPTY_CODE, EXIT_CODE, RIGHT_CODE

SLACK = 2
"""A corridor's blocks are spread over so many more cells than their number."""
_SKY = 4
"""The rows above the highest wall of terraces, so that the ceiling is out of view."""
_LEAST_CAP = 20
_DEEPEST_DROP = 2


@compiled
def blocks_to_climb(height: int) -> int:
    """The number of blocks in a staircase up a wall."""
    return height * (height - 1) // 2


@compiled
def _floor_steps(length: int, wall: int) -> int:
    """The steps allowed for crossing one floor and climbing the wall at its end."""
    return 3 * length + wall * (wall - 1) * (length + 5)


class Terraces(NamedTuple):
    """Floors that rise to the right. Each has a wall at its end, and the blocks to climb it."""

    walls: int
    wall_height: int
    gap: int
    spare_blocks: int
    step_cap: int = 0
    """The cap of every level, or 0 for one that fits each."""

    @property
    def limits(self) -> Limits:
        length = 1 + blocks_to_climb(self.wall_height) + self.spare_blocks + self.gap
        cap = self.step_cap or _LEAST_CAP + self.walls * _floor_steps(length, self.wall_height)
        return Limits(1 + self.walls * self.wall_height + _SKY, self.walls * (length + 1) + 1, cap)


@compiled
def _next_terrace(terraces: Terraces, number: int, floor: int, rng: Stream) -> tuple[int, int, int]:
    """The height of a wall, the length of the floor before it, and the level of the next floor."""
    wall = terraces.wall_height
    if number < terraces.walls - 1 and below(rng, 2):
        wall = 1 + below(rng, wall)
    length = 1 + blocks_to_climb(wall) + terraces.spare_blocks + terraces.gap
    return wall, length, max(floor, floor + wall - below(rng, _DEEPEST_DROP + 1))


@levels.draw.register
def draw_terraces(terraces: Terraces, cells: Marks, rng: Stream) -> tuple[int, int, int]:
    """The terraces are drawn twice from the same random numbers: first to measure the map."""
    start, floor, top, width, step_cap = rng[0], 1, 1, 1, _LEAST_CAP
    for number in range(terraces.walls):
        wall, length, next_floor = _next_terrace(terraces, number, floor, rng)
        top, floor = max(top, floor + wall), next_floor
        width, step_cap = width + length + 1, step_cap + _floor_steps(length, wall)
    height = top + _SKY
    grid = cells[: height * width].reshape(height, width)
    cells[: height * width] = EMPTY_CODE

    floor, left = 1, 0
    for number in range(terraces.walls):
        block_bits, rng[0] = rng[0], start
        wall, length, next_floor = _next_terrace(terraces, number, floor, rng)
        start, rng[0] = rng[0], block_bits
        ground, right = height - floor, left + length
        grid[ground:, left:right] = BRICK_CODE
        grid[ground - wall :, right] = BRICK_CODE
        blocks = blocks_to_climb(wall) + terraces.spare_blocks
        scatter(grid[ground - 1][left + 1 : right - 1], EMPTY_CODE, BLOCK_CODE, blocks, rng)
        if number == terraces.walls - 1:
            grid[ground - wall :, right + 1] = BRICK_CODE
            grid[ground - wall - 1, right + 1] = EXIT_CODE
        floor, left = next_floor, right + 1
    grid[height - 2, 0] = RIGHT_CODE
    return height, width, terraces.step_cap or step_cap


class Corridors(NamedTuple):
    """One corridor, with its blocks placed anew."""

    empty: Marks
    """The corridor without its blocks."""
    first_column: int
    blocks: int
    step_cap: int

    @property
    def limits(self) -> Limits:
        return Limits(self.empty.shape[0], self.empty.shape[1], self.step_cap)


@levels.draw.register
def draw_corridor(corridors: Corridors, cells: Marks, rng: Stream) -> tuple[int, int, int]:
    """The blocks lie just before the columns."""
    height, width = corridors.empty.shape
    copy(corridors.empty, cells)
    floor, end = (height - 2) * width, corridors.first_column
    begin = max(1, end - corridors.blocks - SLACK)
    scatter(cells[floor + begin : floor + end], EMPTY_CODE, BLOCK_CODE, corridors.blocks, rng)
    return height, width, corridors.step_cap
