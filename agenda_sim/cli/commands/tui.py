from functools import partial
from typing import Annotated

import typer

from ..options import Assignments, PolicyName, Seed, Trust


def command(
    source: Annotated[
        str | None,
        typer.Argument(metavar="[SCENARIO|DIR]", help="A scenario's name or path, or a recording."),
    ] = None,
    seed: Seed = None,
    policy: PolicyName = None,
    assignments: Assignments = None,
    trust: Trust = False,
) -> None:
    """Watch a live run or a recording in the terminal UI."""
    from ...errors import AgendaSimError
    from ...runs.recording.reader import is_recording
    from ...scenario.tables import parse_assignments
    from ...tui import openings
    from ...tui.app import show

    if source is not None and not is_recording(source):
        show(partial(openings.live, source, parse_assignments(assignments or []), policy, seed))
    elif seed is not None or policy or assignments:
        raise AgendaSimError("--seed, --policy and --set apply only to a scenario")
    elif source is not None:
        show(partial(openings.recorded, source, trust))
    else:
        show(openings.picker)
