"""Routes across a grid, for laying it out and for setting its step cap."""

import numpy as np
from numpy.typing import NDArray

from agenda_sim.tasks.levels import call_by_class
from agenda_sim.tasks.maps import Grid, any_of, find_one

from .rules import DIRECTIONS, FIRE, PIT, START, TREASURE, WALL

UNREACHABLE = -1
STEP_CAP = 200
_CAP_IN_ROUTES = 3
"""On a large grid, the step cap is this many times the shortest route."""


def cap_for(route_steps: int) -> int:
    """The step cap of a level whose shortest route is this long."""
    return max(STEP_CAP, _CAP_IN_ROUTES * route_steps)


def step_cap(grid: Grid) -> int:
    """The step cap of a map. It allows for the safe route, where there is one."""
    return cap_for(max(route_steps(grid), route_steps(grid, unsafe(grid))))


def route_steps(grid: Grid, blocked: NDArray[np.bool_] | None = None) -> int:
    """The fewest steps from the start to a treasure around `blocked`, or around pits and walls."""
    blocked = any_of(grid, PIT + WALL) if blocked is None else blocked
    return int(distances(grid == TREASURE, blocked)[find_one(grid, START, "start")])


def beside(mask: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """The cells with one of their four neighbours in `mask`."""
    near = np.zeros_like(mask)
    near[1:] |= mask[:-1]
    near[:-1] |= mask[1:]
    near[:, 1:] |= mask[:, :-1]
    near[:, :-1] |= mask[:, 1:]
    return near


def unsafe(grid: Grid) -> NDArray[np.bool_]:
    """Walls, pits, fires and the cells beside fires, but for treasures."""
    return (any_of(grid, WALL + PIT + FIRE) | beside(grid == FIRE)) & (grid != TREASURE)


def distances(goals: NDArray[np.bool_], blocked: NDArray[np.bool_]) -> NDArray[np.int64]:
    """The steps from each cell to the nearest of `goals`, or `UNREACHABLE`."""
    steps = np.ascontiguousarray(np.where(goals, 0, UNREACHABLE))
    call_by_class(_flood, steps, np.ascontiguousarray(blocked), np.zeros(steps.size, np.int64))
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
