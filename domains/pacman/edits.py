"""Small random changes to a Ms. Pac-Man map. None of them cuts any food off."""

import numpy as np

from agenda_sim.tasks.maps import Grid

from .layout import (
    FLOOR,
    GHOST,
    GHOSTS,
    MAX_GHOSTS,
    MAX_OPEN_CELLS,
    PACMAN,
    PILL,
    POWER_PILL,
    WALL,
    places,
)

_OPEN_WALL, _ADD_GHOST, _ADD_POWER_PILL, _REMOVE_THING, _MOVE_HER = _EDITS = range(5)


def edited(grid: Grid, rng: np.random.Generator) -> Grid | None:
    """`grid` with a wall opened, with a thing added or removed, or with another start."""
    edit = rng.integers(len(_EDITS))
    if edit == _OPEN_WALL:
        return _opened(grid, rng)
    cells = places(grid, GHOSTS + POWER_PILL if edit == _REMOVE_THING else PILL)
    if len(cells) < 2:
        return None
    cell = cells[rng.integers(len(cells))]
    if edit == _MOVE_HER:
        grid[grid == PACMAN], grid.flat[cell] = PILL, PACMAN
    elif edit == _REMOVE_THING:
        grid.flat[cell] = PILL if grid.flat[cell] == POWER_PILL else FLOOR
    elif edit == _ADD_POWER_PILL:
        grid.flat[cell] = POWER_PILL
    elif len(places(grid, GHOSTS)) < MAX_GHOSTS:
        grid.flat[cell] = GHOST
    return grid


def _opened(grid: Grid, rng: np.random.Generator) -> Grid | None:
    """`grid` with a gap in an inner wall that has a pill on each side."""
    inner, pills = grid[1:-1, 1:-1], grid == PILL
    between = (pills[:-2, 1:-1] & pills[2:, 1:-1]) | (pills[1:-1, :-2] & pills[1:-1, 2:])
    walls = np.argwhere((inner == WALL) & between)
    if not len(walls) or np.count_nonzero(grid != WALL) >= MAX_OPEN_CELLS:
        return None
    inner[tuple(walls[rng.integers(len(walls))])] = PILL
    return grid
