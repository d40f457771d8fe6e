"""What the agent sees: the way to the nearest apple and zombie, and the lava in its path.

A table and an approximator are told the same things, as one number and as a vector of 0s and 1s.
An approximator may see the view instead.
"""

import numpy as np

from agenda_sim.jit.compiling import compiled, compiled_apart
from agenda_sim.jit.flags import either
from agenda_sim.tasks import rules
from agenda_sim.tasks.rules import State, Vector

from ..views import offset_seen
from .rules import (
    COLUMN,
    DIRECTIONS,
    FIRST_ZOMBIE,
    HEARTS,
    LIFE,
    MOLTEN,
    NOBODY,
    OPEN,
    RECORD,
    ROW,
    SOLID,
    ZOMBIE_HEARTS,
    Room,
    gap,
    has_apple,
    nearest_zombie,
)

# What lies in each direction, as bits.
APPLE, FAR_APPLE, ZOMBIE, LAVA, LAVA_AHEAD = range(5)
_SIGHTS = 5
# And two bits for how close the zombie is.
_BESIDE, _NEAR = range(len(DIRECTIONS) * _SIGHTS, len(DIRECTIONS) * _SIGHTS + 2)
FEATURES = _NEAR + 1

# The view is a square plane for each kind of tile, and then a few numbers.
VIEW_SIDE = 7
_PLANE = VIEW_SIDE**2
_WALLS, _POOLS, _APPLES, _ZOMBIES, _WAY = range(0, 5 * _PLANE, _PLANE)
_HEARTS = _WAY + 2
VIEW_SIZE = _HEARTS + 1


@rules.key.register
def key(world: Room, state: State) -> int:
    """All the sights, as the bits of one number."""
    return _sights(world, state)


@rules.observe.register
def observe(world: Room, state: State, out: Vector) -> None:
    """What `game.observation` asks for."""
    either(world.sees_view, _view, _features)(world, state, out)


@compiled
def _features(world: Room, state: State, out: Vector) -> None:
    sights = _sights(world, state)
    for bit in range(FEATURES):
        out[bit] = sights >> bit & 1


@compiled_apart
def _view(world: Room, state: State, out: Vector) -> None:
    """The tiles around the agent, the way to the nearest apple, and its life. Outside is wall."""
    rows, columns = world.ground.shape
    top, left = state[ROW] - VIEW_SIDE // 2, state[COLUMN] - VIEW_SIDE // 2
    out[_WALLS:_POOLS], out[_POOLS:_WAY] = 1, 0
    for down in range(max(0, -top), min(VIEW_SIDE, rows - top)):
        for right in range(max(0, -left), min(VIEW_SIDE, columns - left)):
            ground, place = world.ground[top + down, left + right], down * VIEW_SIDE + right
            out[_WALLS + place], out[_POOLS + place] = ground == SOLID, ground == MOLTEN
            out[_APPLES + place] = has_apple(world, state, top + down, left + right)
    for zombie in range(FIRST_ZOMBIE, world.first_apple, RECORD):
        down, right = state[zombie + ROW] - top, state[zombie + COLUMN] - left
        if state[zombie + LIFE] > 0 and 0 <= down < VIEW_SIDE and 0 <= right < VIEW_SIDE:
            out[_ZOMBIES + down * VIEW_SIDE + right] = state[zombie + LIFE] / ZOMBIE_HEARTS
    down, right = _way_to_apple(world, state)
    out[_WAY], out[_WAY + 1] = offset_seen(down), offset_seen(right)
    out[_HEARTS] = max(0, state[LIFE]) / HEARTS


@compiled
def _sights(world: Room, state: State) -> int:
    apple_down, apple_right = _way_to_apple(world, state)
    zombie, zombie_down, zombie_right = nearest_zombie(world, state), 0, 0
    if zombie != NOBODY:
        zombie_down = state[zombie + ROW] - state[ROW]
        zombie_right = state[zombie + COLUMN] - state[COLUMN]
    moves = abs(zombie_down) + abs(zombie_right)
    sights = np.int64(moves == 1) << _BESIDE | np.int64(moves == 2) << _NEAR
    for direction in range(len(DIRECTIONS)):
        down, right = DIRECTIONS[direction]
        to_apple = down * apple_down + right * apple_right
        to_lava = _frames_to_lava(world, state, down, right)
        seen = np.int64(to_apple > 0) << APPLE
        seen |= np.int64(to_apple >= world.stride) << FAR_APPLE
        seen |= np.int64(down * zombie_down + right * zombie_right > 0) << ZOMBIE
        seen |= np.int64(to_lava == 1) << LAVA
        seen |= np.int64(to_lava > 0) << LAVA_AHEAD
        sights |= seen << direction * _SIGHTS
    return int(sights)


@compiled
def _way_to_apple(world: Room, state: State) -> tuple[int, int]:
    """How far down and right the nearest is."""
    down, right = 0, 0
    for apple in range(len(world.apples)):
        row, column = world.apples[apple, ROW], world.apples[apple, COLUMN]
        least = abs(down) + abs(right)
        if state[world.first_apple + apple] and (least == 0 or gap(state, row, column) < least):
            down, right = row - state[ROW], column - state[COLUMN]
    return down, right


@compiled
def _frames_to_lava(world: Room, state: State, down: int, right: int) -> int:
    """When the agent's longest move that way would end in lava, or 0 if it would not."""
    for frame in range(1, world.stride + 1):
        ground = world.ground[state[ROW] + frame * down, state[COLUMN] + frame * right]
        if ground != OPEN:
            return frame if ground == MOLTEN else 0
    return 0
