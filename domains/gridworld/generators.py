"""Random Gridworld levels, drawn by compiled code."""

from typing import NamedTuple

from agenda_sim.jit.compiling import compiled, compiled_apart
from agenda_sim.tasks import levels
from agenda_sim.tasks.levels import Limits
from agenda_sim.tasks.maps import Marks
from agenda_sim.tasks.streams import Stream, below, uniform

from ..drawing import count, pick_cell, replace, scatter
from .rules import (
    DIRECTIONS,
    EMPTY_CODE,
    FIRE_CODE,
    PIT_CODE,
    START_CODE,
    TREASURE_CODE,
    WALL_CODE,
    neighbour,
)

DENSEST_SCATTER = 1 / 3
"""The share of cells that scattered walls fill at most. More would cut the grid into pockets."""

# While a map is drawn, a cell may hold one of these, or the direction by which it was entered.
_ROOT, _ROUTE, _BESIDE_ROUTE = range(len(DIRECTIONS), len(DIRECTIONS) + 3)


@compiled
def maze_cap(height: int, width: int) -> int:
    """The step cap among walls: enough to visit every cell and come back."""
    return 2 * height * width


class Mazes(NamedTuple):
    """Walls, with the start anywhere and the treasure anywhere that it can be reached."""

    width: int
    height: int
    walls: float
    true_maze: bool

    @property
    def limits(self) -> Limits:
        return Limits(self.height, self.width, maze_cap(self.height, self.width))


@levels.draw.register
def draw_maze(mazes: Mazes, cells: Marks, rng: Stream) -> tuple[int, int, int]:
    """A true maze has its crossings in the even rows and columns."""
    height, width = mazes.height, mazes.width
    cells = cells[: height * width]
    cells[:] = WALL_CODE
    if mazes.true_maze:
        root = 2 * below(rng, (height + 1) // 2) * width + 2 * below(rng, (width + 1) // 2)
        _explore(cells, width, root, 2, WALL_CODE, rng)
    standing = mazes.walls if mazes.true_maze else mazes.walls * DENSEST_SCATTER
    for cell in range(len(cells)):
        if cells[cell] != WALL_CODE or uniform(rng) >= standing:
            cells[cell] = EMPTY_CODE

    start = pick_cell(cells, EMPTY_CODE, rng) if count(cells, EMPTY_CODE) else 0
    if not _explore(cells, width, start, 1, EMPTY_CODE, rng):
        cells[start - 1 if start % width else start + 1] = _ROUTE  # it was walled in
    for cell in range(len(cells)):
        cells[cell] = _ROUTE if cells[cell] < _ROOT else cells[cell]
    cells[pick_cell(cells, _ROUTE, rng)], cells[start] = TREASURE_CODE, START_CODE
    replace(cells, _ROUTE, EMPTY_CODE)
    return height, width, maze_cap(height, width)


@compiled_apart
def _explore(cells: Marks, width: int, root: int, reach: int, unseen: int, rng: Stream) -> int:
    """A random depth-first walk over `unseen` cells, `reach` at a time. Return how many it entered.

    Each cell keeps the direction by which it was entered, so the walk needs no stack.
    """
    height, entered = len(cells) // width, 0
    row, column = divmod(root, width)
    cells[root] = _ROOT
    while True:
        ways, chosen = 0, 0
        for direction in range(len(DIRECTIONS)):
            down, right = DIRECTIONS[direction]
            r, c = row + reach * down, column + reach * right
            if 0 <= r < height and 0 <= c < width and cells[r * width + c] == unseen:
                ways += 1
                chosen = direction if ways == 1 or below(rng, ways) == 0 else chosen
        if ways:
            down, right = DIRECTIONS[chosen]
            for _ in range(reach):
                row, column = row + down, column + right
                cells[row * width + column] = chosen
            entered += 1
        elif row * width + column == root:
            return entered
        else:
            down, right = DIRECTIONS[cells[row * width + column]]
            row, column = row - reach * down, column - reach * right


class Hazards(NamedTuple):
    """Pits and fires beside a safe route from the top left to the bottom right."""

    width: int
    height: int
    pits: int
    fires: int
    treasures: int
    step_cap: int

    @property
    def limits(self) -> Limits:
        return Limits(self.height, self.width, self.step_cap)


@levels.draw.register
def draw_hazards(hazards: Hazards, cells: Marks, rng: Stream) -> tuple[int, int, int]:
    """The route follows two edges if a random one leaves too little room for the fires."""
    cells = cells[: hazards.height * hazards.width]
    _draw_route(cells, hazards.width, 0.5, rng)
    if count(cells, EMPTY_CODE) < hazards.fires:
        _draw_route(cells, hazards.width, 0.0, rng)
    scatter(cells, EMPTY_CODE, FIRE_CODE, hazards.fires, rng)
    replace(cells, _BESIDE_ROUTE, EMPTY_CODE)
    scatter(cells, EMPTY_CODE, PIT_CODE, hazards.pits, rng)
    scatter(cells, EMPTY_CODE, TREASURE_CODE, hazards.treasures - 1, rng)
    replace(cells, _ROUTE, EMPTY_CODE)
    cells[0], cells[len(cells) - 1] = START_CODE, TREASURE_CODE
    return hazards.height, hazards.width, hazards.step_cap


@compiled_apart
def _draw_route(cells: Marks, width: int, chance_down: float, rng: Stream) -> None:
    """Clear the grid, and mark a way down and right from corner to corner."""
    height, row, column = len(cells) // width, 0, 0
    cells[:] = EMPTY_CODE
    while row < height:
        for direction in range(len(DIRECTIONS)):
            beside = neighbour(height, width, row, column, direction)
            cells[beside] = _BESIDE_ROUTE if cells[beside] == EMPTY_CODE else cells[beside]
        cells[row * width + column] = _ROUTE
        if column == width - 1 or (row < height - 1 and uniform(rng) < chance_down):
            row += 1
        else:
            column += 1
