"""How Ms. Pac-Man looks: the arcade's blue outlines on black."""

import numpy as np
from numpy.typing import NDArray

from agenda_sim.tasks.picture import Tile

_NIGHT = "#000000"
_FOOD = "#ffcfb0"
_GHOST_COLOURS = ("#ff3030", "#ffa8e8", "#30e8f0", "#ffb050")
_LINES = " ╵╷│╴╯╮┤╶╰╭├─┴┬┼"
"""By the sum of the ways in which a wall goes on: 1 up, 2 down, 4 left, 8 right."""

FLOOR = Tile("  ", None, _NIGHT)
PILL = Tile("· ", _FOOD, _NIGHT, "pill")
POWER_PILL = Tile("● ", _FOOD, _NIGHT, "power pill")
PACMAN = [Tile(mouth, _NIGHT, "#ffe600", "Ms. Pac-Man") for mouth in ("\\/", "/\\", ">)", "(<")]
"""By heading."""


def ghost(number: int, waiting: bool, edible: bool) -> Tile:
    """The tile of one ghost."""
    colour = _GHOST_COLOURS[number % len(_GHOST_COLOURS)]
    if waiting:
        return Tile("--", colour, _NIGHT, "ghost in its lair")
    if edible:
        return Tile("~~", "#ffffff", "#2a3cff", "edible ghost")
    return Tile("öö", "#101060", colour, "ghost")


def scenery(is_open: NDArray[np.bool_]) -> list[list[Tile]]:
    """Floor and walls. A line joins two wall cells only where it runs beside an open one."""
    padded = np.pad(is_open, 1)
    wall = ~is_open
    flanked_across, flanked_down = (
        padded[:-2, 1:-1] | padded[2:, 1:-1],
        padded[1:-1, :-2] | padded[1:-1, 2:],
    )
    across = wall[:, :-1] & wall[:, 1:] & (flanked_across[:, :-1] | flanked_across[:, 1:])
    down = wall[:-1] & wall[1:] & (flanked_down[:-1] | flanked_down[1:])
    ways = np.zeros(is_open.shape, int)
    ways[1:] += down
    ways[:-1] += 2 * down
    ways[:, 1:] += 4 * across
    ways[:, :-1] += 8 * across

    tiles = [_wall(line + ("─" if way >= 8 else " ")) for way, line in enumerate(_LINES)]
    rows = [[tiles[way] if way else FLOOR for way in row] for row in ways.tolist()]
    for row, column in np.argwhere(wall & (ways == 0) & (flanked_across | flanked_down)).tolist():
        rows[row][column] = _wall("□ ")
    return rows


def _wall(glyph: str) -> Tile:
    return Tile(glyph, "#4d6bff", _NIGHT, "wall")
