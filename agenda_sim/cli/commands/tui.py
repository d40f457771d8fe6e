from functools import partial
from typing import Annotated

import typer

from ..options import Assignments, PolicyName, Seed


def command(
    source: Annotated[
        str | None,
        typer.Argument(metavar="[SCENARIO|DIR]", help="A scenario's name or path, or a recording."),
    ] = None,
    seed: Seed = None,
    policy: PolicyName = None,
    assignments: Assignments = None,
) -> None:
    """Watch a live run or a recording in the terminal UI."""
    from ...errors import AgendaSimError
    from ...experiments.tables import parse_assignments
    from ...tui import openings
    from ...tui.app import show

    if source is not None:
        show(partial(openings.live, source, parse_assignments(assignments or []), policy, seed))
    elif seed is not None or policy or assignments:
        raise AgendaSimError("--seed, --policy and --set need a scenario to run")
    else:
        show(openings.picker)
