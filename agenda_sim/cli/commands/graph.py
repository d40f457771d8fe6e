"""The `graph` command."""

from typing import Annotated

import typer

from ...errors import AgendaSimError
from .. import stdout
from ..options import Assignments, Json, ScenarioName, open_scenario


def command(
    scenario: ScenarioName,
    why: Annotated[
        bool, typer.Option("--why", help="Say why each task is kept or pruned.")
    ] = False,
    policy: Annotated[
        str | None,
        typer.Option(help="As this built-in policy has it; left out, the scenario's own policy."),
    ] = None,
    assignments: Assignments = None,
    as_json: Json = False,
    graphml: Annotated[
        bool, typer.Option("--graphml", callback=stdout.reserve, help="Print it as GraphML.")
    ] = False,
    dot: Annotated[
        bool, typer.Option("--dot", callback=stdout.reserve, help="Print it in Graphviz's DOT.")
    ] = False,
) -> None:
    """Show the task graph and its curriculum."""
    from ...analysis.graph_export import graph_data, to_dot, to_graphml
    from ...scenario.policy_catalog import match_builtin
    from ..graph_view import show_graph
    from ..output import print_json

    if as_json + graphml + dot > 1:
        raise AgendaSimError("choose one of --json, --graphml and --dot")
    loaded = open_scenario(scenario, assignments)
    loaded = loaded.for_policy(policy and match_builtin(policy))
    if as_json:
        print_json(graph_data(loaded))
    elif graphml or dot:
        text = to_graphml(loaded) if graphml else to_dot(loaded)
        stdout.release()
        typer.echo(text.encode())
    else:
        show_graph(loaded, why)
