"""A level as it is being drawn: its cells, the cursor, and the history for undo."""

from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from ...errors import AgendaSimError
from ...tasks.level_kit import LevelKit
from ...tasks.maps import Grid, grid_text, map_lines, to_grid

Cell = tuple[int, int]
"""A row and a column."""

ROWS, COLUMNS = range(2)
MAX_SIDE = 200
CHANGES_KEPT = 200


class _Version(NamedTuple):
    """A level as it was before one change, for undo."""

    grid: Grid
    cursor: Cell


def read_cells(kit: LevelKit, text: str) -> Grid:
    """The cells of a map. It may be unfinished, with no goal for example."""
    with suppress(AgendaSimError):
        return kit.read(text)
    rows = map_lines(text)
    width = max(map(len, rows))
    return to_grid([row.ljust(width, kit.brushes[0]) for row in rows], "".join(kit.tiles))


class Level:
    """A grid of map characters. Every change makes a new grid, so the old ones are the history."""

    def __init__(self, kit: LevelKit, text: str) -> None:
        self.kit = kit
        self.grid = read_cells(kit, text)
        _check_size(*self.grid.shape)
        starts = np.argwhere(np.isin(self.grid, list("".join(kit.singles[:1]))))
        row, column = starts[0].tolist() if len(starts) else (0, 0)
        self.cursor: Cell = row, column
        self._past: deque[_Version] = deque(maxlen=CHANGES_KEPT)
        self._future: deque[_Version] = deque()
        self._stroke_begun = False

    @property
    def text(self) -> str:
        """The level as a map."""
        return grid_text(self.grid)

    def move_to(self, row: int, column: int) -> None:
        """Put the cursor on the cell nearest to this one."""
        height, width = self.grid.shape
        self.cursor = max(0, min(row, height - 1)), max(0, min(column, width - 1))

    def paint(self, mark: str, cells: Iterable[Cell], same_stroke: bool = False) -> None:
        """Put `mark` in each cell. One undo takes back a whole stroke."""
        grid, single = self.grid.copy(), self._single(mark)
        for cell in cells:
            if single:
                grid[np.isin(grid, list(single))] = self.kit.brushes[0]
            grid[cell] = mark
        self._change(grid, same_stroke)

    def fill(self, mark: str) -> None:
        """Paint the cursor's cell, and all cells like it that are joined to it."""
        from scipy.ndimage import label  # slow to import

        if self._single(mark):
            raise AgendaSimError(f"a level has only one {self.kit.tiles[mark].label}")
        regions, _ = label(self.grid == self.grid[self.cursor])
        self._change(np.where(regions == regions[self.cursor], mark, self.grid))

    def insert(self, axis: int) -> None:
        """Add a row above the cursor, or a column to its left."""
        self._change(self._with_line(self.grid, axis, self.cursor[axis]))
        self.move_to(self.cursor[0] + (axis == ROWS), self.cursor[1] + (axis == COLUMNS))

    def delete(self, axis: int) -> None:
        """Remove the cursor's row or column."""
        self._change(np.delete(self.grid, self.cursor[axis], axis))

    def resize(self, width: int, height: int) -> None:
        """Add or remove rows and columns where the level is emptiest."""
        _check_size(height, width)
        grid = self.grid
        for axis, wanted in (ROWS, height), (COLUMNS, width):
            while (length := grid.shape[axis]) != wanted:
                at = self._emptiest(grid, axis)
                shrinking = length > wanted
                grid = np.delete(grid, at, axis) if shrinking else self._with_line(grid, axis, at)
        self._change(grid)

    def undo(self) -> None:
        """Take back the last change."""
        self._travel(self._past, self._future, "undo")

    def redo(self) -> None:
        """Make the last change that was taken back again."""
        self._travel(self._future, self._past, "redo")

    def _single(self, mark: str) -> str:
        return next((marks for marks in self.kit.singles if mark in marks), "")

    def _emptiest(self, grid: Grid, axis: int) -> int:
        """The line whose things are the most common ones, so that an agent or a goal is kept."""
        _, kinds, counts = np.unique(grid, return_inverse=True, return_counts=True)
        rarity = (grid != self.kit.brushes[0]) / counts[kinds].reshape(grid.shape)
        lines = rarity.sum(axis=1 - axis).round(9)
        if len(lines) > 2:
            lines[[0, -1]] *= 1e6  # an edge with anything on it is a border or a floor
        return int(lines.argmin())

    def _with_line(self, grid: Grid, axis: int, at: int) -> Grid:
        """`grid` with a new line before line `at`. Walls and floors that cross it continue."""
        before, after = grid.take(max(0, at - 1), axis), grid.take(at, axis)
        runs_on = (before == after) & ~np.isin(after, list("".join(self.kit.singles)))
        return np.insert(grid, at, np.where(runs_on, after, self.kit.brushes[0]), axis)

    def _change(self, grid: Grid, same_stroke: bool = False) -> None:
        _check_size(*grid.shape)
        self._stroke_begun &= same_stroke
        if np.array_equal(grid, self.grid):
            return
        if not self._stroke_begun:
            self._past.append(_Version(self.grid, self.cursor))
        self._future.clear()
        self.grid, self._stroke_begun = grid, True
        self.move_to(*self.cursor)

    def _travel(self, source: deque[_Version], destination: deque[_Version], verb: str) -> None:
        if not source:
            raise AgendaSimError(f"there is nothing to {verb}")
        destination.append(_Version(self.grid, self.cursor))
        self.grid, self.cursor = source.pop()
        self._stroke_begun = False


def _check_size(height: int, width: int) -> None:
    if not (1 <= width <= MAX_SIDE and 1 <= height <= MAX_SIDE):
        raise AgendaSimError(
            f"the editor draws levels of 1 to {MAX_SIDE} cells on a side, not {width}×{height}"
        )
