"""Random Arena rooms, drawn by compiled code."""

from typing import NamedTuple

from agenda_sim.jit.compiling import compiled
from agenda_sim.tasks import levels
from agenda_sim.tasks.levels import Limits
from agenda_sim.tasks.maps import Marks
from agenda_sim.tasks.streams import Stream

from ..drawing import copy, count, pick_cell, replace, scatter
from .rules import APPLE_CODE, FLOOR_CODE, LAVA_CODE, START_CODE

_KEPT_CLEAR = 0
"""The mark, while a room is drawn, of floor on which no lava may lie."""


class Rooms(NamedTuple):
    """One room, with its lava and its loose apples placed anew."""

    bare: Marks
    pools: int
    apples: int
    step_cap: int

    @property
    def limits(self) -> Limits:
        return Limits(self.bare.shape[0], self.bare.shape[1], self.step_cap)


@levels.draw.register
def draw_room(rooms: Rooms, cells: Marks, rng: Stream) -> tuple[int, int, int]:
    """No pool touches another or the start, even at a corner, so lava cuts nothing off."""
    height, width = rooms.bare.shape
    cells = cells[: height * width]
    copy(rooms.bare, cells)
    _keep_clear(cells, width, pick_cell(cells, START_CODE, rng))
    for _ in range(rooms.pools):
        if count(cells, FLOOR_CODE):
            pool = pick_cell(cells, FLOOR_CODE, rng)
            cells[pool] = LAVA_CODE
            _keep_clear(cells, width, pool)
    replace(cells, _KEPT_CLEAR, FLOOR_CODE)
    scatter(cells, FLOOR_CODE, APPLE_CODE, rooms.apples, rng)
    return height, width, rooms.step_cap


@compiled
def _keep_clear(cells: Marks, width: int, centre: int) -> None:
    row, column = divmod(centre, width)
    for near in range(max(0, row - 1), min(len(cells) // width, row + 2)):
        begin, end = near * width + max(0, column - 1), near * width + min(width, column + 2)
        replace(cells[begin:end], FLOOR_CODE, _KEPT_CLEAR)
