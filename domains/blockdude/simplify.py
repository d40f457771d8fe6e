"""Source tasks cut from a Block Dude target: slices that grow from its exit towards its start."""

from collections.abc import Iterator

import numpy as np

from agenda_sim.tasks.maps import Grid, find_one

from .game import AGENT, BLOCK, BRICK, EMPTY, EXIT, FACING_LEFT, FACING_RIGHT
from .layout import blocks_to_climb

_MOST_SOURCES = 30


def crops(grid: Grid) -> Iterator[tuple[int, Grid]]:
    """Each slice, and how many columns from the exit it starts."""
    if find_one(grid, AGENT, "agent")[1] <= find_one(grid, EXIT, "exit")[1]:
        yield from _from_the_left(grid)
    else:
        for distance, crop in _from_the_left(grid[:, ::-1]):
            yield distance, np.where(crop == FACING_RIGHT, FACING_LEFT, crop)[:, ::-1]


def _from_the_left(grid: Grid) -> Iterator[tuple[int, Grid]]:
    """Blocks behind a slice's start stay, walled off, so that its states are the target's own."""
    (row, agent), (_, exit_) = find_one(grid, AGENT, "agent"), find_one(grid, EXIT, "exit")
    ground = np.where(np.isin(grid, list(AGENT)), EMPTY, grid)
    blocks = np.nonzero(ground == BLOCK)[1]
    rises = np.diff(np.cumprod(ground[::-1, agent : exit_ + 1] == BRICK, axis=0).sum(axis=0))
    wall, needed = exit_, 0
    if rises.max(initial=0) > 1:  # a slice must hold the highest wall, and the blocks to climb it
        wall, needed = agent + 1 + int(rises.argmax()), blocks_to_climb(int(rises.max()))
    for edge in range(wall - 1, agent, -1 - (wall - agent) // _MOST_SOURCES):
        footholds = np.flatnonzero((ground[:-1, edge] == EMPTY) & (ground[1:, edge] == BRICK))
        if not len(footholds) or np.sum((edge < blocks) & (blocks < wall)) < needed:
            continue
        crop = ground.copy()
        crop[footholds[np.abs(footholds - row).argmin()], edge] = FACING_RIGHT
        left = blocks.min(initial=edge)
        walls = [column for column in range(left + 1, edge) if column not in blocks]
        crop[:, walls[-1:]] = BRICK
        yield exit_ - edge, crop[:, left:]
