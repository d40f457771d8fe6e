"""Routes across a grid, for laying it out and for setting its step cap."""

import numpy as np
from numpy.typing import NDArray

from agenda_sim.jit.compiling import call
from agenda_sim.tasks.maps import Grid

from .rules import DIRECTIONS, FIRE, PIT, TREASURE, beside

UNREACHABLE = -1


def unsafe(grid: Grid) -> NDArray[np.bool_]:
    """Pits, fires and the cells beside fires, but for treasures."""
    return ((grid == PIT) | (grid == FIRE) | beside(grid == FIRE)) & (grid != TREASURE)


def distances(goals: NDArray[np.bool_], blocked: NDArray[np.bool_]) -> NDArray[np.int64]:
    """The steps from each cell to the nearest of `goals`, or `UNREACHABLE`."""
    steps = np.ascontiguousarray(np.where(goals, 0, UNREACHABLE))
    call(_flood, steps, np.ascontiguousarray(blocked), np.zeros(steps.size, np.int64))
    return steps


def _flood(steps: NDArray[np.int64], blocked: NDArray[np.bool_], queue: NDArray[np.int64]) -> None:
    height, width = steps.shape
    done, queued = 0, 0
    for cell in range(steps.size):
        if steps[cell // width, cell % width] == 0:
            queue[queued] = cell
            queued += 1
    while done < queued:
        row, column = divmod(queue[done], width)
        done += 1
        for down, right in DIRECTIONS:
            r, c = row + down, column + right
            if 0 <= r < height and 0 <= c < width and steps[r, c] < 0 and not blocked[r, c]:
                steps[r, c] = steps[row, column] + 1
                queue[queued] = r * width + c
                queued += 1
