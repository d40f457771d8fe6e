"""Small random changes to a Block Dude map."""

import numpy as np

from agenda_sim.tasks.maps import MAX_SIDE, Grid

from .rules import AGENT, BLOCK, BRICK, EMPTY, EXIT

_ADD_BLOCK, _ADD_BRICK, _REMOVE_TOP, _COPY_COLUMN, _REMOVE_COLUMN = _EDITS = range(5)


def edited(grid: Grid, rng: np.random.Generator) -> Grid | None:
    """`grid` with a change to one column that holds neither the agent nor the exit."""
    column, edit = int(rng.integers(grid.shape[1])), rng.integers(len(_EDITS))
    marks = "".join(grid[:, column].tolist())
    if set(marks) & set(AGENT + EXIT):
        return None
    if edit == _COPY_COLUMN:
        return np.insert(grid, column, grid[:, column], 1) if grid.shape[1] < MAX_SIDE else None
    if edit == _REMOVE_COLUMN:
        return np.delete(grid, column, 1)
    above = marks.rfind(EMPTY)  # the lowest empty cell
    top = marks[above + 1 : above + 2]
    if edit == _REMOVE_TOP and above < len(marks) - 2:
        grid[above + 1, column] = EMPTY
    elif edit == _ADD_BLOCK and above > 0:
        grid[above, column] = BLOCK
    elif edit == _ADD_BRICK and above > 0 and top != BLOCK:
        grid[above, column] = BRICK
    return grid
