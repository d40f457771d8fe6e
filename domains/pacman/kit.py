"""Ms. Pac-Man in the level editor."""

from agenda_sim.errors import AgendaSimError
from agenda_sim.tasks.level_kit import LevelKit
from agenda_sim.tasks.picture import Tile

from . import tiles
from .game import MsPacMan
from .layout import (
    FLOOR,
    GHOST,
    GHOSTS,
    LOOSE_GHOST,
    PACMAN,
    PILL,
    POWER_PILL,
    WALL,
    places,
    read_map,
)

_BLANK = """
%%%%%%%%%%%%%%%
%P...........o%
%.%%%%%.%%%%%.%
%.............%
%.%%%%%.%%%%%.%
%o...........G%
%%%%%%%%%%%%%%%
"""


def _appraise(game: MsPacMan) -> str:
    if (food := len(places(game.grid, PILL + POWER_PILL))) > game.step_cap:
        raise AgendaSimError(f"{food:,} pills cannot be eaten in {game.step_cap} moves")
    return "Every pill can be reached."


KIT = LevelKit(
    title="Ms. Pac-Man",
    aim="Eat every pill before a ghost catches you. A power pill lets you eat ghosts.",
    tiles={
        FLOOR: tiles.FLOOR,
        WALL: Tile("▒▒", "#4d6bff", "#141c50", "wall"),  # as an outline, it would look like floor
        PILL: tiles.PILL,
        POWER_PILL: tiles.POWER_PILL,
        PACMAN: tiles.PACMAN[3],
        **dict.fromkeys(GHOSTS, tiles.ghost(0, waiting=False, edible=False)),
        LOOSE_GHOST: tiles.ghost(1, waiting=False, edible=False)._replace(label="ghost, no lair"),
    },
    brushes=FLOOR + WALL + PILL + POWER_PILL + GHOST + LOOSE_GHOST + PACMAN,
    blank=_BLANK,
    read=read_map,
    appraise=_appraise,
    singles=(PACMAN,),
)
