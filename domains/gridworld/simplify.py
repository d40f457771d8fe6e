"""Source tasks cut from a Gridworld target: windows on its treasure that grow towards its start."""

from collections.abc import Iterator

import numpy as np

from agenda_sim.tasks.maps import Grid

from . import routes
from .game import Gridworld
from .rules import EMPTY, START, TREASURE

_MOST_SOURCES = 30
_MARGIN = 1
"""Cells kept around the start and the treasure, as a route may have to step back."""


def crops(game: Gridworld) -> Iterator[tuple[int, Grid]]:
    """Each window, and how many moves from the treasure its start would be on an empty grid.

    The starts follow the straight line to the target's start, not any route, so that they give
    no solution away. Each is the nearest cell to that line from which a treasure can be won safely.
    """
    grid, world = game.grid, game.world
    start, treasure = (np.array(divmod(cell, world.width)) for cell in (world.start, world.anchor))
    ground = np.where((grid == START) | (grid == TREASURE), EMPTY, grid)
    ground[tuple(treasure)] = TREASURE
    unsafe = routes.unsafe(ground)
    span, farthest = int(np.abs(start - treasure).max()), 0
    for share in np.linspace(0, 1, min(span, _MOST_SOURCES), endpoint=False)[1:]:
        point = treasure + share * (start - treasure)
        corners = np.array([point.round(), treasure], dtype=int)
        low, high = (corners.min(axis=0) - _MARGIN).clip(0), corners.max(axis=0) + _MARGIN + 1
        window = np.s_[low[0] : high[0], low[1] : high[1]]
        crop = ground[window].copy()
        cells = np.argwhere(routes.distances(crop == TREASURE, unsafe[window]) > 0)
        if len(cells):
            cell = cells[np.square(cells + low - point).sum(axis=1).argmin()]
            distance = int(np.abs(cell + low - treasure).sum())
            if distance > farthest:
                farthest, crop[tuple(cell)] = distance, START
                yield distance, crop
