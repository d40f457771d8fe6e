from typing import Annotated

import typer

from ..options import Assignments, Json, ScenarioName, open_scenario


def command(
    scenario: ScenarioName,
    why: Annotated[
        bool, typer.Option("--why", help="Say why each task is kept or pruned.")
    ] = False,
    assignments: Assignments = None,
    as_json: Json = False,
) -> None:
    """Show the task graph and its curriculum."""
    from ..graph_view import graph_json, show_graph
    from ..output import print_json

    loaded = open_scenario(scenario, assignments)
    if as_json:
        print_json(graph_json(loaded))
    else:
        show_graph(loaded, why)
