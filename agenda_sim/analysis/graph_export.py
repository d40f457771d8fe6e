"""A scenario's task graph and curriculum for other programs: JSON, GraphML and DOT."""

from typing import Any, NotRequired, TypedDict

import networkx as nx

from ..scenario.scenario import Scenario
from ..tasks.space import Axis, Range
from ..tasks.task import Feature

_LOOKS = {
    "target": "style=bold, peripheries=2",
    "source": "style=bold",
    "candidate": "color=gray, fontcolor=gray40",
}


class TaskData(TypedDict):
    """A task as plain values."""

    descriptor: dict[str, Feature]
    states: float | None
    potential: float | None


class GraphData(TypedDict):
    """A task graph and its curriculum as plain values."""

    target: str
    targets: NotRequired[list[str]]
    space: NotRequired[dict[str, Any]]
    """The ranges and lists of an open space, of which `tasks` then holds only a sample."""
    tasks: dict[str, TaskData]
    edges: list[tuple[str, str]]
    curriculum: list[tuple[str, str]]
    groups: list[list[str]]
    skipped: dict[str, str]


def graph_data(scenario: Scenario) -> GraphData:
    """The graph of `scenario`, as `graph --json` prints it."""
    graph, curriculum = scenario.graph, scenario.graph.shown_curriculum
    return {
        "target": graph.target.name,
        "targets": [target.name for target in graph.targets],
        "space": {n: _axis(axis) for n, axis in graph.space.axes.items() if graph.space.is_open},
        "tasks": {
            task.name: {
                "descriptor": dict(task.descriptor),
                "states": task.states if task.factors else None,
                "potential": curriculum.potentials.get(task),
            }
            for task in graph.tasks
        },
        "edges": [(a.name, b.name) for a, b in graph.graph.edges],
        "curriculum": [(edge.source.name, edge.destination.name) for edge in curriculum.edges],
        "groups": [[task.name for task in group] for group in curriculum.groups],
        "skipped": dict(scenario.skipped),
    }


def to_graphml(scenario: Scenario) -> str:
    """The graph in GraphML."""
    return "\n".join(nx.generate_graphml(_network(scenario), named_key_ids=True))


def to_dot(scenario: Scenario) -> str:
    """The graph in DOT: the curriculum in bold arrows, and the other edges in grey."""
    network = _network(scenario)
    lines = [f"digraph {_quoted(scenario.name)} {{", "  rankdir=LR;", "  node [shape=box];"]
    for name in network:
        look = _LOOKS[network.nodes[name]["role"]]
        lines.append(f"  {_quoted(name)} [label={_quoted(name.replace('&', '&amp;'))}, {look}];")
    for a, b in network.edges:
        advises = network.edges[a, b]["curriculum"]
        look = "style=bold" if advises else "dir=none, color=gray80, constraint=false"
        lines.append(f"  {_quoted(a)} -> {_quoted(b)} [{look}];")
    return "\n".join([*lines, "}"])


def _network(scenario: Scenario) -> nx.DiGraph:
    """Each edge of the task graph once. Only the direction of a curriculum's edge has a meaning."""
    curriculum = scenario.graph.shown_curriculum
    network: nx.DiGraph = nx.DiGraph()
    for task in scenario.tasks:
        role = "source" if task in curriculum.dag else "candidate"
        facts: dict[str, Any] = {
            **task.descriptor,
            "role": "target" if scenario.graph.is_target(task) else role,
            "states": float(task.states) if task.factors else None,
            "target_potential": curriculum.potentials.get(task),
        }
        network.add_node(task.name)
        network.nodes[task.name].update((k, v) for k, v in facts.items() if v is not None)
    for a, b in scenario.graph.graph.edges:
        distance = scenario.graph.graph.edges[a, b]["weight"]
        a, b = (b, a) if curriculum.dag.has_edge(b, a) else (a, b)
        advises = curriculum.dag.has_edge(a, b)
        network.add_edge(a.name, b.name, distance=distance, curriculum=advises)
    return network


def _axis(axis: Axis) -> Any:
    return {"min": axis.low, "max": axis.high} if isinstance(axis, Range) else list(axis.values)


def _quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'
