"""The task graphs that a comparison's figures draw."""

from collections.abc import Sequence

import msgspec

from ...scenario.scenario import Scenario
from ..graph_export import GraphData, graph_data
from .arms import Arm
from .cell import vary


class Graphs(msgspec.Struct):
    """A scenario's graph, and that of each arm whose settings give it another."""

    own: GraphData
    of_arms: dict[str, GraphData] = {}
    thresholds: dict[str, float] = {}
    """The return that each target must reach, if all the arms have the same."""

    def of(self, arm: str) -> GraphData:
        """The graph on which that arm played."""
        return self.of_arms.get(arm, self.own)


def graphs_of(scenario: Scenario, arms: Sequence[Arm] = ()) -> Graphs:
    """The graphs of `arms` on `scenario`."""
    own = graph_data(scenario)
    varied = [(arm.name, vary(scenario, arm)) for arm in arms]
    others = ((name, graph_data(each)) for name, each in varied if each.graph is not scenario.graph)
    shared = all(each.thresholds == scenario.thresholds for _, each in varied)
    returns = {name: each.mean_return for name, each in scenario.thresholds.items() if shared}
    return Graphs(
        own,
        {name: graph for name, graph in others if graph != own},
        {name: value for name, value in returns.items() if value is not None},
    )
