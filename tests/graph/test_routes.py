"""Searches of part of a large graph, against networkx's search of all of it."""

import networkx as nx
import numpy as np
import pytest

from agenda_sim.graph.task_graph import CurriculumSettings, TaskGraph
from agenda_sim.tasks.task import Task


@pytest.fixture(scope="module")
def graph():
    """A lattice with holes in it, so that many routes are longer than the straight line."""
    rng = np.random.default_rng(0)
    cells = [cell for cell in np.ndindex(40, 40) if rng.random() < 0.7]
    *pool, target = [Task(f"{x}-{y}", {"x": x, "y": y}) for x, y in cells]
    assert len(pool) > 1_000
    return TaskGraph(pool, [target], CurriculumSettings())


@pytest.mark.parametrize("price", [0, 0.02, 5])
def test_the_best_moves_and_their_routes_are_those_of_a_whole_search(graph, price):
    rng = np.random.default_rng(1)
    for origin in rng.integers(len(graph.tasks), size=5).tolist():
        lengths = nx.single_source_dijkstra_path_length(graph.graph, graph.tasks[origin])
        rewards = np.where(rng.random(len(lengths)) < 0.9, -np.inf, rng.random(len(lengths)))
        values = rewards - price * np.array([lengths[task] for task in graph.tasks])
        best = graph.routes.best(origin, lambda far, r=rewards: r - price * far, 3)
        assert best == pytest.approx({int(i): values[i] for i in (-values).argsort()[:3]})
        for index in best:
            route, length = graph.route(graph.tasks[origin], graph.tasks[index])
            assert length == pytest.approx(lengths[graph.tasks[index]])
            walked = nx.path_weight(graph.graph, [graph.tasks[origin], *route], "weight")
            assert walked == pytest.approx(length)
