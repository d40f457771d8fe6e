"""The `tui` command."""

from functools import partial
from typing import Annotated

import typer

from ..options import Assignments, Seed, Trust


def command(
    source: Annotated[
        str | None,
        typer.Argument(metavar="[SCENARIO|DIR]", help="A scenario's name or path, or a recording."),
    ] = None,
    seed: Seed = None,
    policies: Annotated[
        list[str] | None,
        typer.Option("--policy", help="A built-in policy, or FILE.py:FUNCTION. Two make a race."),
    ] = None,
    race: Annotated[bool, typer.Option("--race", help="Race the policy against scratch.")] = False,
    assignments: Assignments = None,
    trust: Trust = False,
) -> None:
    """Watch a live run, a race or a recording in the terminal UI."""
    from ...errors import AgendaSimError
    from ...runs.recording.reader import is_recording
    from ...scenario.tables import parse_assignments
    from ...tui import openings
    from ...tui.app import show

    policies = policies or []
    policies += ["scratch"] * (race and len(policies) == 1)
    if len(policies) > 2:
        raise AgendaSimError(f"a race has two policies, found {len(policies)}; compare takes more")
    if source is not None and not is_recording(source):
        overrides = parse_assignments(assignments or [])
        if race or len(policies) == 2:
            show(partial(openings.race, source, overrides, policies, seed))
        else:
            show(partial(openings.live, source, overrides, next(iter(policies), None), seed))
    elif seed is not None or policies or race or assignments:
        raise AgendaSimError("--seed, --policy, --race and --set apply only to a scenario")
    elif source is not None:
        show(partial(openings.recorded, source, trust))
    else:
        show(openings.picker)
