"""The two kinds of room, laid out from their descriptors."""

import math
from typing import NamedTuple

import numpy as np

from agenda_sim.tasks.maps import Grid
from agenda_sim.tasks.task import Descriptor

from .rules import APPLE, FLOOR, LAVA, START, ZOMBIE

MAX_LEVEL = 2
MAX_OFFSET = 100

_WIDTH, _LEAST_DEPTH, _DEPTH_PER_LEVEL = 9, 5, 4
_MARGIN = 2
"""The cells between the lone apple and the walls."""
_CELLS_PER_POOL = 16
"""Each level of lava adds a pool for every so many cells."""
_LAVA, _APPLES = range(2)


class Plan(NamedTuple):
    """What a descriptor fixes: a room without lava or loose apples, and how many of those."""

    bare: Grid
    pools: int
    apples: int


def search_room(lava: int, distance: int, zombies: int) -> Plan:
    """Distance deepens the room. Apples lie anywhere, and zombies start in the middle row."""
    grid = _empty(_LEAST_DEPTH + _DEPTH_PER_LEVEL * distance, _WIDTH)
    grid[len(grid) // 2, [1, -2][:zombies]] = ZOMBIE
    return Plan(grid, lava * _pools_per_level(grid), 2 + 2 * distance + lava)


def apple_room(lava: int, apple_x: int, apple_z: int) -> Plan:
    """One apple, so far to the right and ahead, with a zombie half-way to it."""
    middle = apple_x + _MARGIN
    grid = _empty(1 + apple_z + _MARGIN, 2 * middle + 1)
    grid[-1 - apple_z, middle + apple_x] = APPLE
    grid[-1 - apple_z // 2, middle + apple_x // 2] = ZOMBIE
    return Plan(grid, lava * _pools_per_level(grid), 0)


def lay_out(plan: Plan, seed: int) -> Grid:
    """The room with this `layout_seed`."""
    grid = plan.bare.copy()
    _pour(grid, plan.pools, seed)
    for row, column in _free_cells(grid, seed, _APPLES)[: plan.apples]:
        grid[row, column] = APPLE
    return grid


def levels(grid: Grid) -> Descriptor:
    """The descriptor that `search_room` would need for as much lava, depth and zombies."""
    return {
        "lava": math.ceil((grid == LAVA).sum() / _pools_per_level(grid)),
        "distance": max(0, math.ceil((len(grid) - _LEAST_DEPTH) / _DEPTH_PER_LEVEL)),
        "zombies": int((grid == ZOMBIE).sum()),
    }


def _empty(depth: int, width: int) -> Grid:
    grid = np.full((depth, width), FLOOR)
    grid[-1, width // 2] = START
    return grid


def _pools_per_level(grid: Grid) -> int:
    return max(1, grid.size // _CELLS_PER_POOL)


def _pour(grid: Grid, pools: int, seed: int) -> None:
    """No pool touches another or the start, even at a corner, so lava cuts nothing off."""
    for row, column in _free_cells(grid, seed, _LAVA):
        around = grid[max(0, row - 1) : row + 2, max(0, column - 1) : column + 2]
        if pools and LAVA not in around and START not in around:
            grid[row, column] = LAVA
            pools -= 1


def _free_cells(grid: Grid, seed: int, purpose: int) -> list[tuple[int, int]]:
    """In a random order. PCG64's raw stream is the same in every NumPy release."""
    order = np.random.PCG64([seed, purpose]).random_raw(grid.size)[::-1].argsort()
    return [divmod(cell, grid.shape[1]) for cell in order.tolist() if grid.flat[cell] == FLOOR]
