"""From a map to its world: the ground, the apples, and the first state."""

from typing import NamedTuple

import numpy as np

from agenda_sim.jit.compiling import compiled
from agenda_sim.tasks import levels
from agenda_sim.tasks.levels import Level, words_for

from . import rules
from .rules import (
    APPLE_CODE,
    COLUMN,
    FIRST_ZOMBIE,
    LAVA_CODE,
    LIFE,
    RECORD,
    ROW,
    START_CODE,
    WALL_CODE,
    ZOMBIE_CODE,
    Room,
)

# A level's tables are these counts, and then the arrays of its `Room`.
_APPLES, _ZOMBIES, _ARRAYS = range(3)


class RoomOptions(NamedTuple):
    """The `[game]` table, as compiled code takes it."""

    runner: bool
    sees_view: bool


@compiled
def state_size(apples: int, zombies: int) -> int:
    """How many numbers a state has."""
    return FIRST_ZOMBIE + RECORD * zombies + apples


def table_size(height: int, width: int, apples: int, zombies: int) -> int:
    """How many numbers `prepare` fills."""
    area = (height + 2) * (width + 2)
    return (
        _ARRAYS + 2 * apples + state_size(apples, zombies) + words_for(4 * area) + words_for(area)
    )


@levels.world_of.register
def world_of(options: RoomOptions, level: Level) -> Room:
    """The world that the tables of `level` hold."""
    tables, rows, columns = level.tables, level.marks.shape[0] + 2, level.marks.shape[1] + 2
    apples, zombies, area = tables[_APPLES], tables[_ZOMBIES], rows * columns
    start_at = _ARRAYS + 2 * apples
    apples_at = start_at + state_size(apples, zombies)
    ground_at = apples_at + words_for(4 * area)
    return Room(
        tables[ground_at:].view(np.int8)[:area].reshape(rows, columns),
        tables[apples_at:ground_at].view(np.int32)[:area].reshape(rows, columns),
        tables[_ARRAYS:start_at].reshape(apples, 2),
        tables[start_at:apples_at],
        state_size(0, zombies),
        rules.DASH_FRAMES if options.runner else 1,
        options.sees_view,
    )


@levels.prepare.register
def prepare(options: RoomOptions, level: Level) -> None:
    """Count the things first, as the counts decide where each array lies."""
    marks, tables = level.marks, level.tables
    tables[_APPLES] = tables[_ZOMBIES] = 0
    for mark in marks.flat:
        tables[_APPLES] += mark == APPLE_CODE
        tables[_ZOMBIES] += mark == ZOMBIE_CODE
    world = levels.world_of(options, level)
    start, apple, zombie = world.start, 0, FIRST_ZOMBIE
    world.ground[:], world.apple_at[:] = rules.SOLID, rules.NOBODY
    start[LIFE], start[rules.FRAMES], start[rules.APPLES_LEFT] = rules.HEARTS, 0, len(world.apples)
    for row in range(1, marks.shape[0] + 1):
        for column in range(1, marks.shape[1] + 1):
            mark = marks[row - 1, column - 1]
            if mark != WALL_CODE:
                world.ground[row, column] = rules.MOLTEN if mark == LAVA_CODE else rules.OPEN
            if mark == START_CODE:
                start[ROW], start[COLUMN] = row, column
            elif mark == ZOMBIE_CODE:
                start[zombie + ROW], start[zombie + COLUMN] = row, column
                start[zombie + LIFE] = rules.ZOMBIE_HEARTS
                zombie += RECORD
            elif mark == APPLE_CODE:
                world.apples[apple, ROW], world.apples[apple, COLUMN] = row, column
                world.apple_at[row, column] = world.first_apple + apple
                start[world.first_apple + apple] = 1
                apple += 1
