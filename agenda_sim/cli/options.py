"""Arguments that several commands share."""

from typing import TYPE_CHECKING, Annotated

import typer

from . import stdout

if TYPE_CHECKING:
    from ..scenario.scenario import Scenario

ScenarioName = Annotated[
    str, typer.Argument(metavar="SCENARIO", help="A built-in scenario's name, or a file's path.")
]
Seed = Annotated[int | None, typer.Option(min=0, help="Instead of the scenario's seed.")]
PolicyName = Annotated[
    str | None, typer.Option("--policy", help="A built-in policy, or FILE.py:FUNCTION.")
]
Assignments = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Override a key, as in learner.alpha=0.5."),
]
Json = Annotated[
    bool, typer.Option("--json", callback=stdout.reserve, help="Print one JSON object.")
]
Trust = Annotated[
    bool,
    typer.Option(
        "--trust", help="Let a recording run the code that it names, such as your own env."
    ),
]


def open_scenario(name: str, assignments: list[str] | None) -> "Scenario":
    """The scenario so named, with the keys of --set."""
    from ..scenario.scenario import load_scenario
    from ..scenario.tables import parse_assignments
    from .compiling import announce_compiling

    announce_compiling()
    return load_scenario(name, parse_assignments(assignments or []))


def open_for_policy(name: str, assignments: list[str] | None, policy: str | None) -> "Scenario":
    """The same, if `policy` or the scenario's own would read every key of --set."""
    from ..scenario.tables import parse_assignments
    from ..scenario.unread import refuse_unread

    scenario = open_scenario(name, assignments)
    if assignments:
        refuse_unread(parse_assignments(assignments), [(scenario, policy)])
    return scenario
