"""The rules of Ms. Pac-Man, after Taylor et al. (2014), with a cell as the unit of movement."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from agenda_sim.jit.compiling import compiled
from agenda_sim.tasks import rules
from agenda_sim.tasks.rules import GOING, LOST, WON, State
from agenda_sim.tasks.streams import Stream, below, uniform

from .corridors import DIRECTIONS, NOWHERE, UNREACHABLE, measure

PILL_SCORE, POWER_PILL_SCORE, GHOST_SCORE = 10, 50, 200
EDIBLE_MOVES = 50
LAIR_MOVES = 10
"""How long the first ghost waits in the lair, and any ghost that has been eaten."""
LAIR_GAP_MOVES = 5
AGGRESSION = 0.8

# A state is these numbers, then the next four for each ghost, then a bit for each cell with food.
CELL, HEADING, SCORE, FOOD_LEFT, FIRST_GHOST = range(5)
AT, CAME_FROM, WAITING, EDIBLE = range(4)
GHOST_SIZE = 4


class Maze(NamedTuple):
    """What never changes in one level. Food is pills and power pills alike."""

    exits: NDArray[np.int64]
    """By cell and direction: the next cell, or `NOWHERE`."""
    distances: NDArray[np.int16]
    """This and the next two are its `Corridors`, which are empty if the learner sees the view."""
    depths: NDArray[np.uint8]
    segments: NDArray[np.uint64]
    start: State
    food_bits: int
    """Where in a state the ghosts end and the food begins."""
    pills: NDArray[np.uint64]
    """The set of cells whose food is a plain pill."""
    power_pills: NDArray[np.int64]
    death_reward: float
    sees_view: bool
    numbers: NDArray[np.int16]
    """By row and column: the cell, or `NOWHERE` for a wall."""
    places: NDArray[np.int32]
    """By cell: its row and its column."""


@compiled
def has_food(world: Maze, state: State, cell: int) -> bool:
    """Whether `cell` still holds a pill or a power pill."""
    return (state[world.food_bits + (cell >> 6)] >> (cell & 63)) & 1 != 0


@compiled
def is_pill(world: Maze, cell: int) -> bool:
    """Whether the food that `cell` began with is a plain pill."""
    return bool(np.int64(world.pills[cell >> 6]) >> (cell & 63) & 1)


@compiled
def _eat(world: Maze, state: State, cell: int) -> int:
    """Take the food in `cell`, and return its score."""
    if not has_food(world, state, cell):
        return 0
    state[world.food_bits + (cell >> 6)] ^= np.int64(1) << (cell & 63)
    state[FOOD_LEFT] -= 1
    return PILL_SCORE if is_pill(world, cell) else POWER_PILL_SCORE


@compiled
def _ghost_move(world: Maze, state: State, ghost: int, rng: Stream) -> int:
    """The cell that a ghost enters next. Only a dead end turns it back."""
    cell, behind = state[ghost + AT], state[ghost + CAME_FROM]
    ways, best = 0, behind
    for direction in range(DIRECTIONS):
        ahead = world.exits[cell, direction]
        if ahead != NOWHERE and ahead != behind:
            ways, best = ways + 1, ahead
    if ways < 2:
        return best
    if uniform(rng) >= AGGRESSION:
        skip = below(rng, ways)
        for direction in range(DIRECTIONS):
            ahead = world.exits[cell, direction]
            if ahead != NOWHERE and ahead != behind:
                best = ahead if skip == 0 else best
                skip -= 1
        return best
    if world.sees_view:  # there is no table, so the scratch space holds a search
        cells, scratch = len(world.exits), state[len(world.start) :]
        distances = scratch[cells : 2 * cells].view(np.int16)[:cells]
        measure(world.exits, state[CELL], cell, distances, scratch)
    else:
        distances = world.distances[state[CELL]]
    sign, best_distance = -1 if state[ghost + EDIBLE] else 1, UNREACHABLE + 1
    for direction in range(DIRECTIONS):
        ahead = world.exits[cell, direction]
        if ahead != NOWHERE and ahead != behind and sign * distances[ahead] < best_distance:
            best, best_distance = ahead, sign * distances[ahead]
    return best


@compiled
def _move_ghost(world: Maze, state: State, ghost: int, scared: bool, rng: Stream) -> None:
    cell, behind = state[ghost + AT], state[ghost + CAME_FROM]
    if scared:
        state[ghost + EDIBLE] = EDIBLE_MOVES
    if state[ghost + EDIBLE] % 2 == 0:  # half speed while edible
        turn_back = scared and behind != cell
        state[ghost + AT] = behind if turn_back else _ghost_move(world, state, ghost, rng)
        state[ghost + CAME_FROM] = cell


@rules.reset.register
def reset(world: Maze, state: State, rng: Stream) -> None:
    """Start the level again."""
    for i in range(len(world.start)):
        state[i] = world.start[i]


@rules.step.register
def step(world: Maze, state: State, action: int, rng: Stream) -> tuple[float, int]:
    """She moves and eats, and then each ghost moves."""
    left = state[CELL]
    cell = left if world.exits[left, action] == NOWHERE else world.exits[left, action]
    state[CELL], state[HEADING] = cell, action
    score = _eat(world, state, cell)
    if score and state[FOOD_LEFT] == 0:
        state[SCORE] += score
        return float(score), WON

    scared, caught = score == POWER_PILL_SCORE, False
    for ghost in range(FIRST_GHOST, world.food_bits, GHOST_SIZE):
        if state[ghost + WAITING]:
            state[ghost + WAITING] -= 1
            continue
        was_at = state[ghost + AT]
        _move_ghost(world, state, ghost, scared, rng)
        met = state[ghost + AT] == cell or (was_at == cell and state[ghost + AT] == left)
        if not state[ghost + EDIBLE]:
            caught = caught or met
        elif met:
            score += GHOST_SCORE
            state[ghost + AT] = state[ghost + CAME_FROM] = world.start[ghost + AT]
            state[ghost + WAITING], state[ghost + EDIBLE] = LAIR_MOVES, 0
        else:
            state[ghost + EDIBLE] -= 1
    state[SCORE] += score
    return (score + world.death_reward, LOST) if caught else (float(score), GOING)
