"""What a learner sees of Ms. Pac-Man's maze: for each action, what lies down that corridor."""

import numpy as np

from agenda_sim.jit.compiling import compiled
from agenda_sim.jit.flags import either
from agenda_sim.tasks import rules
from agenda_sim.tasks.rules import State, Vector

from .corridors import DEPTHS, DIRECTIONS, NOWHERE, is_junction, onward
from .rules import AT, CELL, EDIBLE, FIRST_GHOST, GHOST_SIZE, WAITING, Maze, has_food, is_pill
from .view import write_view

# An action's block: four counts with a number for each depth, then a constant.
PILLS, POWER_PILLS, DANGERS, PREY, BIAS = range(0, 5 * DEPTHS, DEPTHS)
BLOCK_SIZE = BIAS + 1

PILL_UNITS = (16.0, 32.0, 64.0, 128.0)
"""So many pills count as 1, by depth: the farther segments are many."""
MAX_FEATURE = 4.0


@compiled
def _bit_count(bits: np.uint64) -> int:
    """The compiler turns this into one instruction."""
    bits -= (bits >> np.uint64(1)) & np.uint64(0x5555555555555555)
    pairs = np.uint64(0x3333333333333333)
    bits = (bits & pairs) + ((bits >> np.uint64(2)) & pairs)
    bits = (bits + (bits >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return int(np.int64(bits * np.uint64(0x0101010101010101) >> np.uint64(56)))


@compiled
def _pills_ahead(world: Maze, state: State, action: int) -> tuple[int, int, int, int]:
    """The count at each depth, all from one pass over the cells."""
    segments = world.segments[np.uint64(state[CELL]), action]
    first = second = third = fourth = 0
    for word in range(len(world.pills)):
        pills = np.uint64(state[np.uint64(world.food_bits + word)]) & world.pills[word]
        first += _bit_count(pills & segments[0, word])
        second += _bit_count(pills & segments[1, word])
        third += _bit_count(pills & segments[2, word])
        fourth += _bit_count(pills & segments[3, word])
    return first, second, third, fourth


@compiled
def _count(world: Maze, state: State, cell: int, kind: int, out: Vector) -> None:
    """Add the thing in `cell` to the count of its `kind`, for each action that leads to it."""
    here = np.uint64(state[CELL])
    for action in range(DIRECTIONS):
        depth = world.depths[here, np.uint64(cell), action]
        # Walking into a wall is waiting, which reaches no food but is no refuge either.
        if depth < DEPTHS and (kind == DANGERS or world.exits[here, action] != NOWHERE):
            feature = np.uint64(action * BLOCK_SIZE + kind + depth)
            out[feature] = min(out[feature] + 1, MAX_FEATURE)


@rules.observe.register
def observe(world: Maze, state: State, out: Vector) -> None:
    """What `game.observation` asks for."""
    either(world.sees_view, write_view, _features)(world, state, out)


@compiled
def _features(world: Maze, state: State, out: Vector) -> None:
    for action in range(DIRECTIONS):
        block = action * BLOCK_SIZE
        pills = _pills_ahead(world, state, action)
        for depth in range(DEPTHS):
            out[block + PILLS + depth] = min(pills[depth] / PILL_UNITS[depth], MAX_FEATURE)
        for feature in range(POWER_PILLS, BIAS):
            out[block + feature] = 0
        out[block + BIAS] = 1
    for cell in world.power_pills:
        if has_food(world, state, cell):
            _count(world, state, cell, POWER_PILLS, out)
    for ghost in range(FIRST_GHOST, world.food_bits, GHOST_SIZE):
        if not state[ghost + WAITING]:
            kind = PREY if state[ghost + EDIBLE] else DANGERS
            _count(world, state, state[ghost + AT], kind, out)


_WALL, _NOTHING, _PILL, _PREY, _DANGER = range(5)
_SIGHTS = 5


@rules.key.register
def key(world: Maze, state: State) -> int:
    """For each action, the most pressing thing in the first segment."""
    seen = 0
    for action in range(DIRECTIONS):
        seen = seen * _SIGHTS + _sight(world, state, action)
    return seen


@compiled
def _sight(world: Maze, state: State, action: int) -> int:
    behind, cell = state[CELL], world.exits[state[CELL], action]
    sight = _WALL if cell == NOWHERE else _NOTHING
    while cell != NOWHERE and cell != state[CELL]:
        if has_food(world, state, cell) and is_pill(world, cell):
            sight = max(sight, _PILL)
        for ghost in range(FIRST_GHOST, world.food_bits, GHOST_SIZE):
            if state[ghost + AT] == cell and not state[ghost + WAITING]:
                sight = max(sight, _PREY if state[ghost + EDIBLE] else _DANGER)
        if is_junction(world.exits, cell):
            break
        behind, cell = cell, onward(world.exits, cell, behind)
    return sight
