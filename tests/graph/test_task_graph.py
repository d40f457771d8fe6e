import itertools
import math

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pools import pools, task

from agenda_sim.graph.growing import GrowingGraph
from agenda_sim.graph.neighbours import Points, near_pairs
from agenda_sim.graph.task_graph import CurriculumSettings, TaskGraph
from agenda_sim.tasks.task import Task


def graph_of(tasks, **settings):
    return TaskGraph(tasks[:-1], tasks[-1:], CurriculumSettings.parse(settings))


@given(pools())
def test_the_graph_is_connected_and_holds_the_curriculum(tasks):
    graph = graph_of(tasks)
    assert set(graph.graph) == set(tasks)
    assert nx.is_connected(graph.graph)
    assert not nx.number_of_selfloops(graph.graph)
    assert all(graph.graph.has_edge(*edge) for edge in graph.curriculum.dag.edges)


@given(pools())
def test_a_route_is_a_shortest_walk(tasks):
    graph = graph_of(tasks)
    for origin, destination in itertools.permutations(tasks[-5:], 2):
        route, length = graph.route(origin, destination)
        assert route[-1] is destination
        assert nx.path_weight(graph.graph, [origin, *route], "weight") == pytest.approx(length)
        assert length == pytest.approx(nx.dijkstra_path_length(graph.graph, origin, destination))
        assert graph.distances(origin)[graph.index[destination]] == pytest.approx(length)


def test_a_full_pool_gives_the_lattice():
    axes = [1, 2, 10], [0, 50, 100], [3, 4]
    tasks = [task(repr(point), *point) for point in itertools.product(*axes)]
    assert nx.is_isomorphic(graph_of(tasks, edges=[]).graph, nx.grid_graph([3, 3, 2]))


def test_a_weight_is_distance_with_each_feature_scaled_to_its_range():
    a, b, target = task("a", 5, 0), task("b", 6, 25), task("target", 7, 100)
    assert graph_of([a, b, target]).graph[a][b]["weight"] == pytest.approx(math.hypot(0.5, 0.25))


def test_any_two_categories_are_equally_far_apart():
    graph = graph_of([Task(name, {"kind": name}) for name in ("ice", "sand", "target")]).graph
    assert [weight for *_, weight in graph.edges(data="weight")] == [1, 1, 1]


def test_reach_widens_the_neighbourhood():
    line = [task(f"t{i}", i) for i in range(6)]
    graph = GrowingGraph(graph_of(line, edges=[]))
    assert set(graph.neighbours(line[1])) == {line[0], line[2]}
    assert set(graph.neighbours(line[1], reach=2)) == {line[0], line[2], line[3]}


def test_a_task_may_have_many_neighbours():
    graph = graph_of([Task(f"kind-{i}", {"kind": f"kind-{i}"}) for i in range(20)]).graph
    assert nx.is_isomorphic(graph, nx.complete_graph(20))


@given(pools())
def test_routes_stay_shortest_walks_as_tasks_are_added(tasks):
    *added, target = tasks
    graph = GrowingGraph(graph_of([*added[:2], target]))
    before = graph.distances(target)[:-1].tolist()
    edges = graph.fixed.graph.copy()
    for each in added[2:]:
        graph.add(each)
        parent, length = graph.parent(each)
        edges.add_edge(each, parent, weight=length)
    assert graph.distances(target)[: len(before)].tolist() == before
    for origin, destination in itertools.permutations(graph.tasks[-6:], 2):
        route, length = graph.route(origin, destination)
        assert route[-1] is destination
        assert nx.path_weight(edges, [origin, *route], "weight") == pytest.approx(length)
        assert length == pytest.approx(nx.dijkstra_path_length(edges, origin, destination))
        assert graph.distances(origin)[graph.tasks.index(destination)] == pytest.approx(length)
        assert set(graph.neighbours(origin)) == set(edges[origin])


def test_a_changed_task_is_not_taken_for_the_original():
    graph = graph_of([task("a", 1), task("target", 2)])
    assert graph.task(task("a", 1)) is graph.pool[0]
    with pytest.raises(ValueError, match="differs from the graph's task"):
        graph.task(task("a", 3))


@given(st.sets(st.integers(0, 26), max_size=4))
def test_neighbours_in_a_lattice_with_holes_are_those_of_the_definition_and_in_its_order(holes):
    points = itertools.product([0, 1, 4], [0, 2, 3], [0, 1, 2])
    points = np.array([each for i, each in enumerate(points) if i not in holes]) / [4, 3, 2]
    squares = ((points[:, None] - points) ** 2).sum(axis=2)
    expected = []
    for here, gaps in enumerate(squares):
        near = []
        for other in gaps.argsort(kind="stable")[1:]:
            if not any(squares[each, other] < gaps[other] - 1e-12 for each in near):
                near.append(other)
        expected += [(here, other) for other in near]
    assert near_pairs(Points(points.T)) == expected
