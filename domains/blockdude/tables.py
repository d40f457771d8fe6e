"""From a map to its world: the bricks, the exit, and the first state."""

from typing import NamedTuple

import numpy as np

from agenda_sim.jit.compiling import compiled
from agenda_sim.tasks import levels
from agenda_sim.tasks.levels import Level, words_for

from .rules import (
    BLOCK_BITS,
    BLOCK_CODE,
    BORDER,
    BRICK_CODE,
    CARRYING,
    CELL,
    EXIT_CODE,
    FACING,
    LEFT_CODE,
    RIGHT_CODE,
    BlockWorld,
    toggle_block,
)

# A level's tables are the exit's cell, a byte for each cell with a brick, and the first state.
_EXIT_CELL, _BRICK_BYTES = range(2)


class BlockOptions(NamedTuple):
    """The `[game]` table, as compiled code takes it."""

    sees_view: bool
    sparse: bool
    end_when_trapped: bool


@compiled
def bit_words(cells: int) -> int:
    """How many numbers hold a bit for each cell."""
    return cells // 64 + 1


@compiled
def cell_count(height: int, width: int) -> int:
    """The cells of a map, with its border."""
    return (height + 2 * BORDER) * (width + 2 * BORDER)


def table_size(cells: int) -> int:
    """How many numbers `prepare` fills."""
    return _BRICK_BYTES + words_for(cells) + BLOCK_BITS + bit_words(cells)


@levels.world_of.register
def world_of(options: BlockOptions, level: Level) -> BlockWorld:
    """The world that the tables of `level` hold."""
    height, width = level.marks.shape
    cells = cell_count(height, width)
    start_at = _BRICK_BYTES + words_for(cells)
    return BlockWorld(
        level.tables[_BRICK_BYTES:start_at].view(np.bool_)[:cells],
        level.tables[start_at : start_at + BLOCK_BITS + bit_words(cells)],
        width + 2 * BORDER,
        level.tables[_EXIT_CELL],
        level.step_cap,
        options.sees_view,
        options.sparse,
        options.end_when_trapped,
    )


@levels.prepare.register
def prepare(options: BlockOptions, level: Level) -> None:
    """Find the bricks and the exit first, as the key of a block depends on where the exit is."""
    marks, world = level.marks, levels.world_of(options, level)
    height, width = marks.shape
    world.bricks[:], world.start[:] = True, 0
    for row in range(height):
        for column in range(width):
            cell, mark = (row + BORDER) * world.stride + column + BORDER, marks[row, column]
            world.bricks[cell] = mark == BRICK_CODE
            if mark == EXIT_CODE:
                level.tables[_EXIT_CELL] = cell
            elif mark == LEFT_CODE or mark == RIGHT_CODE:
                world.start[CELL], world.start[FACING] = cell, -1 if mark == LEFT_CODE else 1
    world = levels.world_of(options, level)
    for row in range(height):
        for column in range(width):
            if marks[row, column] == BLOCK_CODE:
                cell = (row + BORDER) * world.stride + column + BORDER
                if cell + world.stride == world.start[CELL]:
                    world.start[CARRYING] = 1
                else:
                    toggle_block(world, world.start, cell)
