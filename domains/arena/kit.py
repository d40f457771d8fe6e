"""The Arena in the level editor."""

from agenda_sim.tasks.level_kit import LevelKit

from .game import Arena, read_map
from .rules import APPLE, FLOOR, LAVA, START, WALL, ZOMBIE

_BLANK = """
...........
........A..
...........
...........
...........
...........
...........
.....S.....
"""

KIT = LevelKit(
    title="Arena",
    aim="Collect every apple. Keep out of the lava, and fight or avoid the zombies.",
    tiles=Arena.tiles,
    brushes=FLOOR + WALL + LAVA + ZOMBIE + APPLE + START,
    blank=_BLANK,
    read=read_map,
    appraise=lambda game: "Every apple can be reached.",
    singles=(START,),
)
