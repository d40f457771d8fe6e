"""One Arena task."""

from collections.abc import Iterable
from typing import ClassVar

import numpy as np

from agenda_sim.errors import AgendaSimError
from agenda_sim.tasks.game import Game
from agenda_sim.tasks.maps import Grid, find_one, grid_text, parse_grid
from agenda_sim.tasks.picture import MOVES, Action, Picture, Tile
from agenda_sim.tasks.rules import State

from . import rules, senses
from .rules import APPLE, COLUMN, FLOOR, LAVA, LIFE, ROW, START, WALL, ZOMBIE

STEP_CAP = 100
"""In frames. A larger room gets one for each cell."""
MAX_APPLES = MAX_ZOMBIES = 1_000

FIGHTER = (*MOVES, Action("attack", "×", "space"))
RUNNER = (
    *MOVES,
    Action("dash up", "⇑", "w"),
    Action("dash down", "⇓", "s"),
    Action("dash left", "⇐", "a"),
    Action("dash right", "⇒", "d"),
)

_GRASS = "#1b2a1e"
_HURT_ZOMBIE = Tile("Zz", "#ffe3e0", "#a8552f", "hurt zombie")


def read_map(text: str) -> Grid:
    grid = parse_grid(text, rules.MARKS)
    find_one(grid, START, "start")
    if APPLE not in grid:
        raise AgendaSimError(f"expected an apple ({APPLE}), found none")
    for mark, things, limit in (APPLE, "apples", MAX_APPLES), (ZOMBIE, "zombies", MAX_ZOMBIES):
        if (count := (grid == mark).sum()) > limit:
            raise AgendaSimError(f"a map can hold at most {limit:,} {things}, found {count:,}")
    return grid


class Arena(Game):
    feature_count = senses.FEATURES
    feature_spacing = (1.0,) * senses.FEATURES
    agent_marks = START
    tiles: ClassVar = {
        FLOOR: Tile("· ", "#3f5a43", _GRASS),
        WALL: Tile("██", "#6b7280", _GRASS, "wall"),
        START: Tile("◖◗", "#4fd6ff", _GRASS, "agent"),
        LAVA: Tile("≈≈", "#ffd23f", "#d9480f", "lava"),
        APPLE: Tile("●'", "#ff4d5e", _GRASS, "apple"),
        ZOMBIE: Tile("ZZ", "#0d1f10", "#69c56b", "zombie"),
    }

    def __init__(self, grid: Grid, runner: bool) -> None:
        self.world = rules.new_room(grid, runner)
        self.actions = RUNNER if runner else FIGHTER
        self.state_size = len(self.world.start)
        self.step_cap = max(STEP_CAP, grid.size)
        hits = 0 if runner else rules.ZOMBIE_HEARTS * int((grid == ZOMBIE).sum())
        self.max_return = rules.APPLE_REWARD * len(self.world.apples) + rules.HIT_REWARD * hits
        self._ground = np.where(np.isin(grid, [WALL, LAVA]), grid, FLOOR)

    def to_map(self, state: State) -> str:
        return grid_text(self._grid(state))

    def picture(self, state: State) -> Picture:
        picture = super().picture(state)
        rows = [list(row) for row in picture.rows]
        for row, column, life in self._zombies(state):
            if life < rules.ZOMBIE_HEARTS:
                rows[row - 1][column - 1] = _HURT_ZOMBIE
        row, column = picture.focus
        ground = self.tiles[self._ground[row, column]]
        rows[row][column] = self.tiles[START]._replace(background=ground.background)
        hearts = ("♥" * int(state[LIFE])).ljust(rules.HEARTS, "♡")
        return Picture(rows, picture.focus, f"{hearts}  apples left: {state[rules.APPLES_LEFT]}")

    def probes(self, state: State) -> Iterable[tuple[int, int, State]]:
        for row, column in np.argwhere(self._grid(state) == FLOOR).tolist():
            probe = state.copy()
            probe[ROW], probe[COLUMN] = row + 1, column + 1
            yield row, column, probe

    def check_solvable(self) -> None:
        from scipy.ndimage import label  # slow to import

        regions, _ = label(self.world.ground == rules.OPEN)
        home = regions[self.world.start[ROW], self.world.start[COLUMN]]
        for row, column in self.world.apples:
            if regions[row, column] != home:
                raise AgendaSimError(
                    "the map is unsolvable: walls or lava cut the start off from the apple at "
                    f"row {row}, column {column}"
                )

    def _zombies(self, state: State) -> list[list[int]]:
        records = state[rules.FIRST_ZOMBIE : self.world.first_apple].reshape(-1, rules.RECORD)
        return records[records[:, LIFE] > 0].tolist()

    def _grid(self, state: State) -> Grid:
        grid = self._ground.copy()
        rows, columns = self.world.apples[state[self.world.first_apple :] == 1].T
        grid[rows - 1, columns - 1] = APPLE
        for row, column, _ in self._zombies(state):
            grid[row - 1, column - 1] = ZOMBIE
        grid[state[ROW] - 1, state[COLUMN] - 1] = START
        return grid
