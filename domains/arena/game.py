"""One Arena task."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from agenda_sim.errors import AgendaSimError
from agenda_sim.tasks.levels import LevelGame, Sizes
from agenda_sim.tasks.maps import Grid, Marks, any_of, find_one, grid_text, parse_grid
from agenda_sim.tasks.picture import MOVES, Action, Picture, Tile
from agenda_sim.tasks.rules import State

from ..views import VIEW_BOUNDS
from . import rules, senses, tables
from .rules import APPLE, COLUMN, FLOOR, LAVA, LIFE, ROW, START, WALL, ZOMBIE
from .tables import RoomOptions

STEP_CAP = 100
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


def step_cap(grid: Grid) -> int:
    """The most frames of an episode. A large room gets one for each cell."""
    return max(STEP_CAP, grid.size)


def read_map(text: str) -> Grid:
    """The grid of a map, checked to have one start and an apple."""
    grid = parse_grid(text, rules.MARKS)
    find_one(grid, START, "start")
    if APPLE not in grid:
        raise AgendaSimError(f"expected an apple ({APPLE}), found none")
    for mark, things, limit in (APPLE, "apples", MAX_APPLES), (ZOMBIE, "zombies", MAX_ZOMBIES):
        if (count := (grid == mark).sum()) > limit:
            raise AgendaSimError(f"a map can hold at most {limit:,} {things}, found {count:,}")
    return grid


class Arena(LevelGame):
    """The Arena in one room."""

    feature_count = senses.FEATURES
    feature_spacing: Sequence[float] | None = (1.0,) * senses.FEATURES
    agent_marks = START
    tiles: ClassVar = {
        FLOOR: Tile("· ", "#3f5a43", _GRASS),
        WALL: Tile("██", "#6b7280", _GRASS, "wall"),
        START: Tile("◖◗", "#4fd6ff", _GRASS, "agent"),
        LAVA: Tile("≈≈", "#ffd23f", "#d9480f", "lava"),
        APPLE: Tile("●'", "#ff4d5e", _GRASS, "apple"),
        ZOMBIE: Tile("ZZ", "#0d1f10", "#69c56b", "zombie"),
    }

    def __init__(self, options: RoomOptions, marks: Marks, step_cap: int) -> None:
        super().__init__(options, marks, step_cap)
        self.actions = RUNNER if options.runner else FIGHTER
        if options.sees_view:
            self.feature_count, self.feature_bounds = senses.VIEW_SIZE, VIEW_BOUNDS
            self.feature_spacing = None

    def sizes(self) -> Sizes:
        return _sizes(self.options, self.marks, 0)

    @classmethod
    def largest(cls, options: RoomOptions, generator: Any) -> Sizes:
        return _sizes(options, generator.bare, generator.apples)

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

    @cached_property
    def _ground(self) -> Grid:
        return np.where(any_of(self.grid, WALL + LAVA), self.grid, FLOOR)

    def _zombies(self, state: State) -> list[list[int]]:
        records = state[rules.FIRST_ZOMBIE : self.world.first_apple].reshape(-1, rules.RECORD)
        return records[records[:, LIFE] > 0].tolist()

    def _grid(self, state: State) -> Grid:
        grid = self._ground.copy()
        rows, columns = self.world.apples[state[self.world.first_apple : self.state_size] == 1].T
        grid[rows - 1, columns - 1] = APPLE
        for row, column, _ in self._zombies(state):
            grid[row - 1, column - 1] = ZOMBIE
        grid[state[ROW] - 1, state[COLUMN] - 1] = START
        return grid


def _sizes(options: RoomOptions, marks: Marks, more_apples: int) -> Sizes:
    apples = more_apples + int(np.count_nonzero(marks == rules.APPLE_CODE))
    zombies = int(np.count_nonzero(marks == rules.ZOMBIE_CODE))
    hits = 0 if options.runner else rules.ZOMBIE_HEARTS * zombies
    best = rules.APPLE_REWARD * apples + rules.HIT_REWARD * hits
    height, width = marks.shape
    return Sizes(
        tables.table_size(height, width, apples, zombies),
        tables.state_size(apples, zombies),
        0,
        best,
    )
