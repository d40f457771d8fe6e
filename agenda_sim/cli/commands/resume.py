"""The `resume` command."""

from pathlib import Path
from typing import Annotated

import typer

from ...errors import AgendaSimError
from ..options import Json, Trust

_BUDGET = "agenda.budget_steps"


def command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A recording's folder.")],
    policy: Annotated[
        str | None, typer.Option(metavar="FILE.py:FUNCTION", help="The run's policy, if your own.")
    ] = None,
    assignments: Annotated[
        list[str] | None,
        typer.Option("--set", metavar=f"{_BUDGET}=N", help="Extend the run to a larger budget."),
    ] = None,
    trust: Trust = False,
    as_json: Json = False,
) -> None:
    """Continue a recorded run, or extend it."""
    from ...runs.progress import run_progress
    from ...runs.recording.resume import resume
    from ...scenario.schema import settled_key
    from ...scenario.tables import parse_assignments
    from ..compiling import announce_compiling
    from ..recording_view import resumable
    from ..result_view import show_result

    changes = {
        settled_key(key): value for key, value in parse_assignments(assignments or []).items()
    }
    if others := sorted(changes.keys() - {_BUDGET}):
        raise AgendaSimError(f"resume can set only {_BUDGET}, found {others[0]!r}")
    announce_compiling()
    with resumable(folder, policy), run_progress() as callback:
        result = resume(folder, policy, changes.get(_BUDGET), trust=trust, callbacks=[callback])
    show_result(result, as_json)
