"""Random Ms. Pac-Man levels, drawn by compiled code."""

from typing import NamedTuple

from agenda_sim.jit.compiling import compiled, compiled_apart
from agenda_sim.tasks import levels
from agenda_sim.tasks.levels import Limits
from agenda_sim.tasks.maps import Marks
from agenda_sim.tasks.streams import Stream, below, uniform

from ..drawing import copy, count, scatter
from .layout import (
    FLOOR_CODE,
    GHOST_CODE,
    PACMAN_CODE,
    PILL_CODE,
    POWER_PILL_CODE,
    WALL_CODE,
    is_ghost,
)

STEP_CAP = 500
_LEAST_CAP = 20
_MERGING = 0.7
"""The chance that a block of wall joins a neighbour, where that leaves no dead end."""
_TUNNEL = 0.5
_CORNER = 0.25
"""A power pill lies within about this share of the height and width from a corner."""


class Lattices(NamedTuple):
    """Symmetric mazes in one piece, with no dead ends."""

    width: int
    height: int
    pill_share: float
    ghosts: int
    power_pills: int

    @property
    def limits(self) -> Limits:
        return Limits(self.height, self.width, _LEAST_CAP + 2 * self.most_cells)

    @property
    def most_cells(self) -> int:
        """A bound on the open cells: those inside the border, and the ends of a tunnel."""
        return (self.height - 2) * (self.width - 2) + 2

    @property
    def most_pills(self) -> int:
        return pills_kept(self.most_cells, self.pill_share)


@levels.draw.register
def draw_lattice(lattices: Lattices, cells: Marks, rng: Stream) -> tuple[int, int, int]:
    """She starts low down and the ghosts in the middle. Power pills lie near the corners."""
    height, width = lattices.height, lattices.width
    cells = cells[: height * width]
    cells[:] = WALL_CODE
    _draw_corridors(cells, width, rng)
    _merge_blocks(cells, width, rng)
    step_cap = _LEAST_CAP + 2 * count(cells, PILL_CODE)
    tunnel = (1 + below(rng, height - 2)) * width
    if uniform(rng) < _TUNNEL and cells[tunnel + 1] == PILL_CODE:
        cells[tunnel] = cells[tunnel + width - 1] = FLOOR_CODE

    _place(cells, width, PACMAN_CODE, 0.7 + 0.3 * uniform(rng), 0.3 + 0.4 * uniform(rng))
    for _ in range(lattices.ghosts):
        _place(cells, width, GHOST_CODE, 0.4, 0.5)
    first_corner = below(rng, 4)
    for corner in range(first_corner, first_corner + lattices.power_pills):
        down, right = _CORNER * uniform(rng), _CORNER * uniform(rng)
        _place(cells, width, POWER_PILL_CODE, abs(corner % 2 - down), abs(corner // 2 % 2 - right))
    pills = count(cells, PILL_CODE)
    scatter(cells, PILL_CODE, FLOOR_CODE, pills - pills_kept(pills, lattices.pill_share), rng)
    return height, width, step_cap


@compiled_apart
def _place(cells: Marks, width: int, mark: int, down: float, right: float) -> None:
    """Put `mark` in place of the pill nearest a point, given as shares of the height and width."""
    row, column = down * (len(cells) // width - 1), right * (width - 1)
    nearest, least = -1, float(len(cells))
    for cell in range(len(cells)):
        if cells[cell] == PILL_CODE:
            distance = abs(cell // width - row) + abs(cell % width - column)
            if distance < least:
                nearest, least = cell, distance
    if nearest >= 0:
        cells[nearest] = mark


@compiled
def pills_kept(pills: int, share: float) -> int:
    """So many of `pills` stay: at least one, if there are any."""
    return min(pills, max(1, int(pills * share + 0.5)))


@compiled_apart
def _draw_corridors(cells: Marks, width: int, rng: Stream) -> None:
    """Corridors across and down, two to four cells apart. None runs down the middle."""
    height, row, column = len(cells) // width, 1, 1
    while row < height - 1:
        _fill(cells, width, row, row + 1, 1, width - 1, PILL_CODE)
        left = height - 2 - row
        row += max(1, left) if left < 4 else min(2 + below(rng, 2), left - 2)
    while 2 * column + 2 < width:
        _fill(cells, width, 1, height - 1, column, column + 1, PILL_CODE)
        column += 2 + below(rng, 3)


@compiled_apart
def _merge_blocks(cells: Marks, width: int, rng: Stream) -> None:
    """Join some blocks of the left half to the wall above them or to their left.

    Each block makes at most one join, so the walls form no ring that would cut the maze in two.
    """
    for row in range(2, len(cells) // width - 2):
        for column in range(2, (width + 1) // 2):
            corner = row * width + column
            if cells[corner - 1] != PILL_CODE or cells[corner - width] != PILL_CODE:
                continue
            if cells[corner] != WALL_CODE or uniform(rng) >= _MERGING:
                continue
            across = down = 1
            while cells[corner + across] == WALL_CODE:
                across += 1
            while cells[corner + down * width] == WALL_CODE:
                down += 1
            junction = corner - width - 1
            if not _is_junction(cells, width, junction):
                continue
            if 2 * column + across >= width or below(rng, 2):
                if _is_junction(cells, width, junction + across + 1):
                    _fill(cells, width, row - 1, row, column, column + across, WALL_CODE)
            elif _is_junction(cells, width, junction + (down + 1) * width):
                _fill(cells, width, row, row + down, column - 1, column, WALL_CODE)


@compiled
def _is_junction(cells: Marks, width: int, cell: int) -> bool:
    walls = 0
    for step in (-width, width, -1, 1):
        walls += cells[cell + step] == WALL_CODE
    return walls < 2


@compiled_apart
def _fill(
    cells: Marks, width: int, top: int, bottom: int, left: int, right: int, mark: int
) -> None:
    """Fill a rectangle and its mirror image."""
    for row in range(top, bottom):
        for column in range(left, right):
            cells[row * width + column] = cells[row * width + width - 1 - column] = mark


class Thinned(NamedTuple):
    """One maze, with only so many of its things."""

    maze: Marks
    most_pills: int
    ghosts: int
    power_pills: int

    @property
    def limits(self) -> Limits:
        return Limits(self.maze.shape[0], self.maze.shape[1], STEP_CAP)

    @property
    def most_cells(self) -> int:
        """The open cells."""
        return int((self.maze != WALL_CODE).sum())


@levels.draw.register
def draw_thinned(thinned: Thinned, cells: Marks, rng: Stream) -> tuple[int, int, int]:
    """Ghosts have several marks, so they are all given one while some are taken out."""
    height, width = thinned.maze.shape
    cells = cells[: height * width]
    copy(thinned.maze, cells)
    for cell in range(len(cells)):
        cells[cell] = GHOST_CODE if is_ghost(cells[cell]) else cells[cell]
    _keep(cells, PILL_CODE, thinned.most_pills, rng)
    _keep(cells, GHOST_CODE, thinned.ghosts, rng)
    _keep(cells, POWER_PILL_CODE, thinned.power_pills, rng)
    for cell in range(len(cells)):
        if cells[cell] == GHOST_CODE:
            cells[cell] = thinned.maze[cell // width, cell % width]
    return height, width, STEP_CAP


@compiled
def _keep(cells: Marks, mark: int, kept: int, rng: Stream) -> None:
    scatter(cells, mark, FLOOR_CODE, count(cells, mark) - kept, rng)
