"""Source tasks cut from a Block Dude target: ever wider slices that end at its exit."""

from collections.abc import Iterator

import numpy as np

from agenda_sim.tasks.maps import Grid, find_one

from .game import AGENT, BLOCK, BRICK, EMPTY, EXIT, FACING_LEFT, FACING_RIGHT


def crops(grid: Grid) -> Iterator[Grid]:
    """The agent starts at the cut edge of each, facing the exit. Some may be unsolvable."""
    agent_row, agent = find_one(grid, AGENT, "agent")
    _, exit_ = find_one(grid, EXIT, "exit")
    step = 1 if agent > exit_ else -1
    for edge in range(exit_ + step, agent, step):
        crop = (grid[:, edge:] if step < 0 else grid[:, : edge + 1]).copy()
        column = crop[:, 0 if step < 0 else -1]
        footholds = np.flatnonzero((column[:-1] == EMPTY) & np.isin(column[1:], [BRICK, BLOCK]))
        if len(footholds):
            row = footholds[np.abs(footholds - agent_row).argmin()]
            column[row] = FACING_RIGHT if step < 0 else FACING_LEFT
            yield crop
