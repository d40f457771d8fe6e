"""One Block Dude task."""

from collections.abc import Iterable
from typing import ClassVar

import numpy as np

from agenda_sim.errors import AgendaSimError
from agenda_sim.tasks import solver
from agenda_sim.tasks.game import Game
from agenda_sim.tasks.maps import MAX_SIDE, Grid, find_one, grid_text, parse_grid
from agenda_sim.tasks.picture import Action, Tile
from agenda_sim.tasks.rules import State

from . import rules
from .rules import BLOCK_BITS, BORDER, CARRYING, CELL, FACING

BRICK, BLOCK, EXIT, FACING_LEFT, FACING_RIGHT, EMPTY = MARKS = "#BE<>."
AGENT = FACING_LEFT + FACING_RIGHT
STEP_CAP = 200

_SKY = "#16202e"


def read_map(text: str) -> Grid:
    grid = parse_grid(text, MARKS)
    find_one(grid, AGENT, "agent")
    find_one(grid, EXIT, "exit")
    return grid


class BlockDude(Game):
    actions = (
        Action("left", "←", "left"),
        Action("right", "→", "right"),
        Action("up", "↑", "up"),
        Action("pick up", "+", "space"),
        Action("put down", "↓", "down"),
    )
    step_cap = STEP_CAP
    max_return = rules.EXIT_REWARD
    feature_count = len(rules.FEATURE_SPACING)
    feature_bounds = (-MAX_SIDE / rules.HEIGHT_UNIT, MAX_SIDE / rules.HEIGHT_UNIT)
    feature_spacing = rules.FEATURE_SPACING
    agent_marks = AGENT
    tiles: ClassVar = {
        EMPTY: Tile("  ", None, _SKY),
        BRICK: Tile("▓▓", "#a8513a", "#5c2a1e", "brick"),
        BLOCK: Tile("[]", "#3b2a10", "#e0b057", "block"),
        EXIT: Tile("▛▜", "#5be37d", _SKY, "exit"),
        FACING_LEFT: Tile("◀█", "#4fd6ff", _SKY, "agent"),
        FACING_RIGHT: Tile("█▶", "#4fd6ff", _SKY, "agent"),
    }

    def __init__(self, grid: Grid, end_when_trapped: bool = True) -> None:
        self.grid = grid
        padded = np.pad(grid, BORDER, constant_values=BRICK)
        cells, stride = padded.ravel(), padded.shape[1]
        self.state_size = BLOCK_BITS + rules.bit_words(cells.size)
        standing_room = np.sum((padded[1:] == BRICK) & (padded[:-1] != BRICK)) + np.sum(
            grid == BLOCK
        )
        self.scratch_size = rules.bit_words(cells.size) + int(standing_room) + 1
        self._scenery = np.where(np.isin(padded, [BRICK, EXIT]), padded, EMPTY)

        start = np.zeros(self.state_size, np.int64)
        (exit_cell,) = np.flatnonzero(cells == EXIT).tolist()
        (agent,) = np.flatnonzero(np.isin(cells, list(AGENT))).tolist()
        self.world = rules.BlockWorld(cells == BRICK, start, stride, exit_cell, end_when_trapped)
        start[CELL], start[FACING] = agent, -1 if cells[agent] == FACING_LEFT else 1
        start[CARRYING] = cells[agent - stride] == BLOCK
        lying = np.flatnonzero(cells == BLOCK)
        self.call(_place_blocks, start, lying[lying != agent - stride])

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
        return solver.optimal_return(self, rules.EXIT_REWARD)

    def check_solvable(self) -> None:
        if self.is_hopeless():
            raise AgendaSimError(f"the map is unsolvable: no way to the exit in {STEP_CAP} steps")

    def is_hopeless(self) -> bool:
        return solver.proves_unwinnable(self, rules.EXIT_REWARD)

    def _lying_blocks(self, state: State) -> State:
        octets = state[BLOCK_BITS : self.state_size].astype("<i8").view(np.uint8)
        return np.flatnonzero(np.unpackbits(octets, bitorder="little"))


def _place_blocks(world: rules.BlockWorld, state: State, cells: State) -> None:
    for cell in cells:
        rules.toggle_block(world, state, cell)
