"""A solvable Gridworld layout from a descriptor.

The start is at the top left and a treasure at the bottom right. Chance is tied to a cell's offset
from that treasure, so a smaller grid with the same `layout_seed` resembles that corner of a larger.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from agenda_sim.errors import ImpossibleTask
from agenda_sim.tasks.maps import Grid

from .routes import beside
from .rules import EMPTY, FIRE, PIT, START, TREASURE

_ROUTE, _FIRES, _PITS, _TREASURES = range(4)
_SHORTEST_ROW, _ROWS_KEPT = 64, 2_048


def check_fits(width: int, height: int, pits: int, fires: int, treasures: int) -> None:
    """Raise unless all fits beside a safe route along two edges, which leaves the most room."""
    if width * height < 2:
        raise ImpossibleTask("a 1×1 grid has no room for both a start and a treasure")
    if treasures < 1:
        raise ImpossibleTask("a task needs a treasure")
    if fires > (room := max(0, width - 2) * max(0, height - 2)):
        raise ImpossibleTask(f"a {width}×{height} grid has room for {room} fires, not {fires}")
    if (count := pits + fires + treasures - 1) > (room := (width - 1) * (height - 1)):
        raise ImpossibleTask(
            f"a {width}×{height} grid has room for {room} pits, fires and extra treasures "
            f"beside a safe route, not {count}"
        )


def lay_out(width: int, height: int, pits: int, fires: int, treasures: int, seed: int) -> Grid:
    """The grid with this `layout_seed`."""
    shape = height, width
    route = _staircase(_noise(shape, seed, _ROUTE))
    if np.sum(~(route | beside(route))) < fires:
        route[:] = False
        route[0, :] = route[:, -1] = True
    grid = np.full(shape, EMPTY)
    for mark, count, purpose, kept_clear in (
        (FIRE, fires, _FIRES, route | beside(route)),
        (PIT, pits, _PITS, route),
        (TREASURE, treasures - 1, _TREASURES, route),
    ):
        if count:
            noise = np.where(kept_clear | (grid != EMPTY), np.inf, _noise(shape, seed, purpose))
            grid.flat[np.argpartition(noise, count - 1, axis=None)[:count]] = mark
    grid[0, 0], grid[-1, -1] = START, TREASURE
    return grid


def _noise(shape: tuple[int, int], seed: int, purpose: int) -> NDArray[np.float64]:
    """A number in [0, 1) for each cell. PCG64's raw stream is the same in every NumPy release."""
    height, width = shape
    length = max(_SHORTEST_ROW, 1 << width.bit_length())
    bits = np.array([_row_bits(seed, purpose, up, length) for up in range(height)])
    return (bits[::-1, width - 1 :: -1] >> 11) * 2.0**-53


@lru_cache(_ROWS_KEPT)
def _row_bits(seed: int, purpose: int, up: int, length: int) -> NDArray[np.uint64]:
    """Seeding takes most of a layout's time, and the tasks of a pool share their rows."""
    return np.random.PCG64([seed, purpose, up]).random_raw(length)


def _staircase(noise: NDArray[np.float64]) -> NDArray[np.bool_]:
    """A random way up and left from the treasure to the start."""
    route = np.zeros(noise.shape, bool)
    row, column = noise.shape[0] - 1, noise.shape[1] - 1
    while not route[0, 0]:
        route[row, column] = True
        if column == 0 or (row > 0 and noise[row, column] < 0.5):
            row -= 1
        else:
            column -= 1
    return route
