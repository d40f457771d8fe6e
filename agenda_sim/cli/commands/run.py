from pathlib import Path
from typing import Annotated

import typer

from ..options import Assignments, Json, PolicyName, ScenarioName, Seed, open_for_policy


def command(
    scenario: ScenarioName,
    seed: Seed = None,
    policy: PolicyName = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Keep a recording in this new folder.")
    ] = None,
    assignments: Assignments = None,
    as_json: Json = False,
) -> None:
    """Run a scenario once, headless."""
    from ...runs.runner import Run
    from ..progress import progress_bar
    from ..recording_view import resumable
    from ..result_view import show_result

    loaded = open_for_policy(scenario, assignments, policy)
    with resumable(out, policy), progress_bar() as callback:
        result = Run(loaded, policy, seed, callbacks=[callback]).play(out)
    show_result(result, as_json)
