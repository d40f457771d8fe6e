"""The rules of Gridworld, as tables over cells numbered row by row."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from agenda_sim.jit.compiling import compiled
from agenda_sim.tasks import levels, rules
from agenda_sim.tasks.levels import Level
from agenda_sim.tasks.maps import MAX_SIDE, Marks
from agenda_sim.tasks.rules import GOING, LOST, WON, State
from agenda_sim.tasks.streams import Stream

START, EMPTY, PIT, FIRE, TREASURE, WALL = MARKS = "S.PFT#"
START_CODE, EMPTY_CODE, PIT_CODE, FIRE_CODE, TREASURE_CODE, WALL_CODE = MARKS.encode()

PIT_REWARD = -2500.0
TREASURE_REWARD = 200.0
FIRE_REWARD = -500.0
BESIDE_FIRE_REWARD = -250.0
STEP_REWARD = -1.0
SPARSE_TREASURE_REWARD = 1.0

DIRECTIONS = ((-1, 0), (1, 0), (0, -1), (0, 1))
CELL, LAST_MOVE = range(2)
"""The numbers of a state. It has the second only where the view shows it."""
_NO_MOVE = -1

_CELL_TYPE = np.dtype(
    [
        ("neighbours", "u4", len(DIRECTIONS)),
        ("reward", "f8"),
        ("key", "i4"),
        ("outcome", "i2"),
        ("bad_moves", "i2"),
    ]
)
_CELL_WORDS = _CELL_TYPE.itemsize // 8

# A level's tables are two cells by number, and then a record for each cell.
_START, _ANCHOR, _RECORDS = range(3)


class GridOptions(NamedTuple):
    """The `[game]` table, as compiled code takes it."""

    sees_view: bool
    sparse: bool


class GridWorld(NamedTuple):
    """What never changes in one level."""

    cells: NDArray[np.void]
    marks: Marks
    start: int
    width: int
    anchor: int
    """The treasure that the agent finds its bearings by: the nearest to the start, walls aside."""
    sees_view: bool


def table_size(cells: int) -> int:
    """How many numbers `prepare` fills."""
    return _RECORDS + _CELL_WORDS * cells


@compiled
def neighbour(height: int, width: int, row: int, column: int, direction: int) -> int:
    """The cell one move away, or the same cell at an edge."""
    down, right = DIRECTIONS[direction]
    return min(max(row + down, 0), height - 1) * width + min(max(column + right, 0), width - 1)


@levels.world_of.register
def world_of(options: GridOptions, level: Level) -> GridWorld:
    """The world that the tables of `level` hold."""
    marks, tables = level.marks, level.tables
    cells = tables[_RECORDS : _RECORDS + _CELL_WORDS * marks.size].view(_CELL_TYPE)
    width = marks.shape[1]
    return GridWorld(cells, marks, tables[_START], width, tables[_ANCHOR], options.sees_view)


@levels.prepare.register
def prepare(options: GridOptions, level: Level) -> None:
    """Work out where each move leads, and what it earns."""
    height, width = level.marks.shape
    cells, marks = levels.world_of(options, level).cells, level.marks.reshape(height * width)
    level.tables[_START], level.tables[_ANCHOR] = _ends(marks, width)
    anchor_row, anchor_column = divmod(level.tables[_ANCHOR], width)
    for row in range(height):
        for column in range(width):
            here, beside_fire, walls = row * width + column, False, 0
            cell, mark = cells[here], marks[here]
            for action in range(len(DIRECTIONS)):
                ahead = neighbour(height, width, row, column, action)
                cell["neighbours"][action] = here if marks[ahead] == WALL_CODE else ahead
                beside_fire |= marks[ahead] == FIRE_CODE
                walls |= (marks[ahead] == WALL_CODE) << action
            cell["reward"], cell["bad_moves"] = _reward(mark, beside_fire), walls
            cell["outcome"] = LOST if mark == PIT_CODE else WON if mark == TREASURE_CODE else GOING
            cell["key"] = (anchor_row - row) * 2 * MAX_SIDE + anchor_column - column
    for cell in cells:
        for action in range(len(DIRECTIONS)):
            hurts = cells[cell["neighbours"][action]]["reward"] < STEP_REWARD
            cell["bad_moves"] |= hurts << action
    if options.sparse:
        for cell in cells:
            cell["reward"] = SPARSE_TREASURE_REWARD if cell["outcome"] == WON else 0.0


@compiled
def _ends(marks: Marks, width: int) -> tuple[int, int]:
    """The start, and the first of the treasures that are nearest to it."""
    start, anchor, least = 0, 0, 2 * MAX_SIDE
    while marks[start] != START_CODE:
        start += 1
    for cell in range(len(marks)):
        if marks[cell] == TREASURE_CODE and moves_between(start, cell, width) < least:
            anchor, least = cell, moves_between(start, cell, width)
    return start, anchor


@compiled
def moves_between(cell: int, other: int, width: int) -> int:
    """The moves between two cells of an empty grid."""
    return abs(cell // width - other // width) + abs(cell % width - other % width)


@compiled
def _reward(mark: int, beside_fire: bool) -> float:
    if mark == PIT_CODE:
        return PIT_REWARD
    if mark == TREASURE_CODE:
        return TREASURE_REWARD
    if mark == FIRE_CODE:
        return FIRE_REWARD
    return BESIDE_FIRE_REWARD if beside_fire else STEP_REWARD


@rules.reset.register
def reset(world: GridWorld, state: State, rng: Stream) -> None:
    """Put the agent at the start."""
    state[CELL] = world.start
    if world.sees_view:
        state[LAST_MOVE] = _NO_MOVE


@rules.step.register
def step(world: GridWorld, state: State, action: int, rng: Stream) -> tuple[float, int]:
    """Move, and earn the reward of the cell where the move ends."""
    ahead = world.cells[np.uint64(state[CELL])]["neighbours"][np.uint64(action)]
    state[CELL] = ahead
    if world.sees_view:
        state[LAST_MOVE] = action
    return world.cells[ahead]["reward"], int(np.int64(world.cells[ahead]["outcome"]))


@rules.key.register
def key(world: GridWorld, state: State) -> int:
    """Where the treasure is, seen from the agent."""
    return int(world.cells[np.uint64(state[CELL])]["key"])
