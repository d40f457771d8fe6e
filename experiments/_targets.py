"""Random targets for claims about a whole game. Numbers below 1,000 are for tuning."""

from typing import Any

import numpy as np

from agenda_domains.gridworld import routes
from agenda_sim.tasks.maps import grid_text

Table = dict[str, Any]


def gridworld(number: int) -> Table:
    """Sides of 10–30. Even numbers are generated, corner to corner; odd ones are free-form maps."""
    rng = np.random.default_rng(number)
    width, height = rng.integers(10, 31, 2).tolist()
    if number % 2 == 0:
        hazards = int(width * height * rng.uniform(0.04, 0.1))
        size = {"width": width, "height": height}
        return size | {"pits": hazards, "fires": hazards, "layout_seed": number}
    while True:
        density = rng.uniform(0.03, 0.08)
        grid = rng.choice(list(".PF"), (height, width), p=[1 - 2 * density, density, density])
        start, treasure = rng.integers((height, width), size=(2, 2))
        grid[tuple(start)], grid[tuple(treasure)] = "S", "T"
        far = np.abs(start - treasure).sum() > (width + height) / 2
        if far and routes.distances(grid == "T", routes.unsafe(grid))[tuple(start)] > 0:
            return {"map": grid_text(grid)}


def blockdude(number: int) -> Table:
    """A corridor 10–20 wide, with a column of 2 for even numbers and of 3 for odd ones.

    The blocks lie anywhere, and a quarter of the corridors have one to spare.
    """
    rng = np.random.default_rng(number)
    width, column = int(rng.integers(10, 21)), 2 + number % 2
    blocks = column * (column - 1) // 2 + (rng.random() < 0.25)
    grid = np.full((8, width), ".")
    grid[-1, :] = grid[-1 - column :, -2] = "#"
    grid[-2, rng.choice(np.arange(1, width - 2), blocks, replace=False)] = "B"
    grid[-2, 0], grid[-2, -1] = ">", "E"
    return {"map": grid_text(grid)}
