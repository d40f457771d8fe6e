"""One Ms. Pac-Man task."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from agenda_sim.errors import AgendaSimError
from agenda_sim.tasks.levels import LevelGame, Sizes, call_by_class
from agenda_sim.tasks.maps import Marks, grid_text
from agenda_sim.tasks.picture import MOVES, Picture, Tile
from agenda_sim.tasks.rules import State

from ..views import VIEW_BOUNDS
from . import rules, senses, tables, tiles
from .corridors import NOWHERE, UNREACHABLE, corridors_of, measure
from .layout import (
    FLOOR,
    GHOSTS,
    PACMAN,
    PILL,
    PILL_CODE,
    POWER_PILL,
    POWER_PILL_CODE,
    WALL,
    WALL_CODE,
)
from .rules import AT, CELL, EDIBLE, FIRST_GHOST, GHOST_SIZE, HEADING, SCORE, WAITING
from .tables import MazeOptions
from .view import VIEW_SIZE

_GHOST_CODES = list(GHOSTS.encode())


class MsPacMan(LevelGame):
    """Ms. Pac-Man in one maze."""

    actions = MOVES
    feature_count = len(MOVES) * senses.BLOCK_SIZE
    feature_bounds = (0.0, senses.MAX_FEATURE)
    features_per_action = True

    def __init__(self, options: MazeOptions, marks: Marks, step_cap: int) -> None:
        super().__init__(options, marks, step_cap)
        if options.sees_view:
            self.feature_count, self.feature_bounds = VIEW_SIZE, VIEW_BOUNDS
            self.features_per_action = False
        else:
            corridors = corridors_of(self.world.exits)._asdict()
            self.options, self.world = (
                options._replace(**corridors),
                self.world._replace(**corridors),
            )

    def sizes(self) -> Sizes:
        found = np.bincount(self.marks.ravel(), minlength=128).tolist()
        area, ghosts = self.marks.size, sum(found[code] for code in _GHOST_CODES)
        things = found[PILL_CODE], ghosts, found[POWER_PILL_CODE]
        return _sizes(self.options, area, area - found[WALL_CODE], *things)

    @classmethod
    def largest(cls, options: MazeOptions, generator: Any) -> Sizes:
        height, width, _ = generator.limits
        things = generator.most_pills, generator.ghosts, generator.power_pills
        return _sizes(options, height * width, generator.most_cells, *things)

    def distances_from(self, cell: int) -> NDArray[np.int16]:
        """The moves from `cell` to each open cell."""
        exits = self.world.exits
        distances, queue = np.empty(len(exits), np.int16), np.empty(len(exits), np.int64)
        call_by_class(measure, exits, int(cell), NOWHERE, distances, queue)
        return distances

    def to_map(self, state: State) -> str:
        marks = np.where(self._food(state), self._marks, FLOOR)
        homes = self._ghosts(self.world.start)[:, AT]
        marks[self._ghosts(state)[:, AT]] = self._marks[homes]
        marks[state[CELL]] = PACMAN
        grid = self.grid.copy()
        grid[self._open] = marks
        return grid_text(grid)

    def picture(self, state: State) -> Picture:
        shown = {
            cell: tiles.PILL if self._marks[cell] == PILL else tiles.POWER_PILL
            for cell in np.flatnonzero(self._food(state)).tolist()
        }
        ghosts = self._ghosts(state)
        for number, ghost in enumerate(ghosts.tolist()):
            shown[ghost[AT]] = tiles.ghost(number, ghost[WAITING] > 0, ghost[EDIBLE] > 0)
        shown[state[CELL]] = tiles.PACMAN[state[HEADING]]

        rows = [row.copy() for row in self._scenery]
        for cell, tile in shown.items():
            row, column = self._places[cell]
            rows[row][column] = tile
        caption = f"score {state[SCORE]:,}"
        if edible := ghosts[:, EDIBLE].max(initial=0):
            caption += f" · ghosts edible for {edible}"
        return Picture(rows, tuple(self._places[state[CELL]]), caption)

    def probes(self, state: State) -> Iterable[tuple[int, int, State]]:
        """Only junctions: an arrow in every cell would hide the pills."""
        for cell in np.flatnonzero((self.world.exits >= 0).sum(axis=1) > 2).tolist():
            probe = state.copy()
            probe[CELL] = cell
            row, column = self._places[cell]
            yield row, column, probe

    def check_solvable(self) -> None:
        start = self.world.start
        food = self._food(start)
        if not food.any():
            raise AgendaSimError(f"the maze has no pill ({PILL}) or power pill ({POWER_PILL})")
        for cell in np.flatnonzero(food & (self.distances_from(start[CELL]) == UNREACHABLE)):
            row, column = self._places[cell]
            raise AgendaSimError(
                f"the maze is unsolvable: no way leads to row {row + 1}, column {column + 1}"
            )

    @cached_property
    def _open(self) -> NDArray[np.bool_]:
        return self.grid != WALL

    @cached_property
    def _places(self) -> list[list[int]]:
        return self.world.places.tolist()

    @cached_property
    def _marks(self) -> NDArray[np.str_]:
        return self.grid[self._open]

    @cached_property
    def _scenery(self) -> list[list[Tile]]:
        return tiles.scenery(self._open)

    def _ghosts(self, state: State) -> State:
        return state[FIRST_GHOST : self.world.food_bits].reshape(-1, GHOST_SIZE)

    def _food(self, state: State) -> NDArray[np.bool_]:
        octets = state[self.world.food_bits : self.state_size].astype("<i8").view(np.uint8)
        return np.unpackbits(octets, count=len(self._marks), bitorder="little") > 0


def _sizes(
    options: MazeOptions, area: int, cells: int, pills: int, ghosts: int, power_pills: int
) -> Sizes:
    """The scratch space is for the search that a ghost makes where there is no table."""
    feast = rules.POWER_PILL_SCORE + rules.GHOST_SCORE * ghosts
    return Sizes(
        tables.table_size(area, cells, ghosts, power_pills),
        tables.state_size(cells, ghosts),
        2 * cells * options.sees_view,
        float(rules.PILL_SCORE * pills + feast * power_pills),
    )
