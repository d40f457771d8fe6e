"""Source tasks cut from a maze: pieces of a few cells, each of which teaches one thing.

A death costs only the food that she would have eaten, so the worth of food must come first, and
fear of ghosts after it. A whole maze gives few deaths to learn from; a haunted piece, very many.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from agenda_sim.tasks.maps import Grid

from .corridors import NOWHERE, UNREACHABLE
from .game import MsPacMan
from .layout import FLOOR, LOOSE_GHOST, PACMAN, PILL, POWER_PILL, WALL, counts
from .rules import CELL

_ROUNDS = 5
"""Each round is cut from another part of the maze, so that no one shape decides the weights."""

_LESSONS = {
    # The marks of a piece, from her own cell outwards.
    "pills": PACMAN + (PILL + FLOOR + PILL) * 7,
    "ghosts": PACMAN + FLOOR * 2 + LOOSE_GHOST * 4 + FLOOR * 8 + PILL,
    "power_pills": PACMAN + POWER_PILL * 2 + PILL * 7 + LOOSE_GHOST,
}


def pieces(game: MsPacMan) -> Iterator[tuple[str, Grid]]:
    """Names and maps, in the order to learn them, for each kind of thing that the maze has."""
    world, present = game.world, counts(game.grid)
    reachable = np.flatnonzero(game.distances_from(world.start[CELL]) != UNREACHABLE)
    if len(reachable) <= 2 * max(map(len, _LESSONS.values())):
        return
    at_junction = (world.exits[reachable] != NOWHERE).sum(axis=1) > 2
    lessons = {
        lesson: marks if present["ghosts"] else marks.replace(LOOSE_GHOST, FLOOR)
        for lesson, marks in _LESSONS.items()
        if present[lesson]
    }
    for number in range(_ROUNDS):
        for lesson, marks in lessons.items():
            fitting = reachable[at_junction == (lesson == "power_pills")]
            starts = fitting if len(fitting) else reachable
            start = starts[(2 * number + 1) * len(starts) // (2 * _ROUNDS)]
            cells = game.distances_from(start).argsort(kind="stable")[: len(marks)]
            yield f"{lesson.removesuffix('_pills')}-{number + 1}", _cut(game.grid, cells, marks)


def _cut(maze: Grid, cells: NDArray[np.int64], marks: str) -> Grid:
    """Only these open cells, with a wall around them."""
    places = np.argwhere(maze != WALL)[cells]
    # Measured from the first cell the short way round, a piece that spans a tunnel is in one part.
    size = np.array(maze.shape)
    places = (places - places[0] + size // 2) % size
    places -= places.min(axis=0) - 1
    grid = np.full(places.max(axis=0) + 2, WALL)
    grid[tuple(places.T)] = list(marks)
    return grid
