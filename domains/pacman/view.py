"""Ms. Pac-Man's view: the maze around her, and the way to things as the crow flies."""

import numpy as np

from agenda_sim.jit.compiling import compiled, compiled_apart
from agenda_sim.tasks.rules import State, Vector

from ..views import offset_seen
from .corridors import DIRECTIONS, NOWHERE
from .rules import (
    AT,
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
_WALLS, _PILLS, _POWER_PILLS, _DANGERS, _PREY, _WAYS = range(0, 6 * _PLANE, _PLANE)
_TO_FOOD, _TO_POWER_PILL, _TO_DANGER, _TO_PREY, _HEADING = range(_WAYS, _WAYS + 10, 2)
_EDIBLE = _HEADING + DIRECTIONS
VIEW_SIZE = _EDIBLE + 1

_WAITING_GHOST = 0.5
"""How a ghost that has not left the lair shows in the plane of dangers."""
_FAR = 1 << 30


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

    least = _FAR
    for cell in world.power_pills:
        if has_food(world, state, cell):
            least = _point_if_nearer(world, state, cell, least, _TO_POWER_PILL, out)
    least = _FAR
    for cell in range(len(world.exits)):
        if has_food(world, state, cell):
            least = _point_if_nearer(world, state, cell, least, _TO_FOOD, out)
    for way in range(_WAYS, _HEADING):
        out[way] = offset_seen(int(out[way]))
    out[_HEADING + state[HEADING]] = 1


@compiled
def _show_ghosts(world: Maze, state: State, top: int, left: int, out: Vector) -> None:
    height, width = world.numbers.shape
    to_danger = to_prey = _FAR
    for ghost in range(FIRST_GHOST, world.food_bits, GHOST_SIZE):
        cell, plane, strength = state[ghost + AT], _DANGERS, 1.0
        if state[ghost + WAITING]:
            strength = _WAITING_GHOST
        elif state[ghost + EDIBLE]:
            plane, out[_EDIBLE] = _PREY, state[ghost + EDIBLE] / EDIBLE_MOVES
            to_prey = _point_if_nearer(world, state, cell, to_prey, _TO_PREY, out)
        else:
            to_danger = _point_if_nearer(world, state, cell, to_danger, _TO_DANGER, out)
        for down in range((world.places[cell, 0] - top) % height, VIEW_SIDE, height):
            for right in range((world.places[cell, 1] - left) % width, VIEW_SIDE, width):
                place = plane + down * VIEW_SIDE + right
                out[place] = strength if strength > out[place] else out[place]


@compiled
def _point_if_nearer(
    world: Maze, state: State, cell: int, least: int, way: int, out: Vector
) -> int:
    """Write how far down and right `cell` is, if it is nearer than `least`. Return the nearer."""
    down = np.int64(world.places[cell, 0] - world.places[state[CELL], 0])
    right = np.int64(world.places[cell, 1] - world.places[state[CELL], 1])
    if abs(down) + abs(right) >= least:
        return least
    out[way], out[way + 1] = down, right
    return int(abs(down) + abs(right))
