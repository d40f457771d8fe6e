"""One Gridworld task."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from agenda_sim.errors import AgendaSimError
from agenda_sim.tasks import solver
from agenda_sim.tasks.levels import LevelGame, Sizes
from agenda_sim.tasks.maps import MAX_SIDE, Grid, Marks, find_one, grid_text, parse_grid
from agenda_sim.tasks.picture import MOVES, Picture, Tile
from agenda_sim.tasks.rules import State

from ..views import VIEW_BOUNDS
from . import routes, rules, senses
from .rules import CELL, EMPTY, FIRE, PIT, START, TREASURE, WALL, GridOptions

_GROUND, _HOT = "#1c2530", "#43261c"
_BESIDE_FIRE = Tile("░░", "#8a4426", _HOT, "beside fire")


def read_map(text: str) -> Grid:
    """The grid of a map, checked to have one start and a treasure."""
    grid = parse_grid(text, rules.MARKS)
    find_one(grid, START, "start")
    if TREASURE not in grid:
        raise AgendaSimError(f"expected a treasure ({TREASURE}), found none")
    return grid


class Gridworld(LevelGame):
    """Gridworld on one map."""

    actions = MOVES
    feature_count = senses.FEATURES
    feature_bounds = (-MAX_SIDE / senses.DISTANCE_UNIT, MAX_SIDE / senses.DISTANCE_UNIT)
    feature_spacing: Sequence[float] | None = (1 / senses.DISTANCE_UNIT,) * 2 + (1.0,) * len(MOVES)
    tiles: ClassVar = {
        EMPTY: Tile("· ", "#465362", _GROUND),
        START: Tile("◖◗", "#4fd6ff", _GROUND, "agent"),
        PIT: Tile("()", "#8b93a6", "#000000", "pit"),
        FIRE: Tile("▲▲", "#ff7a33", _HOT, "fire"),
        TREASURE: Tile("$$", "#1c2530", "#ffd23f", "treasure"),
        WALL: Tile("██", "#6b7280", _GROUND, "wall"),
    }

    def __init__(self, options: GridOptions, marks: Marks, step_cap: int) -> None:
        super().__init__(options, marks, step_cap)
        if not options.sparse:
            moves = rules.moves_between(self.world.start, self.world.anchor, self.world.width)
            self.max_return += rules.STEP_REWARD * int(moves - 1)
        if options.sees_view:
            self.feature_count, self.feature_bounds = senses.VIEW_SIZE, VIEW_BOUNDS
            self.feature_spacing = None

    def sizes(self) -> Sizes:
        return _sizes(self.options, self.marks.size)

    @classmethod
    def largest(cls, options: GridOptions, generator: Any) -> Sizes:
        height, width, _ = generator.limits
        return _sizes(options, height * width)

    def to_map(self, state: State) -> str:
        grid = self._ground.copy()
        grid.flat[state[CELL]] = START
        return grid_text(grid)

    def picture(self, state: State) -> Picture:
        rows = [row.copy() for row in self._scenery]
        row, column = divmod(int(state[CELL]), self.world.width)
        rows[row][column] = self.tiles[START]._replace(background=rows[row][column].background)
        return Picture(rows, (row, column))

    def probes(self, state: State) -> Iterable[tuple[int, int, State]]:
        for cell in np.flatnonzero(self._ground == EMPTY).tolist():
            probe = state.copy()
            probe[CELL] = cell
            yield cell // self.world.width, cell % self.world.width, probe

    def optimal_return(self) -> float:
        if self.options.sparse:
            return rules.SPARSE_TREASURE_REWARD * (
                0 < routes.route_steps(self.grid) <= self.step_cap
            )
        return solver.optimal_return(self, rules.TREASURE_REWARD)

    def check_solvable(self) -> None:
        if routes.route_steps(self.grid) == routes.UNREACHABLE:
            raise AgendaSimError(
                "the map is unsolvable: pits or walls cut the start off from every treasure"
            )

    @cached_property
    def _ground(self) -> Grid:
        return np.where(self.grid == START, EMPTY, self.grid)

    @cached_property
    def _scenery(self) -> list[list[Tile]]:
        rows = [[self.tiles[mark] for mark in row] for row in self._ground.tolist()]
        for row, column in np.argwhere(routes.unsafe(self._ground) & (self._ground == EMPTY)):
            rows[row][column] = _BESIDE_FIRE
        return rows


def _sizes(options: GridOptions, cells: int) -> Sizes:
    best = rules.SPARSE_TREASURE_REWARD if options.sparse else rules.TREASURE_REWARD
    return Sizes(rules.table_size(cells), 1 + options.sees_view, 0, best)
