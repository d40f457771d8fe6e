"""Ms. Pac-Man's view: the maze around her, and how close things are in each direction."""

import numpy as np

from agenda_sim.jit.compiling import compiled, compiled_apart
from agenda_sim.tasks.rules import State, Vector

from .corridors import DIRECTIONS, DOWN, LEFT, NOWHERE, RIGHT, UP, is_junction
from .rules import (
    AT,
    CAME_FROM,
    CELL,
    EDIBLE,
    EDIBLE_MOVES,
    FIRST_GHOST,
    GHOST_SIZE,
    HEADING,
    WAITING,
    Maze,
    has_food,
    is_pill,
)

# The view is a square plane for each kind of tile, and then a few numbers.
VIEW_SIDE = 7
_PLANE = VIEW_SIDE**2
_WALLS, _PILLS, _POWER_PILLS, _DANGERS, _PREY, _TRAILS, _NUMBERS = range(0, 7 * _PLANE, _PLANE)
# Each of these has a number for each direction. The first four ignore walls, and the next six are
# for what she sees along a straight line.
_NEAR_FOOD, _NEAR_POWER, _NEAR_DANGER, _NEAR_PREY, _IN_LINE = range(
    _NUMBERS, _NUMBERS + 5 * DIRECTIONS, DIRECTIONS
)
_PILL_AHEAD, _POWER_AHEAD, _COMING, _LEAVING, _PREY_AHEAD, _JUNCTION_AHEAD, _HEADING = range(
    _IN_LINE, _IN_LINE + 7 * DIRECTIONS, DIRECTIONS
)
_EDIBLE = _HEADING + DIRECTIONS
VIEW_SIZE = _EDIBLE + 1

_WAITING_GHOST = 0.5
"""How a ghost that has not left the lair shows in the plane of dangers."""
_FAR = 1 << 30
_HALF_CLOSE = 6
"""A thing this many moves farther away than the next cell is half as close."""


@compiled_apart
def write_view(world: Maze, state: State, out: Vector) -> None:
    """The window wraps around the border, as the tunnels do."""
    out[:VIEW_SIZE] = 0
    height, width = world.numbers.shape
    top = (world.places[state[CELL], 0] - VIEW_SIDE // 2) % height
    left = (world.places[state[CELL], 1] - VIEW_SIDE // 2) % width
    row = top
    for down in range(VIEW_SIDE):
        column = left
        for right in range(VIEW_SIDE):
            cell, place = world.numbers[row, column], down * VIEW_SIDE + right
            if cell == NOWHERE:
                out[_WALLS + place] = 1
            elif has_food(world, state, cell):
                out[(_PILLS if is_pill(world, cell) else _POWER_PILLS) + place] = 1
            column = column + 1 if column + 1 < width else 0
        row = row + 1 if row + 1 < height else 0
    _show_ghosts(world, state, top, left, out)

    for cell in world.power_pills:
        if has_food(world, state, cell):
            _show_closeness(world, state, cell, _NEAR_POWER, out)
    nearest, least = state[CELL], _FAR
    for cell in range(len(world.exits)):
        if has_food(world, state, cell):
            down, right = _offset(world, state, cell)
            if abs(down) + abs(right) < least:
                nearest, least = cell, abs(down) + abs(right)
    _show_closeness(world, state, nearest, _NEAR_FOOD, out)
    for direction in range(DIRECTIONS):
        _look_along(world, state, direction, out)
    out[_HEADING + state[HEADING]] = 1


@compiled
def _show_ghosts(world: Maze, state: State, top: int, left: int, out: Vector) -> None:
    """A ghost never turns back, so the cell that it has just left shows where it is going."""
    for ghost in range(FIRST_GHOST, world.food_bits, GHOST_SIZE):
        cell, plane, strength = state[ghost + AT], _DANGERS, 1.0
        if state[ghost + WAITING]:
            strength = _WAITING_GHOST
        elif state[ghost + EDIBLE]:
            plane, out[_EDIBLE] = _PREY, state[ghost + EDIBLE] / EDIBLE_MOVES
            _show_closeness(world, state, cell, _NEAR_PREY, out)
        else:
            _show_closeness(world, state, cell, _NEAR_DANGER, out)
            _show_in_window(world, state[ghost + CAME_FROM], top, left, 1.0, out[_TRAILS:])
        _show_in_window(world, cell, top, left, strength, out[plane:])


@compiled
def _show_in_window(
    world: Maze, cell: int, top: int, left: int, strength: float, plane: Vector
) -> None:
    height, width = world.numbers.shape
    for down in range((world.places[cell, 0] - top) % height, VIEW_SIDE, height):
        for right in range((world.places[cell, 1] - left) % width, VIEW_SIDE, width):
            _raise(plane, down * VIEW_SIDE + right, strength)


@compiled
def _offset(world: Maze, state: State, cell: int) -> tuple[int, int]:
    """How far down and right `cell` lies from her."""
    down = np.int64(world.places[cell, 0] - world.places[state[CELL], 0])
    return int(down), int(np.int64(world.places[cell, 1] - world.places[state[CELL], 1]))


@compiled
def _closeness(moves: int) -> float:
    return _HALF_CLOSE / (_HALF_CLOSE + moves - 1)


@compiled
def _show_closeness(world: Maze, state: State, cell: int, first: int, out: Vector) -> None:
    """Show how close `cell` is, walls aside, for each of the directions in which it lies."""
    down, right = _offset(world, state, cell)
    closeness = _closeness(abs(down) + abs(right))
    if down:
        _raise(out, first + (UP if down < 0 else DOWN), closeness)
    if right:
        _raise(out, first + (LEFT if right < 0 else RIGHT), closeness)


@compiled
def _look_along(world: Maze, state: State, direction: int, out: Vector) -> None:
    """Show how close the first thing of each kind is, in a straight line up to the next wall."""
    last, cell, moves = state[CELL], world.exits[state[CELL], direction], 1
    while cell != NOWHERE and cell != state[CELL]:
        closeness = _closeness(moves)
        if has_food(world, state, cell):
            kind = _PILL_AHEAD if is_pill(world, cell) else _POWER_AHEAD
            _raise(out, kind + direction, closeness)
        if not out[_JUNCTION_AHEAD + direction] and is_junction(world.exits, cell):
            out[_JUNCTION_AHEAD + direction] = closeness
        for ghost in range(FIRST_GHOST, world.food_bits, GHOST_SIZE):
            if state[ghost + AT] == cell and not state[ghost + WAITING]:
                kind = _LEAVING if state[ghost + CAME_FROM] == last else _COMING
                _raise(out, (_PREY_AHEAD if state[ghost + EDIBLE] else kind) + direction, closeness)
        last, cell, moves = cell, world.exits[cell, direction], moves + 1


@compiled
def _raise(out: Vector, place: int, least: float) -> None:
    out[place] = least if least > out[place] else out[place]
