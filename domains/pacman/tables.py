"""From a map to its world: the open cells, their exits, and the first state."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from agenda_sim.jit.compiling import compiled, compiled_apart
from agenda_sim.tasks import levels
from agenda_sim.tasks.levels import Level, words_for
from agenda_sim.tasks.maps import Marks
from agenda_sim.tasks.rules import State

from .corridors import DIRECTIONS, DOWN, LEFT, NOWHERE, RIGHT, UP
from .layout import (
    GHOST_CODE,
    LOOSE_GHOST_CODE,
    PACMAN_CODE,
    PILL_CODE,
    POWER_PILL_CODE,
    WALL_CODE,
    is_ghost,
)
from .rules import (
    AT,
    CAME_FROM,
    CELL,
    FIRST_GHOST,
    FOOD_LEFT,
    GHOST_SIZE,
    HEADING,
    LAIR_GAP_MOVES,
    LAIR_MOVES,
    WAITING,
    Maze,
)

# A level's tables are these counts, and then the arrays of its `Maze`.
_CELLS, _GHOSTS, _POWER_PILLS, _ARRAYS = range(4)
_LEAVING_ORDER = tuple(b"1234X")
"""The ghosts' marks in the order in which they leave the lair. A plain ghost counts as a 1."""


class MazeOptions(NamedTuple):
    """The `[game]` table, and the `Corridors` of the maze unless the learner sees the view."""

    distances: NDArray[np.int16]
    depths: NDArray[np.uint8]
    segments: NDArray[np.uint64]
    death_reward: float
    sees_view: bool


@compiled
def food_words(cells: int) -> int:
    """How many numbers hold a bit for each cell."""
    return (cells + 63) // 64


@compiled
def state_size(cells: int, ghosts: int) -> int:
    """How many numbers a state has."""
    return FIRST_GHOST + GHOST_SIZE * ghosts + food_words(cells)


def table_size(area: int, cells: int, ghosts: int, power_pills: int) -> int:
    """How many numbers `prepare` fills."""
    by_cell = (DIRECTIONS + 1) * cells + food_words(cells)
    return _ARRAYS + by_cell + state_size(cells, ghosts) + power_pills + words_for(2 * area)


@levels.world_of.register
def world_of(options: MazeOptions, level: Level) -> Maze:
    """The world that the tables of `level` hold."""
    tables, (height, width) = level.tables, level.marks.shape
    cells, ghosts = tables[_CELLS], tables[_GHOSTS]
    places_at = _ARRAYS + DIRECTIONS * cells
    start_at = places_at + cells
    pills_at = start_at + state_size(cells, ghosts)
    power_at = pills_at + food_words(cells)
    numbers_at = power_at + tables[_POWER_PILLS]
    numbers = tables[numbers_at : numbers_at + words_for(2 * height * width)].view(np.int16)
    return Maze(
        tables[_ARRAYS:places_at].reshape(cells, DIRECTIONS),
        options.distances,
        options.depths,
        options.segments,
        tables[start_at:pills_at],
        FIRST_GHOST + GHOST_SIZE * ghosts,
        tables[pills_at:power_at].view(np.uint64),
        tables[power_at:numbers_at],
        options.death_reward,
        options.sees_view,
        numbers[: height * width].reshape(height, width),
        tables[places_at:start_at].view(np.int32).reshape(cells, 2),
    )


@levels.prepare.register
def prepare(options: MazeOptions, level: Level) -> None:
    """Count the things first, as the counts decide where each array lies."""
    marks, tables = level.marks, level.tables
    tables[_CELLS] = tables[_GHOSTS] = tables[_POWER_PILLS] = 0
    for mark in marks.flat:
        tables[_CELLS] += mark != WALL_CODE
        tables[_GHOSTS] += is_ghost(mark)
        tables[_POWER_PILLS] += mark == POWER_PILL_CODE
    world = levels.world_of(options, level)
    _number_cells(world, marks)
    _place_things(world, marks, world.start)


@compiled_apart
def _number_cells(world: Maze, marks: Marks) -> None:
    """Exits wrap around the border, which makes the tunnels."""
    height, width = marks.shape
    cell = 0
    for row in range(height):
        for column in range(width):
            world.numbers[row, column] = NOWHERE if marks[row, column] == WALL_CODE else cell
            if marks[row, column] != WALL_CODE:
                world.places[cell, 0], world.places[cell, 1] = row, column
                cell += 1
    for cell in range(len(world.exits)):
        row, column = world.places[cell, 0], world.places[cell, 1]
        world.exits[cell, UP] = world.numbers[row - 1, column]
        world.exits[cell, DOWN] = world.numbers[row + 1 - height, column]
        world.exits[cell, LEFT] = world.numbers[row, column - 1]
        world.exits[cell, RIGHT] = world.numbers[row, column + 1 - width]
        for direction in range(DIRECTIONS):
            if world.exits[cell, direction] == cell:
                world.exits[cell, direction] = NOWHERE


@compiled_apart
def _place_things(world: Maze, marks: Marks, start: State) -> None:
    start[:], world.pills[:] = 0, 0
    start[HEADING], power_pills = LEFT, 0
    for cell in range(len(world.exits)):
        mark, bit = marks[world.places[cell, 0], world.places[cell, 1]], np.int64(1) << (cell & 63)
        if mark == PACMAN_CODE:
            start[CELL] = cell
        elif mark == PILL_CODE:
            world.pills[cell >> 6] |= np.uint64(1) << np.uint64(cell & 63)
        elif mark == POWER_PILL_CODE:
            world.power_pills[power_pills] = cell
            power_pills += 1
        if mark == PILL_CODE or mark == POWER_PILL_CODE:
            start[world.food_bits + (cell >> 6)] |= bit
            start[FOOD_LEFT] += 1
    ghost, wait = FIRST_GHOST, LAIR_MOVES
    for wanted in _LEAVING_ORDER:
        for cell in range(len(world.exits) if ghost < world.food_bits else 0):
            mark = marks[world.places[cell, 0], world.places[cell, 1]]
            if mark == wanted or (mark == GHOST_CODE and wanted == _LEAVING_ORDER[0]):
                start[ghost + AT] = start[ghost + CAME_FROM] = cell
                start[ghost + WAITING] = 0 if mark == LOOSE_GHOST_CODE else wait
                ghost, wait = ghost + GHOST_SIZE, wait + LAIR_GAP_MOVES
