"""Block Dude in the level editor."""

from agenda_sim.errors import AgendaSimError
from agenda_sim.tasks import solver
from agenda_sim.tasks.level_kit import LevelKit

from .game import BlockDude, read_map
from .rules import AGENT, BLOCK, BRICK, EMPTY, EXIT, EXIT_REWARD, FACING_LEFT, FACING_RIGHT

_BLANK = """
............
............
............
............
............
>..........E
############
"""


def _appraise(game: BlockDude) -> str:
    solution = solver.solve(game.with_step_costs(), EXIT_REWARD)
    if not solution.finished:
        return "It is too large to search. Play it to find out whether it can be won."
    if not solution.winnable:
        raise AgendaSimError(f"there is no way to the exit in {game.step_cap} steps")
    return f"It can be won. The best possible return is {game.own_return(solution.best_return):,g}."


_TILES = BlockDude.tiles

KIT = LevelKit(
    title="Block Dude",
    aim="Reach the exit. Carry blocks to climb walls that are over one brick high.",
    tiles={
        **_TILES,
        EMPTY: _TILES[EMPTY]._replace(glyph="· ", colour="#3a4a60"),
        FACING_LEFT: _TILES[FACING_LEFT]._replace(label="agent, left"),
        FACING_RIGHT: _TILES[FACING_RIGHT]._replace(label="agent, right"),
    },
    brushes=EMPTY + BRICK + BLOCK + EXIT + FACING_RIGHT + FACING_LEFT,
    blank=_BLANK,
    read=read_map,
    appraise=_appraise,
    singles=(AGENT, EXIT),
)
