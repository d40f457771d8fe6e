"""The rules of the Arena. Time passes in frames: the agent acts, then each zombie may."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from agenda_sim.jit.compiling import compiled
from agenda_sim.tasks import rules
from agenda_sim.tasks.rules import GOING, LOST, WON, State
from agenda_sim.tasks.streams import Stream, uniform

START, FLOOR, WALL, LAVA, APPLE, ZOMBIE = MARKS = "S.#LAZ"
START_CODE, FLOOR_CODE, WALL_CODE, LAVA_CODE, APPLE_CODE, ZOMBIE_CODE = MARKS.encode()

APPLE_REWARD = 1.0
HIT_REWARD = 2.0
HEARTS = 3
ZOMBIE_HEARTS = 3
ZOMBIE_PACE = 0.6
"""The chance that a zombie acts in a frame."""
DASH_FRAMES = 3

DIRECTIONS = ((-1, 0), (1, 0), (0, -1), (0, 1))
ATTACK = len(DIRECTIONS)
"""The fighter's last action. The runner's from here on repeat each move for `DASH_FRAMES`."""

OPEN, SOLID, MOLTEN = range(3)
NOBODY = -1

# A state is these numbers, then a record for each zombie, then whether each apple is still there.
ROW, COLUMN, LIFE = range(3)
RECORD = 3
"""The agent's row, column and life come first, and a zombie's record has the same three."""
FRAMES, APPLES_LEFT, FIRST_ZOMBIE = range(RECORD, RECORD + 3)


class Room(NamedTuple):
    """What never changes in one level. Rows and columns count a border of wall around the map."""

    ground: NDArray[np.int8]
    apple_at: NDArray[np.int32]
    """For each cell, where a state says whether its apple is still there; or `NOBODY`."""
    apples: NDArray[np.int64]
    start: State
    first_apple: int
    stride: int
    """The most frames that one action lasts: 1 for the fighter."""
    sees_view: bool


@rules.reset.register
def reset(world: Room, state: State, rng: Stream) -> None:
    """Start the level again."""
    for i in range(len(world.start)):
        state[i] = world.start[i]


@rules.step.register
def step(world: Room, state: State, action: int, rng: Stream) -> tuple[float, int]:
    """Take an action, for as many frames as it lasts."""
    attacking = action == ATTACK and world.stride == 1
    reward, outcome = 0.0, GOING
    for frame in range(1 if action < ATTACK else world.stride):
        state[FRAMES] = frame + 1
        struck = _attack(world, state) if attacking else NOBODY
        if struck != NOBODY:
            reward += HIT_REWARD
        elif not attacking:
            reward += _move(world, state, action % len(DIRECTIONS))
        if state[APPLES_LEFT] == 0:
            outcome = WON
            break
        for zombie in range(FIRST_ZOMBIE, world.first_apple, RECORD):
            if state[zombie + LIFE] > 0 and zombie != struck and uniform(rng) < ZOMBIE_PACE:
                _hunt(world, state, zombie, rng)
        if state[LIFE] <= 0:
            outcome = LOST
            break
    return reward, outcome


@rules.frames.register
def frames(world: Room, state: State) -> int:
    """The frames that the last action lasted."""
    return state[FRAMES]


@compiled
def gap(state: State, row: int, column: int) -> int:
    """The moves from the agent to a cell, over open ground."""
    return abs(row - state[ROW]) + abs(column - state[COLUMN])


@compiled
def nearest_zombie(world: Room, state: State) -> int:
    """Where the record of the nearest living zombie starts, or `NOBODY`."""
    nearest, least = NOBODY, 0
    for zombie in range(FIRST_ZOMBIE, world.first_apple, RECORD):
        moves = gap(state, state[zombie + ROW], state[zombie + COLUMN])
        if state[zombie + LIFE] > 0 and (nearest == NOBODY or moves < least):
            nearest, least = zombie, moves
    return nearest


@compiled
def _attack(world: Room, state: State) -> int:
    """Hit a zombie beside the agent, and return which, or `NOBODY`."""
    zombie = nearest_zombie(world, state)
    if zombie == NOBODY or gap(state, state[zombie + ROW], state[zombie + COLUMN]) > 1:
        return NOBODY
    state[zombie + LIFE] -= 1
    return zombie


@compiled
def _move(world: Room, state: State, direction: int) -> float:
    down, right = DIRECTIONS[direction]
    row, column = state[ROW] + down, state[COLUMN] + right
    if world.ground[row, column] == SOLID or _has_zombie(world, state, row, column):
        return 0.0
    state[ROW], state[COLUMN] = row, column
    if world.ground[row, column] == MOLTEN:
        state[LIFE] = 0
    if not has_apple(world, state, row, column):
        return 0.0
    state[world.apple_at[row, column]] = 0
    state[APPLES_LEFT] -= 1
    return APPLE_REWARD


@compiled
def _hunt(world: Room, state: State, zombie: int, rng: Stream) -> None:
    """Bite the agent, or step towards it: along either axis, the longer one more often."""
    row, column = state[zombie + ROW], state[zombie + COLUMN]
    down, right, moves = state[ROW] - row, state[COLUMN] - column, gap(state, row, column)
    if moves == 1:
        state[LIFE] -= 1
        return
    if uniform(rng) * moves < abs(down):
        row += np.sign(down)
    else:
        column += np.sign(right)
    taken = _has_zombie(world, state, row, column) or has_apple(world, state, row, column)
    if world.ground[row, column] == OPEN and not taken:
        state[zombie + ROW], state[zombie + COLUMN] = row, column


@compiled
def has_apple(world: Room, state: State, row: int, column: int) -> bool:
    """Whether an apple still lies in a cell."""
    return world.apple_at[row, column] != NOBODY and state[world.apple_at[row, column]] == 1


@compiled
def _has_zombie(world: Room, state: State, row: int, column: int) -> bool:
    for zombie in range(FIRST_ZOMBIE, world.first_apple, RECORD):
        here = state[zombie + ROW] == row and state[zombie + COLUMN] == column
        if here and state[zombie + LIFE] > 0:
            return True
    return False
