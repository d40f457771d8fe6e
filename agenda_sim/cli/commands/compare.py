"""The `compare` command."""

from pathlib import Path
from typing import Annotated, Any

import typer

from ..options import Assignments, Json

_VALUES = "KEY=A,B,…"


def command(
    scenarios: Annotated[
        list[str], typer.Argument(metavar="SCENARIO", help="Built-in names, or paths.")
    ],
    policies: Annotated[
        list[str] | None,
        typer.Option(
            "--policy",
            help="A built-in policy, or FILE.py:FUNCTION. Repeat it for more; "
            "left out, it is the scenario's own.",
        ),
    ] = None,
    baseline: Annotated[str, typer.Option(help="The policy to compare them with.")] = "scratch",
    seeds: Annotated[int, typer.Option(min=1, help="Runs of each arm on each scenario.")] = 100,
    first_seed: Annotated[int, typer.Option(min=0, help="The others follow it.")] = 1000,
    assignments: Assignments = None,
    sweep: Annotated[
        list[str] | None, typer.Option(metavar=_VALUES, help="A row for each value.")
    ] = None,
    tune: Annotated[
        list[str] | None, typer.Option(metavar=_VALUES, help="Give each arm its best value.")
    ] = None,
    tune_trials: Annotated[
        int | None, typer.Option(min=1, help="Try so many random combinations, not all.")
    ] = None,
    tune_seeds: Annotated[int, typer.Option(min=1, help="Runs of each trial, from seed 0.")] = 20,
    tune_on: Annotated[
        list[str] | None, typer.Option(metavar="SCENARIO", help="Tune on other scenarios.")
    ] = None,
    jobs: Annotated[
        int | None, typer.Option(min=1, help="Processes; left out, one a core.")
    ] = None,
    cluster: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
    ] = None,
    time_limit_seconds: Annotated[
        float | None, typer.Option(help="A run that takes longer fails.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Keep the runs here, or continue from them.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Compare policies with a baseline over many seeds."""
    from ...analysis.compare.compare import compare
    from ...scenario.tables import parse_assignments
    from .. import output
    from ..compiling import announce_compiling

    announce_compiling()
    try:
        comparison = compare(
            scenarios,
            policies or None,
            seeds,
            first_seed=first_seed,
            baseline=baseline,
            overrides=parse_assignments(assignments or []),
            sweep=_grid(sweep),
            tune=_grid(tune),
            tune_trials=tune_trials,
            tune_seeds=tune_seeds,
            tune_on=tune_on or None,
            jobs=jobs,
            cluster=cluster,
            time_limit_seconds=time_limit_seconds,
            out=out,
        )
    except KeyboardInterrupt:
        if out is not None:
            output.err.print("Interrupted. To continue, give the same command again.")
        raise
    if as_json:
        output.print_json(comparison.to_json())
    else:
        output.out.print(comparison)
    if any(arm.failed == arm.runs for arm in comparison.arms.values()):
        raise typer.Exit(1)


def _grid(assignments: list[str] | None) -> dict[str, list[Any]]:
    """Each value is a TOML list, or else values between commas."""
    from ...scenario.tables import parse_assignments

    grid: dict[str, list[Any]] = {}
    for assignment in assignments or []:
        [(key, values)] = parse_assignments([assignment]).items()
        if not isinstance(values, list):
            written = assignment.partition("=")[2].split(",")
            values = [parse_assignments([f"{key}={each}"])[key] for each in written]
        grid.setdefault(key, []).extend(values)
    return grid
