"""The rules of Gridworld, as tables over cells numbered row by row."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from agenda_sim.tasks import rules
from agenda_sim.tasks.maps import MAX_SIDE, Grid
from agenda_sim.tasks.rules import GOING, LOST, WON, State, Vector
from agenda_sim.tasks.streams import Stream

START, EMPTY, PIT, FIRE, TREASURE = MARKS = "S.PFT"

PIT_REWARD = -2500.0
TREASURE_REWARD = 200.0
FIRE_REWARD = -500.0
BESIDE_FIRE_REWARD = -250.0
STEP_REWARD = -1.0

DIRECTIONS = ((-1, 0), (1, 0), (0, -1), (0, 1))
CELL = 0
"""The only number of a state."""

DISTANCE_UNIT = 10
FEATURES = 2 + len(DIRECTIONS)

_CELL_TYPE = np.dtype(
    [
        ("neighbours", "u4", len(DIRECTIONS)),
        ("reward", "f8"),
        ("key", "i4"),
        ("outcome", "i4"),
    ]
)


class GridWorld(NamedTuple):
    cells: NDArray[np.void]
    start: int
    width: int
    anchor: int
    """The treasure that the agent finds its bearings by: the one nearest the start."""


def beside(mask: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """The cells with one of their four neighbours in `mask`."""
    padded = np.pad(mask, 1)
    return padded[:-2, 1:-1] | padded[2:, 1:-1] | padded[1:-1, :-2] | padded[1:-1, 2:]


def ends(grid: Grid) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The row and column of the start, and of the treasure nearest to it as the crow flies."""
    [start], treasures = np.argwhere(grid == START), np.argwhere(grid == TREASURE)
    return start, treasures[np.abs(treasures - start).sum(axis=1).argmin()]


def new_world(grid: Grid) -> GridWorld:
    height, width = grid.shape
    rows, columns = np.indices(grid.shape)
    start, treasure = ends(grid)
    anchor = int(treasure[0] * width + treasure[1])
    cells = np.zeros(grid.shape, _CELL_TYPE)
    for action, (down, right) in enumerate(DIRECTIONS):
        ahead = (rows + down).clip(0, height - 1) * width + (columns + right).clip(0, width - 1)
        cells["neighbours"][..., action] = ahead
    cells["reward"] = np.select(
        [grid == PIT, grid == TREASURE, grid == FIRE, beside(grid == FIRE)],
        [PIT_REWARD, TREASURE_REWARD, FIRE_REWARD, BESIDE_FIRE_REWARD],
        STEP_REWARD,
    )
    cells["outcome"] = np.select([grid == PIT, grid == TREASURE], [LOST, WON], GOING)
    cells["key"] = (anchor // width - rows) * 2 * MAX_SIDE + (anchor % width - columns)
    return GridWorld(cells.ravel(), int(start[0] * width + start[1]), width, anchor)


@rules.reset.register
def reset(world: GridWorld, state: State, rng: Stream) -> None:
    state[CELL] = world.start


@rules.step.register
def step(world: GridWorld, state: State, action: int, rng: Stream) -> tuple[float, int]:
    ahead = world.cells[np.uint64(state[CELL])]["neighbours"][np.uint64(action)]
    state[CELL] = ahead
    return world.cells[ahead]["reward"], int(world.cells[ahead]["outcome"])


@rules.key.register
def key(world: GridWorld, state: State) -> int:
    """Where the treasure is, seen from the agent."""
    return int(world.cells[np.uint64(state[CELL])]["key"])


@rules.observe.register
def observe(world: GridWorld, state: State, out: Vector) -> None:
    """How far down and right the treasure is, then whether each move would hurt."""
    cell = state[CELL]
    out[0] = (world.anchor // world.width - cell // world.width) / DISTANCE_UNIT
    out[1] = (world.anchor % world.width - cell % world.width) / DISTANCE_UNIT
    for action in range(len(DIRECTIONS)):
        ahead = world.cells[cell]["neighbours"][action]
        out[2 + action] = world.cells[ahead]["reward"] < STEP_REWARD
