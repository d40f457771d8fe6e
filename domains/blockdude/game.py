"""One Block Dude task."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from agenda_sim.errors import AgendaSimError
from agenda_sim.tasks import solver
from agenda_sim.tasks.levels import LevelGame, Sizes
from agenda_sim.tasks.maps import MAX_SIDE, Grid, Marks, any_of, find_one, grid_text, parse_grid
from agenda_sim.tasks.picture import Action, Tile
from agenda_sim.tasks.rules import State

from ..views import VIEW_BOUNDS
from . import rules, senses, tables
from .rules import (
    AGENT,
    BLOCK,
    BLOCK_BITS,
    BORDER,
    BRICK,
    CARRYING,
    CELL,
    EMPTY,
    EXIT,
    FACING,
    FACING_LEFT,
    FACING_RIGHT,
    MARKS,
)
from .tables import BlockOptions

_SKY = "#16202e"


def read_map(text: str) -> Grid:
    """The grid of a map, checked to have one agent and one exit."""
    grid = parse_grid(text, MARKS)
    find_one(grid, AGENT, "agent")
    find_one(grid, EXIT, "exit")
    return grid


def standing_room(marks: Marks) -> int:
    """A bound on the number of cells in which the agent can stand at one time."""
    bricks = marks == rules.BRICK_CODE
    on_bricks = np.count_nonzero(bricks[1:] > bricks[:-1]) + np.count_nonzero(~bricks[-1])
    return int(on_bricks + np.count_nonzero(marks == rules.BLOCK_CODE))


class BlockDude(LevelGame):
    """Block Dude on one map."""

    actions = (
        Action("left", "←", "left"),
        Action("right", "→", "right"),
        Action("up", "↑", "up"),
        Action("pick up", "+", "space"),
        Action("put down", "↓", "down"),
    )
    feature_count = len(senses.FEATURE_SPACING)
    feature_bounds = (-MAX_SIDE / senses.HEIGHT_UNIT, MAX_SIDE / senses.HEIGHT_UNIT)
    feature_spacing: Sequence[float] | None = senses.FEATURE_SPACING
    agent_marks = AGENT
    tiles: ClassVar = {
        EMPTY: Tile("  ", None, _SKY),
        BRICK: Tile("▓▓", "#a8513a", "#5c2a1e", "brick"),
        BLOCK: Tile("[]", "#3b2a10", "#e0b057", "block"),
        EXIT: Tile("▛▜", "#5be37d", _SKY, "exit"),
        FACING_LEFT: Tile("◀█", "#4fd6ff", _SKY, "agent"),
        FACING_RIGHT: Tile("█▶", "#4fd6ff", _SKY, "agent"),
    }

    def __init__(self, options: BlockOptions, marks: Marks, step_cap: int) -> None:
        super().__init__(options, marks, step_cap)
        if options.sees_view:
            self.feature_count, self.feature_bounds = senses.VIEW_SIZE, VIEW_BOUNDS
            self.feature_spacing = None

    def sizes(self) -> Sizes:
        height, width = self.marks.shape
        return _sizes(self.options, height, width, standing_room(self.marks))

    @classmethod
    def largest(cls, options: BlockOptions, generator: Any) -> Sizes:
        """A generated level has no overhang, so each column has one place to stand."""
        height, width, _ = generator.limits
        return _sizes(options, height, width, width + 1)

    def to_map(self, state: State) -> str:
        grid = self._scenery.copy()
        grid.flat[self._lying_blocks(state)] = BLOCK
        grid.flat[state[CELL]] = FACING_LEFT if state[FACING] < 0 else FACING_RIGHT
        if state[CARRYING]:
            grid.flat[state[CELL] - self.world.stride] = BLOCK
        return grid_text(grid[BORDER:-BORDER, BORDER:-BORDER])

    def probes(self, state: State) -> Iterable[tuple[int, int, State]]:
        solid, stride = self.world.bricks.copy(), self.world.stride
        solid[self._lying_blocks(state)] = True
        for cell in np.flatnonzero(~solid[:-stride] & solid[stride:]).tolist():
            probe = state.copy()
            probe[CELL] = cell
            yield cell // stride - BORDER, cell % stride - BORDER, probe

    def optimal_return(self) -> float:
        return self.own_return(solver.optimal_return(self.with_step_costs(), rules.EXIT_REWARD))

    def check_solvable(self) -> None:
        if self.is_hopeless():
            raise AgendaSimError(
                f"the map is unsolvable: no way to the exit in {self.step_cap:,} steps "
                "(game.cap_steps sets that limit)"
            )

    def is_hopeless(self) -> bool:
        """Whether a quick search shows that the level cannot be won."""
        return solver.proves_unwinnable(self.with_step_costs(), rules.EXIT_REWARD)

    def with_step_costs(self) -> "BlockDude":
        """The same level with the rewards that the solver needs."""
        return BlockDude(self.options._replace(sparse=False), self.marks, self.step_cap)

    def own_return(self, best: float) -> float:
        """The best return of `with_step_costs`, in the rewards that this game pays."""
        won = best > rules.STEP_REWARD * self.step_cap
        return rules.SPARSE_EXIT_REWARD * won if self.options.sparse else best

    @cached_property
    def _scenery(self) -> Grid:
        padded = np.pad(self.grid, BORDER, constant_values=BRICK)
        return np.where(any_of(padded, BRICK + EXIT), padded, EMPTY)

    def _lying_blocks(self, state: State) -> State:
        octets = state[BLOCK_BITS : self.state_size].astype("<i8").view(np.uint8)
        return np.flatnonzero(np.unpackbits(octets, bitorder="little"))


def _sizes(options: BlockOptions, height: int, width: int, places: int) -> Sizes:
    """The scratch space is for the search that finds whether the agent is trapped."""
    cells = tables.cell_count(height, width)
    bits = tables.bit_words(cells)
    best = rules.SPARSE_EXIT_REWARD if options.sparse else rules.EXIT_REWARD
    return Sizes(tables.table_size(cells), BLOCK_BITS + bits, bits + places + 1, best)
