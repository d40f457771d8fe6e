"""Map text, as people type and save it, turned into a grid of characters."""

import functools

import numpy as np
from numpy.typing import NDArray

from ..errors import AgendaSimError

Grid = NDArray[np.str_]
Marks = NDArray[np.uint8]
"""A map as the codes of its characters, which compiled code can read."""

MAX_SIDE = 1000
MAX_MAP_CHARACTERS = 4 * MAX_SIDE**2


def map_lines(text: str) -> list[str]:
    """The lines that hold anything, without trailing space."""
    if len(text) > MAX_MAP_CHARACTERS:
        raise AgendaSimError(f"a map can be at most {MAX_SIDE} cells on a side")
    lines = [line.rstrip() for line in text.removeprefix("\ufeff").splitlines() if line.strip()]
    if not lines:
        raise AgendaSimError("the map is empty")
    return lines


def to_grid(rows: list[str], marks: str) -> Grid:
    """`rows` as an array, checked to be a rectangle of `marks`."""
    width = len(rows[0])
    if max(width, len(rows)) > MAX_SIDE:
        raise AgendaSimError(
            f"a map can be at most {MAX_SIDE} cells on a side, found {width}×{len(rows)}"
        )
    for number, row in enumerate(rows, 1):
        if strangers := set(row) - set(marks):
            column = min(map(row.index, strangers))
            raise AgendaSimError(
                f"row {number}, column {column + 1}: expected one of "
                f"{' '.join(map(repr, marks))}, found {row[column]!r}"
            )
        if len(row) != width:
            raise AgendaSimError(f"row {number} has {len(row)} cells, but row 1 has {width}")
    return np.array(rows).view("U1").reshape(len(rows), width)


def parse_grid(text: str, marks: str) -> Grid:
    """A map in which neither indentation nor letter case means anything."""
    return to_grid([line.strip().upper() for line in map_lines(text)], marks)


def to_marks(grid: Grid) -> Marks:
    """The code of each character of `grid`."""
    return np.ascontiguousarray(grid).view(np.uint32).astype(np.uint8)


def grid_text(grid: Grid) -> str:
    """The text of a map, with a line for each row."""
    return "\n".join(np.ascontiguousarray(grid).view(f"U{grid.shape[1]}").ravel().tolist())


def any_of(grid: Grid, marks: str) -> NDArray[np.bool_]:
    """The cells that hold one of `marks`."""
    return functools.reduce(np.logical_or, (grid == mark for mark in marks))


def find_one(grid: Grid, marks: str, what: str) -> tuple[int, int]:
    """The row and column of the only cell that holds one of `marks`."""
    places = np.argwhere(any_of(grid, marks))
    if len(places) != 1:
        message = f"expected one {what} ({' or '.join(marks)}), found {len(places)}"
        if len(places):
            message += f"; the second is at row {places[1][0] + 1}, column {places[1][1] + 1}"
        raise AgendaSimError(message)
    return int(places[0][0]), int(places[0][1])
