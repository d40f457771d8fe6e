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
from agenda_sim.tasks.rules import GOING, LOST, WON, State
from agenda_sim.tasks.streams import Stream, scramble

LEFT, RIGHT, UP, PICK_UP, PUT_DOWN = range(5)

BRICK, BLOCK, EXIT, FACING_LEFT, FACING_RIGHT, EMPTY = MARKS = "#BE<>."
BRICK_CODE, BLOCK_CODE, EXIT_CODE, LEFT_CODE, RIGHT_CODE, EMPTY_CODE = MARKS.encode()
AGENT = FACING_LEFT + FACING_RIGHT

STEP_REWARD = -1.0
EXIT_REWARD = 50.0
SPARSE_EXIT_REWARD = 1.0
TRAPPED_MARGIN = 5.0
"""Being trapped costs this much more than running out the clock, so that giving up never pays."""

BORDER = 2
"""A carried block in the top row has two cells above the agent to check."""

# A state is these numbers, then a bit for each cell that holds a lying block.
CELL, FACING, CARRYING, BLOCKS_KEY, KNOWN_FREE, BLOCK_BITS = range(6)


class BlockWorld(NamedTuple):
    """What never changes in one level."""

    bricks: NDArray[np.bool_]
    start: State
    stride: int
    """The step from a cell to the one below it."""
    exit: int
    step_cap: int
    sees_view: bool
    sparse: bool
    end_when_trapped: bool


@compiled
def has_bit(state: State, first_word: int, cell: int) -> bool:
    """The bit for `cell`, among those that begin at `first_word`."""
    return (state[first_word + (cell >> 6)] >> (cell & 63)) & 1 != 0


@compiled
def _flip_bit(state: State, first_word: int, cell: int) -> None:
    state[first_word + (cell >> 6)] ^= np.int64(1) << (cell & 63)


@compiled
def solid(world: BlockWorld, state: State, cell: int) -> bool:
    """Whether `cell` holds a brick or a lying block."""
    return world.bricks[cell] or has_bit(state, BLOCK_BITS, cell)


@compiled
def _offset(world: BlockWorld, cell: int) -> int:
    """A number for where `cell` lies from the exit, the same at every map size."""
    down = cell // world.stride - world.exit // world.stride
    return down * 4 * MAX_SIDE + cell % world.stride - world.exit % world.stride


@compiled
def toggle_block(world: BlockWorld, state: State, cell: int) -> None:
    """Lay a block in `cell`, or take it away."""
    _flip_bit(state, BLOCK_BITS, cell)
    state[BLOCKS_KEY] ^= scramble(_offset(world, cell))


@compiled
def _fall(world: BlockWorld, state: State, cell: int) -> int:
    while not solid(world, state, cell + world.stride):
        cell += world.stride
    return cell


@compiled
def _walk(world: BlockWorld, state: State, cell: int, facing: int) -> int:
    """Where a step ahead ends."""
    front, upper = cell + facing, cell + facing - world.stride
    if solid(world, state, front) or (state[CARRYING] and solid(world, state, upper)):
        return cell
    return _fall(world, state, front)


@compiled
def _climb(world: BlockWorld, state: State, cell: int, facing: int) -> int:
    """Where a step up ends."""
    head = cell - world.stride
    upper, over, high = head + facing, head - world.stride, head + facing - world.stride
    if state[CARRYING]:
        headroom = not (solid(world, state, high) or solid(world, state, over))
    else:
        headroom = not solid(world, state, head)
    foothold = solid(world, state, cell + facing) and not solid(world, state, upper)
    return upper if foothold and headroom else cell


@compiled
def _can_pick_up(world: BlockWorld, state: State, cell: int, facing: int) -> bool:
    head = cell - world.stride
    clear = not (solid(world, state, head) or solid(world, state, head + facing))
    return has_bit(state, BLOCK_BITS, cell + facing) and clear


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
            if not has_bit(state, seen, ahead):
                _flip_bit(state, seen, ahead)
                state[queue + queued] = ahead
                queued += 1
    for i in range(queued):
        _flip_bit(state, seen, state[queue + i])
    return not free


@rules.reset.register
def reset(world: BlockWorld, state: State, rng: Stream) -> None:
    """Start the level again."""
    for i in range(len(world.start)):
        state[i] = world.start[i]


@rules.step.register
def step(world: BlockWorld, state: State, action: int, rng: Stream) -> tuple[float, int]:
    """Take an action, and see whether the agent has won or is trapped."""
    cell, facing = state[CELL], state[FACING]
    upper = cell + facing - world.stride
    standing = solid(world, state, cell + world.stride)
    if action == LEFT or action == RIGHT:
        state[FACING] = -1 if action == LEFT else 1
        state[CELL] = _walk(world, state, cell, state[FACING])
    elif action == UP:
        state[CELL] = _climb(world, state, cell, facing)
    elif action == PICK_UP:
        if not state[CARRYING] and _can_pick_up(world, state, cell, facing):
            toggle_block(world, state, cell + facing)
            state[CARRYING], state[KNOWN_FREE] = 1, 0
    elif state[CARRYING] and not solid(world, state, upper):
        toggle_block(world, state, _fall(world, state, upper))
        state[CARRYING] = 0

    if state[CELL] == world.exit:
        return SPARSE_EXIT_REWARD if world.sparse else EXIT_REWARD, WON
    # A move that can be undone traps nobody, so the search below seldom runs.
    if not standing or state[CELL] > cell + world.stride + 1:
        state[KNOWN_FREE] = 0
    if world.end_when_trapped and not (state[CARRYING] or state[KNOWN_FREE]):
        if _trapped(world, state):
            return 0.0 if world.sparse else STEP_REWARD * world.step_cap - TRAPPED_MARGIN, LOST
        state[KNOWN_FREE] = 1
    return 0.0 if world.sparse else STEP_REWARD, GOING


@rules.key.register
def key(world: BlockWorld, state: State) -> int:
    """Where the agent and every block lie from the exit, and how the agent stands."""
    stance = 2 * state[CARRYING] + (state[FACING] > 0)
    return scramble(state[BLOCKS_KEY] + 4 * _offset(world, state[CELL]) + stance)
