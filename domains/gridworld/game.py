"""One Gridworld task."""

from collections.abc import Iterable
from functools import cached_property
from typing import ClassVar

import numpy as np

from agenda_sim.errors import AgendaSimError
from agenda_sim.tasks import solver
from agenda_sim.tasks.game import Game
from agenda_sim.tasks.maps import MAX_SIDE, Grid, find_one, grid_text, parse_grid
from agenda_sim.tasks.picture import MOVES, Picture, Tile
from agenda_sim.tasks.rules import State

from . import routes, rules
from .rules import CELL, EMPTY, FIRE, PIT, START, TREASURE

STEP_CAP = 200
_CAP_IN_ROUTES = 3
"""On a large grid, the step cap is this many times the shortest route."""

_GROUND, _HOT = "#1c2530", "#43261c"
_BESIDE_FIRE = Tile("░░", "#8a4426", _HOT, "beside fire")


def read_map(text: str) -> Grid:
    grid = parse_grid(text, rules.MARKS)
    find_one(grid, START, "start")
    if TREASURE not in grid:
        raise AgendaSimError(f"expected a treasure ({TREASURE}), found none")
    return grid


class Gridworld(Game):
    actions = MOVES
    state_size = 1
    feature_count = rules.FEATURES
    feature_bounds = (-MAX_SIDE / rules.DISTANCE_UNIT, MAX_SIDE / rules.DISTANCE_UNIT)
    feature_spacing = (1 / rules.DISTANCE_UNIT,) * 2 + (1.0,) * len(MOVES)
    tiles: ClassVar = {
        EMPTY: Tile("· ", "#465362", _GROUND),
        START: Tile("◖◗", "#4fd6ff", _GROUND, "agent"),
        PIT: Tile("()", "#8b93a6", "#000000", "pit"),
        FIRE: Tile("▲▲", "#ff7a33", _HOT, "fire"),
        TREASURE: Tile("$$", "#1c2530", "#ffd23f", "treasure"),
    }

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.world = rules.new_world(grid)
        self._ground = np.where(grid == START, EMPTY, grid)
        around_pits, safely = (
            int(routes.distances(grid == TREASURE, blocked).flat[self.world.start])
            for blocked in (grid == PIT, routes.unsafe(self._ground))
        )
        self._route_steps = around_pits
        self.step_cap = max(STEP_CAP, _CAP_IN_ROUTES * max(around_pits, safely))
        fewest_steps = int(np.abs(np.subtract(*rules.ends(grid))).sum())
        self.max_return = rules.TREASURE_REWARD + rules.STEP_REWARD * (fewest_steps - 1)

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
            yield cell // self.world.width, cell % self.world.width, np.array([cell])

    def optimal_return(self) -> float:
        return solver.optimal_return(self, rules.TREASURE_REWARD)

    def check_solvable(self) -> None:
        if self._route_steps == routes.UNREACHABLE:
            raise AgendaSimError(
                "the map is unsolvable: pits cut the start off from every treasure"
            )

    @cached_property
    def _scenery(self) -> list[list[Tile]]:
        rows = [[self.tiles[mark] for mark in row] for row in self._ground.tolist()]
        for row, column in np.argwhere(routes.unsafe(self._ground) & (self._ground == EMPTY)):
            rows[row][column] = _BESIDE_FIRE
        return rows
