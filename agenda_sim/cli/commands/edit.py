"""`agenda-sim edit`: the level editor."""

from functools import partial
from typing import Annotated

import typer


def command(
    source: Annotated[
        str | None,
        typer.Argument(
            metavar="[GAME|SCENARIO|MAP]",
            help="A game, for a blank level; a scenario, for its target; or a map file.",
        ),
    ] = None,
    game: Annotated[
        str | None, typer.Option(help="The game of a new file, or of a map file.")
    ] = None,
    task: Annotated[
        str | None, typer.Option(help="Start from this task of the scenario, not its target.")
    ] = None,
) -> None:
    """Draw a level, play it, train on it and save it."""
    from ...tui import openings
    from ...tui.app import show

    show(partial(openings.edit, source or game, game, task))
