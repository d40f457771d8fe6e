"""One Ms. Pac-Man task."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from agenda_sim.errors import AgendaSimError
from agenda_sim.tasks.game import Game
from agenda_sim.tasks.maps import Grid, grid_text
from agenda_sim.tasks.picture import MOVES, Picture, Tile
from agenda_sim.tasks.rules import State

from . import rules, senses, tiles
from .corridors import LEFT, UNREACHABLE, cell_set, corridors_of
from .layout import FLOOR, GHOST, GHOSTS, LOOSE_GHOST, PACMAN, PILL, POWER_PILL, WALL, places
from .rules import AT, CAME_FROM, CELL, EDIBLE, FIRST_GHOST, GHOST_SIZE, HEADING, SCORE, WAITING

STEP_CAP = 500


class MsPacMan(Game):
    actions = MOVES
    step_cap = STEP_CAP
    feature_count = len(MOVES) * senses.BLOCK_SIZE
    feature_bounds = (0.0, senses.MAX_FEATURE)
    features_per_action = True

    def __init__(self, grid: Grid, death_reward: float = 0.0) -> None:
        self.grid = grid
        self._open = grid != WALL
        self._places = np.argwhere(self._open).tolist()
        self._marks = marks = grid[self._open]

        homes = places(marks, GHOSTS)
        homes = homes[np.where(marks == GHOST, "1", marks)[homes].argsort(kind="stable")]
        ghosts = np.zeros((len(homes), GHOST_SIZE), np.int64)
        ghosts[:, AT] = ghosts[:, CAME_FROM] = homes
        ghosts[:, WAITING] = rules.LAIR_MOVES + rules.LAIR_GAP_MOVES * np.arange(len(homes))
        ghosts[marks[homes] == LOOSE_GHOST, WAITING] = 0
        pills, power_pills = marks == PILL, marks == POWER_PILL
        food = cell_set(pills | power_pills).view(np.int64)
        start = np.concatenate([np.zeros(FIRST_GHOST, np.int64), ghosts.ravel(), food])
        start[CELL], start[HEADING] = places(marks, PACMAN)[0], LEFT
        start[rules.FOOD_LEFT] = pills.sum() + power_pills.sum()

        self.state_size = len(start)
        self.world = rules.Maze(
            *corridors_of(self._open),
            start=start,
            food_bits=FIRST_GHOST + ghosts.size,
            pills=cell_set(pills),
            power_pills=np.flatnonzero(power_pills),
            death_reward=float(death_reward),
        )
        feast = rules.POWER_PILL_SCORE + rules.GHOST_SCORE * len(homes)
        self.max_return = float(rules.PILL_SCORE * pills.sum() + feast * power_pills.sum())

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
        for cell in np.flatnonzero(food & (self.world.distances[start[CELL]] == UNREACHABLE)):
            row, column = self._places[cell]
            raise AgendaSimError(
                f"the maze is unsolvable: no way leads to row {row + 1}, column {column + 1}"
            )

    @cached_property
    def _scenery(self) -> list[list[Tile]]:
        return tiles.scenery(self._open)

    def _ghosts(self, state: State) -> State:
        return state[FIRST_GHOST : self.world.food_bits].reshape(-1, GHOST_SIZE)

    def _food(self, state: State) -> NDArray[np.bool_]:
        octets = state[self.world.food_bits :].astype("<i8").view(np.uint8)
        return np.unpackbits(octets, count=len(self._marks), bitorder="little") > 0
