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


def winding_maze(number: int) -> Table:
    """Sides of 12–24, crossed by 2–4 rows of pits whose gaps lie at opposite ends in turn.

    Half are turned on their side. Every route must first lead away from the treasure.
    """
    rng = np.random.default_rng(number)
    (width, height), count = rng.integers(12, 25, 2).tolist(), int(rng.integers(2, 5))
    grid = np.full((height, width), ".")
    for turn, row in enumerate(np.linspace(-1, height, count + 2)[1:-1].round().astype(int)):
        gap = int(rng.integers(1, 4))
        grid[row, np.s_[gap:] if turn % 2 else np.s_[:-gap]] = "P"
    grid[0, rng.integers(3)], grid[-1, rng.integers(3) if count % 2 else -1] = "S", "T"
    return {"map": grid_text(grid.T if number % 2 else grid)}
