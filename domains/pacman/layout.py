"""Mazes as text, in the Berkeley `.lay` format, and a layout with fewer things in it."""

import functools
import statistics
import textwrap
from importlib import resources

import numpy as np

from agenda_sim.errors import AgendaSimError
from agenda_sim.jit.compiling import compiled
from agenda_sim.tasks.maps import Grid, any_of, find_one, map_lines, to_grid

WALL, PILL, POWER_PILL, PACMAN, GHOST, LOOSE_GHOST, FLOOR = "%.oPGX "
WALL_CODE, PILL_CODE, POWER_PILL_CODE, PACMAN_CODE, GHOST_CODE, LOOSE_GHOST_CODE, FLOOR_CODE = (
    b"%.oPGX "
)
_FIRST_NUMBER, _LAST_NUMBER = b"14"
GHOSTS = GHOST + "1234" + LOOSE_GHOST
MARKS = WALL + PILL + POWER_PILL + PACMAN + GHOSTS + FLOOR
COUNTED = {"pills": PILL, "ghosts": GHOSTS, "power_pills": POWER_PILL}

MAZES = ("garden", "harbour", "palace", "temple", "medium", "small", "tiny")
MAX_OPEN_CELLS = 4_000
"""What each cell sees of every other takes 8 bytes a pair: 128 MB at this size."""
MAX_GHOSTS = 32

_USUAL_CASE = str.maketrans("Opgx\N{NO-BREAK SPACE}", "oPGX ")


@compiled
def is_ghost(code: int | np.uint8) -> bool:
    """Whether the mark with this code is one of `GHOSTS`."""
    numbered = _FIRST_NUMBER <= code <= _LAST_NUMBER
    return bool(numbered or code == GHOST_CODE or code == LOOSE_GHOST_CODE)


@functools.cache
def builtin_maze(name: str) -> Grid:
    """One of `MAZES`."""
    return read_map((resources.files(__package__) / "mazes" / f"{name}.lay").read_text("utf-8"))


def read_map(text: str) -> Grid:
    """The grid of a map, checked to be within the limits and to have one Ms. Pac-Man."""
    grid = to_grid(_rows(text), MARKS)
    if (cells := int((grid != WALL).sum())) > MAX_OPEN_CELLS:
        raise AgendaSimError(
            f"a maze can have at most {MAX_OPEN_CELLS:,} cells that are not walls, found {cells:,}"
        )
    if (ghosts := len(places(grid, GHOSTS))) > MAX_GHOSTS:
        raise AgendaSimError(f"a maze can have at most {MAX_GHOSTS} ghosts, found {ghosts}")
    find_one(grid, PACMAN, "Ms. Pac-Man")
    return grid


def places(grid: Grid, marks: str) -> np.ndarray:
    """The flat indices of the cells that hold one of `marks`, in reading order."""
    return np.flatnonzero(any_of(grid, marks))


def counts(grid: Grid) -> dict[str, int]:
    """How many pills, ghosts and power pills there are."""
    return {feature: len(places(grid, marks)) for feature, marks in COUNTED.items()}


def thinned(maze: Grid, kept: dict[str, int], seed: int) -> Grid:
    """`maze` with only so many of each thing. A smaller number keeps a subset of a larger one's."""
    grid = maze.copy()
    luck = np.random.PCG64(seed).random_raw(grid.size)
    for feature, marks in COUNTED.items():
        cells = places(maze, marks)
        grid.flat[cells[luck[cells].argsort()][kept[feature] :]] = FLOOR
    return grid


def _rows(text: str) -> list[str]:
    """Rows of one width. Space is floor, yet files are indented, and editors add and trim it."""
    text = text.removeprefix("\ufeff").translate(_USUAL_CASE)
    drawn = textwrap.dedent("\n".join(written := map_lines(text))).split("\n")
    indent = len(written[0]) - len(drawn[0])
    walled = [len(row) for row in drawn if row.startswith(WALL)]
    width = min(statistics.multimode(walled)) if walled else max(map(len, drawn))

    lines = [line[indent:] for line in text.splitlines()]
    filled = [number for number, line in enumerate(lines) if line.strip()]
    lines = lines[filled[0] : filled[-1] + 1]
    return [_fitted(line, width) for line in lines if line.strip() or len(line) >= width]


def _fitted(line: str, width: int) -> str:
    row, surplus = line[:width], line[width:].rstrip()
    if surplus and not (row.endswith(WALL) and set(surplus) == {WALL}):
        return row + surplus
    return row if row.startswith(WALL) else row.ljust(width)  # a tunnel's far end may be trimmed
