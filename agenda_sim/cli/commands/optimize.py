"""The `optimize` command."""

from pathlib import Path
from typing import Annotated

import typer

from ..options import Assignments, Json, ScenarioName, open_for_policy


def command(
    scenario: ScenarioName,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The scenario to write; left out, NAME-optimized.toml."),
    ] = None,
    seeds: Annotated[int, typer.Option(min=1, max=1000, help="Runs of each curriculum.")] = 10,
    rounds: Annotated[int, typer.Option(min=0, help="The most changes to make.")] = 8,
    check_seeds: Annotated[int, typer.Option(min=1, help="Fresh runs of the winner.")] = 100,
    jobs: Annotated[
        int | None, typer.Option(min=1, help="Processes; left out, one a core.")
    ] = None,
    assignments: Assignments = None,
    as_json: Json = False,
) -> None:
    """Search for the best sequence of sources by simulation."""
    from ...analysis.optimize.optimize import optimize
    from ..optimized_view import show_optimized
    from ..output import print_json

    loaded = open_for_policy(scenario, assignments, "sequence")
    # Beside the scenario's own file, its relative paths still hold.
    path = out or Path(scenario).with_name(f"{loaded.name}-optimized.toml")
    found = optimize(loaded, path, seeds, rounds, check_seeds, jobs)
    if as_json:
        print_json(found.to_json())
    else:
        show_optimized(found)
