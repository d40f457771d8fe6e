"""`agenda-sim play`: a game from the keyboard."""

from functools import partial
from typing import Annotated

import typer

from ..options import Assignments, ScenarioName, Seed


def command(
    scenario: ScenarioName,
    task: Annotated[str | None, typer.Option(help="Start on this task, not the target.")] = None,
    seed: Seed = None,
    assignments: Assignments = None,
) -> None:
    """Play a scenario's tasks from the keyboard."""
    from ...scenario.tables import parse_assignments
    from ...tui import openings
    from ...tui.app import show

    show(partial(openings.play, scenario, parse_assignments(assignments or []), task, seed))
