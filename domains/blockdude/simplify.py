"""Source tasks cut from a Block Dude target: slices that grow from its exit towards its start."""

from collections.abc import Iterator

import numpy as np

from agenda_sim.tasks.maps import Grid, find_one

from .generators import blocks_to_climb
from .rules import AGENT, BLOCK, BRICK, EMPTY, EXIT, FACING_LEFT, FACING_RIGHT

_MOST_SOURCES = 30


def crops(grid: Grid) -> Iterator[tuple[int, Grid]]:
    """Each slice, and how many columns from the exit it starts."""
    if find_one(grid, AGENT, "agent")[1] <= find_one(grid, EXIT, "exit")[1]:
        yield from _from_the_left(grid)
    else:
        for distance, crop in _from_the_left(grid[:, ::-1]):
            yield distance, np.where(crop == FACING_RIGHT, FACING_LEFT, crop)[:, ::-1]


def _from_the_left(grid: Grid) -> Iterator[tuple[int, Grid]]:
    """A slice holds the highest wall and the blocks to climb it, of which one may be in hand."""
    (row, agent), (_, exit_) = find_one(grid, AGENT, "agent"), find_one(grid, EXIT, "exit")
    ground = np.where(np.isin(grid, list(AGENT)), EMPTY, grid)
    rises = np.diff(np.cumprod(ground[::-1, agent : exit_ + 1] == BRICK, axis=0).sum(axis=0))
    wall, needed = exit_, 0
    if rises.max(initial=0) > 1:
        wall, needed = agent + 1 + int(rises.argmax()), blocks_to_climb(int(rises.max()))

    for edge in range(wall - 1, agent, -1 - (wall - agent) // _MOST_SOURCES):
        crop = ground.copy()
        lacking = needed - np.sum(crop[:, edge + 1 : wall] == BLOCK)
        passed = np.argwhere(crop.T[:edge] == BLOCK)
        if lacking == 1 and len(passed):
            column, top = passed[passed[:, 0].argmax()]
            crop[top, column] = EMPTY
        elif lacking > 0:
            continue
        clear = crop[:, edge] == EMPTY
        footholds = 1 + np.flatnonzero(clear[:-2] & clear[1:-1] & (crop[2:, edge] == BRICK))
        if len(footholds):
            start = footholds[np.abs(footholds - row).argmin()]
            crop[start - 1 : start + 1, edge] = BLOCK if lacking == 1 else EMPTY, FACING_RIGHT
            yield exit_ - edge, _closed_at(crop, edge)


def _closed_at(grid: Grid, edge: int) -> Grid:
    """Blocks left of `edge` stay, walled off, so that the slice's states are the target's own."""
    blocks = np.nonzero(grid == BLOCK)[1]
    left = blocks.min(initial=edge)
    grid[:, [column for column in range(left + 1, edge) if column not in blocks][-1:]] = BRICK
    return grid[:, left:]
