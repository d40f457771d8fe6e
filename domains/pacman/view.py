"""Ms. Pac-Man's view: the maze around her, and how close things are in each direction."""

import numpy as np

from agenda_sim.jit.compiling import compiled, compiled_apart
from agenda_sim.tasks.rules import State, Vector

from .corridors import DIRECTIONS, DOWN, LEFT, NOWHERE, RIGHT, UP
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
_WALLS, _PILLS, _POWER_PILLS, _DANGERS, _PREY, _NUMBERS = range(0, 6 * _PLANE, _PLANE)
_NEAR_FOOD, _NEAR_POWER, _NEAR_DANGER, _NEAR_PREY, _DANGER_AHEAD, _HEADING = range(
    _NUMBERS, _NUMBERS + 6 * DIRECTIONS, DIRECTIONS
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
    out[_HEADING + state[HEADING]] = 1


@compiled
def _show_ghosts(world: Maze, state: State, top: int, left: int, out: Vector) -> None:
    height, width = world.numbers.shape
    for ghost in range(FIRST_GHOST, world.food_bits, GHOST_SIZE):
        cell, plane, strength = state[ghost + AT], _DANGERS, 1.0
        if state[ghost + WAITING]:
            strength = _WAITING_GHOST
        elif state[ghost + EDIBLE]:
            plane, out[_EDIBLE] = _PREY, state[ghost + EDIBLE] / EDIBLE_MOVES
            _show_closeness(world, state, cell, _NEAR_PREY, out)
        else:
            _show_closeness(world, state, cell, _NEAR_DANGER, out)
            _show_if_in_sight(world, state, cell, state[ghost + CAME_FROM], out)
        for down in range((world.places[cell, 0] - top) % height, VIEW_SIDE, height):
            for right in range((world.places[cell, 1] - left) % width, VIEW_SIDE, width):
                place = plane + down * VIEW_SIDE + right
                out[place] = strength if strength > out[place] else out[place]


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
    if down:
        way = first + (UP if down < 0 else DOWN)
        out[way] = max(out[way], _closeness(abs(down) + abs(right)))
    if right:
        way = first + (LEFT if right < 0 else RIGHT)
        out[way] = max(out[way], _closeness(abs(down) + abs(right)))


@compiled
def _show_if_in_sight(world: Maze, state: State, cell: int, behind: int, out: Vector) -> None:
    """Show how close a ghost is if it faces her, in a straight line with no wall between."""
    for direction in range(DIRECTIONS):
        ahead, last, moves = world.exits[state[CELL], direction], state[CELL], 1
        while ahead != NOWHERE and ahead != cell and ahead != state[CELL]:
            last, ahead, moves = ahead, world.exits[ahead, direction], moves + 1
        if ahead == cell and last != behind:
            out[_DANGER_AHEAD + direction] = max(out[_DANGER_AHEAD + direction], _closeness(moves))
