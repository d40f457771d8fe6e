"""A solvable Block Dude corridor from a descriptor.

From the left: the agent, the blocks on the floor, the columns from tallest to shortest, the exit.
"""

from collections.abc import Sequence

import numpy as np

from agenda_sim.errors import ImpossibleTask
from agenda_sim.tasks.maps import Grid, to_marks

from .generators import SLACK, Corridors, blocks_to_climb
from .rules import BLOCK, BRICK, EMPTY, EXIT, FACING_RIGHT

TALLEST = 4
STEP_CAP = 200


def check_fits(width: int, height: int, blocks: int, columns: Sequence[int]) -> None:
    """Raise unless the corridor can be won. `columns` holds the height of each, tallest first."""
    tallest = columns[0] if columns else 0
    needed = blocks_to_climb(tallest)
    if blocks < needed:
        raise ImpossibleTask(f"a column of {tallest} needs {needed} blocks to climb, not {blocks}")
    if width < (least := 2 + blocks + len(columns)):
        raise ImpossibleTask(f"the blocks and columns need a width of {least}, not {width}")
    # The floor, the highest foothold, the agent, and a carried block where there are any to move.
    if height < (least := 2 + max(tallest, min(blocks, 1), 2 * (needed > 0))):
        raise ImpossibleTask(f"climbing needs a height of {least}, not {height}")
    if width + needed * 2 * (needed + SLACK + 2) > STEP_CAP:
        raise ImpossibleTask(f"a width of {width} is too far to go in {STEP_CAP} steps")


def lay_out(width: int, height: int, blocks: int, columns: Sequence[int], seed: int) -> Grid:
    """The corridor with this `layout_seed`."""
    grid = np.full((height, width), EMPTY)
    grid[-1, :] = BRICK
    first_column = width - 1 - len(columns)
    for place, column in enumerate(columns, first_column):
        grid[-1 - column :, place] = BRICK
    # Chance is tied to the distance from the columns, so corridors of any width agree.
    room = min(first_column - 1, blocks + SLACK)
    nearness = np.argsort(np.random.PCG64(seed).random_raw(room), kind="stable")[:blocks]
    grid[-2, first_column - 1 - nearness] = BLOCK
    grid[-2, 0], grid[-2, -1] = FACING_RIGHT, EXIT
    return grid


def generator(width: int, height: int, blocks: int, columns: Sequence[int], cap: int) -> Corridors:
    """The generator of fresh corridors."""
    empty = to_marks(lay_out(width, height, 0, columns, 0))
    return Corridors(empty, width - 1 - len(columns), blocks, cap)
