"""Source tasks cut from a Gridworld target: ever larger windows around its treasure."""

from collections.abc import Iterator

import numpy as np

from agenda_sim.tasks.maps import Grid

from . import routes
from .rules import EMPTY, START, TREASURE

_SOURCES = 8


def crops(grid: Grid) -> Iterator[Grid]:
    """Each starts at its safe cell farthest from a treasure."""
    ground = np.where(grid == START, EMPTY, grid)
    anchor = np.argwhere(grid == TREASURE)[-1]
    span = int(np.abs(anchor - np.argwhere(grid == START)[0]).max())
    for radius in range(1, span, max(1, span // _SOURCES)):
        top, left = np.maximum(anchor - radius, 0)
        window = np.s_[top : anchor[0] + radius + 1, left : anchor[1] + radius + 1]
        crop = ground[window].copy()
        steps = routes.distances(crop == TREASURE, routes.unsafe(ground)[window])
        if steps.max() > 0:
            crop.flat[steps.argmax()] = START
            yield crop
