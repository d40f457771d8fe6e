"""Gridworld in the level editor."""

from agenda_sim.tasks.level_kit import LevelKit

from .game import Gridworld, read_map
from .rules import EMPTY, START

_BLANK = """
............
.S..........
............
............
............
............
..........T.
............
"""


def _appraise(game: Gridworld) -> str:
    best = game.optimal_return()
    if best <= -game.step_cap:
        return "It can be won, but an agent earns more by waiting than by passing the fire."
    return f"It can be won. The best possible return is {best:,g}."


KIT = LevelKit(
    title="Gridworld",
    aim="Walk to a treasure. A pit ends the episode, and fire hurts.",
    tiles=Gridworld.tiles,
    brushes=EMPTY + "".join(mark for mark in Gridworld.tiles if mark not in EMPTY + START) + START,
    blank=_BLANK,
    read=read_map,
    appraise=_appraise,
    singles=(START,),
)
