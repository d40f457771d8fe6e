"""The rules of Block Dude. Cells are numbered row by row, inside a border of bricks.

Facing right, the cells around the agent are:

    OVER   HIGH
    HEAD   UPPER
    >      FRONT
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from agenda_sim.jit.compiling import compiled
from agenda_sim.tasks import rules
from agenda_sim.tasks.maps import MAX_SIDE
from agenda_sim.tasks.rules import GOING, LOST, WON, State, Vector
from agenda_sim.tasks.streams import Stream, scramble

LEFT, RIGHT, UP, PICK_UP, PUT_DOWN = range(5)

STEP_REWARD = -1.0
EXIT_REWARD = 50.0
TRAPPED_REWARD = -205.0
"""Below the return of running out the clock, so that giving up never pays."""

BORDER = 2
"""A carried block in the top row has two cells above the agent to check."""

# A state is these numbers, then a bit for each cell that holds a lying block.
CELL, FACING, CARRYING, BLOCKS_KEY, KNOWN_FREE, BLOCK_BITS = range(6)

HEIGHT_UNIT = 4
DISTANCE_UNIT = 10
FEATURE_SPACING = (
    *(1 / HEIGHT_UNIT, 1 / DISTANCE_UNIT, 1 / HEIGHT_UNIT),
    *(1.0, 1.0, 1 / HEIGHT_UNIT, 1 / HEIGHT_UNIT),
)


class BlockWorld(NamedTuple):
    bricks: NDArray[np.bool_]
    start: State
    stride: int
    """The step from a cell to the one below it."""
    exit: int
    end_when_trapped: bool


def bit_words(cells: int) -> int:
    return cells // 64 + 1


@compiled
def _has_bit(state: State, first_word: int, cell: int) -> bool:
    return (state[first_word + (cell >> 6)] >> (cell & 63)) & 1 != 0


@compiled
def _flip_bit(state: State, first_word: int, cell: int) -> None:
    state[first_word + (cell >> 6)] ^= 1 << (cell & 63)


@compiled
def _solid(world: BlockWorld, state: State, cell: int) -> bool:
    return world.bricks[cell] or _has_bit(state, BLOCK_BITS, cell)


@compiled
def _offset(world: BlockWorld, cell: int) -> int:
    """A number for where `cell` lies from the exit, the same at every map size."""
    down = cell // world.stride - world.exit // world.stride
    return down * 4 * MAX_SIDE + cell % world.stride - world.exit % world.stride


@compiled
def toggle_block(world: BlockWorld, state: State, cell: int) -> None:
    _flip_bit(state, BLOCK_BITS, cell)
    state[BLOCKS_KEY] ^= scramble(_offset(world, cell))


@compiled
def _fall(world: BlockWorld, state: State, cell: int) -> int:
    while not _solid(world, state, cell + world.stride):
        cell += world.stride
    return cell


@compiled
def _walk(world: BlockWorld, state: State, cell: int, facing: int) -> int:
    """Where a step ahead ends."""
    front, upper = cell + facing, cell + facing - world.stride
    if _solid(world, state, front) or (state[CARRYING] and _solid(world, state, upper)):
        return cell
    return _fall(world, state, front)


@compiled
def _climb(world: BlockWorld, state: State, cell: int, facing: int) -> int:
    """Where a step up ends."""
    head = cell - world.stride
    upper, over, high = head + facing, head - world.stride, head + facing - world.stride
    if state[CARRYING]:
        headroom = not (_solid(world, state, high) or _solid(world, state, over))
    else:
        headroom = not _solid(world, state, head)
    foothold = _solid(world, state, cell + facing) and not _solid(world, state, upper)
    return upper if foothold and headroom else cell


@compiled
def _can_pick_up(world: BlockWorld, state: State, cell: int, facing: int) -> bool:
    head = cell - world.stride
    clear = not (_solid(world, state, head) or _solid(world, state, head + facing))
    return _has_bit(state, BLOCK_BITS, cell + facing) and clear


@compiled
def _trapped(world: BlockWorld, state: State) -> bool:
    """Whether the empty-handed agent can reach neither the exit nor a block to pick up."""
    seen = len(world.start)
    queue = seen + seen - BLOCK_BITS
    state[queue], done, queued, free = state[CELL], 0, 1, False
    _flip_bit(state, seen, state[CELL])
    while done < queued and not free:
        cell = state[queue + done]
        done += 1
        for facing in (-1, 1):
            ahead = _walk(world, state, cell, facing)
            ahead = ahead if ahead != cell else _climb(world, state, cell, facing)
            free = free or ahead == world.exit or _can_pick_up(world, state, cell, facing)
            if not _has_bit(state, seen, ahead):
                _flip_bit(state, seen, ahead)
                state[queue + queued] = ahead
                queued += 1
    for i in range(queued):
        _flip_bit(state, seen, state[queue + i])
    return not free


@rules.reset.register
def reset(world: BlockWorld, state: State, rng: Stream) -> None:
    for i in range(len(world.start)):
        state[i] = world.start[i]


@rules.step.register
def step(world: BlockWorld, state: State, action: int, rng: Stream) -> tuple[float, int]:
    cell, facing = state[CELL], state[FACING]
    upper = cell + facing - world.stride
    standing = _solid(world, state, cell + world.stride)
    if action == LEFT or action == RIGHT:
        state[FACING] = -1 if action == LEFT else 1
        state[CELL] = _walk(world, state, cell, state[FACING])
    elif action == UP:
        state[CELL] = _climb(world, state, cell, facing)
    elif action == PICK_UP:
        if not state[CARRYING] and _can_pick_up(world, state, cell, facing):
            toggle_block(world, state, cell + facing)
            state[CARRYING], state[KNOWN_FREE] = 1, 0
    elif state[CARRYING] and not _solid(world, state, upper):
        toggle_block(world, state, _fall(world, state, upper))
        state[CARRYING] = 0

    if state[CELL] == world.exit:
        return EXIT_REWARD, WON
    # A move that can be undone traps nobody, so the search below seldom runs.
    if not standing or state[CELL] > cell + world.stride + 1:
        state[KNOWN_FREE] = 0
    if world.end_when_trapped and not (state[CARRYING] or state[KNOWN_FREE]):
        if _trapped(world, state):
            return TRAPPED_REWARD, LOST
        state[KNOWN_FREE] = 1
    return STEP_REWARD, GOING


@rules.key.register
def key(world: BlockWorld, state: State) -> int:
    """Where the agent and every block lie from the exit, and how the agent stands."""
    stance = 2 * state[CARRYING] + (state[FACING] > 0)
    return scramble(state[BLOCKS_KEY] + 4 * _offset(world, state[CELL]) + stance)


@compiled
def _stack_height(world: BlockWorld, state: State, cell: int) -> int:
    """How many solid cells of the map rise from `cell`."""
    height = 0
    while cell >= BORDER * world.stride and _solid(world, state, cell):
        height, cell = height + 1, cell - world.stride
    return height


@compiled
def _height_beside(world: BlockWorld, state: State, cell: int) -> float:
    return min(_stack_height(world, state, cell), HEIGHT_UNIT) / HEIGHT_UNIT


@rules.observe.register
def observe(world: BlockWorld, state: State, out: Vector) -> None:
    """The features of Svetlik et al., with heights measured from the exit and from the agent."""
    cell, stride = state[CELL], world.stride
    approach = -1 if world.start[CELL] % stride <= world.exit % stride else 1
    out[0] = _height_beside(world, state, world.exit + approach)
    out[1] = (world.exit % stride - cell % stride) / DISTANCE_UNIT
    out[2] = (world.exit // stride - cell // stride) / HEIGHT_UNIT
    out[3] = state[FACING] > 0
    out[4] = state[CARRYING]
    out[5] = _height_beside(world, state, cell - 1)
    out[6] = _height_beside(world, state, cell + 1)
