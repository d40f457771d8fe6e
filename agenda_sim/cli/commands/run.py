"""The `run` command."""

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
    tensorboard: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write the curves here for TensorBoard.")
    ] = None,
    assignments: Assignments = None,
    as_json: Json = False,
) -> None:
    """Run a scenario once, headless."""
    from ...runs.progress import run_progress
    from ...runs.runner import Run
    from ..recording_view import resumable
    from ..result_view import show_result

    loaded = open_for_policy(scenario, assignments, policy)
    with resumable(out, policy), run_progress() as callback:
        result = Run(loaded, policy, seed, callbacks=[callback], tensorboard=tensorboard).play(out)
    show_result(result, as_json)
