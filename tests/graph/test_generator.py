from unittest import mock

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pools import pools, task

from agenda_sim import AgendaSimError
from agenda_sim.graph.curriculum import hand_made
from agenda_sim.graph.generator import generate
from agenda_sim.graph.potential import potential
from agenda_sim.tasks.task import Task


def test_a_pool_worked_by_hand():
    target = task("target", 4, 2)  # |S| = 5 × 3 = 15
    pool = [task("a", 1, 0), task("b", 3, 0), task("c", 1, 1), task("d", 3, 2)]
    pool += [task("tiny", 0, 0), task("huge", 9, 1)]
    curriculum = generate(pool, target, epsilon=0.1)

    assert {t.name: value for t, value in curriculum.potentials.items()} == pytest.approx(
        {"a": 2 / 14, "b": 4 / 12, "c": 4 / 12, "d": 12 / 4, "tiny": 1 / 15, "huge": 0}
    )
    assert [[t.name for t in group] for group in curriculum.groups] == [["b", "a"], ["d", "c"]]
    assert [(e.source.name, e.destination.name, e.kind, e.potential) for e in curriculum.edges] == [
        ("a", "b", "intra-group", 2 / 3),
        ("c", "d", "intra-group", 4 / 9),
        ("b", "target", "to-target", 4 / 12),
        ("d", "target", "to-target", 3),
        ("b", "d", "inter-group", 4 / 9),
        ("b", "c", "inter-group", 2),
    ]


def test_a_potential_equal_to_epsilon_is_pruned():
    assert not generate([task("half", 1)], task("target", 4), epsilon=0.5).edges


def as_printed(pool, target, epsilon):
    """Algorithms 2–4, line by line."""

    def best(sources, destination):
        source = min(sources, key=lambda s: (-potential(s, destination), s.name), default=None)
        return (
            {(source, destination)}
            if source and potential(source, destination) > epsilon
            else set()
        )

    kept = [t for t in pool if potential(t, target) > epsilon]
    kept.sort(key=lambda t: (-potential(t, target), t.name))
    groups = {t.flags: [u for u in kept if u.flags == t.flags] for t in kept}
    edges = {e for g in groups.values() for i, t in enumerate(g) for e in best(g[i + 1 :], t)}
    edges |= {(t, target) for t in kept if all(source is not t for source, _ in edges)}
    for flags, group in groups.items():
        for fewer, sources in groups.items():
            if fewer != flags and all(a <= b for a, b in zip(fewer, flags, strict=True)):
                edges |= {edge for t in group for edge in best(sources, t)}
    return edges


@given(pools(), st.sampled_from([0, 0.01, 0.3]), st.sampled_from([1, 64]))
def test_the_generator_follows_the_printed_algorithms(tasks, epsilon, block):
    *pool, target = tasks
    with mock.patch("agenda_sim.graph.generator._BLOCK", block):  # 1 makes its search widen
        assert set(generate(pool, target, epsilon).dag.edges) == as_printed(pool, target, epsilon)


@given(pools(), st.sampled_from([0, 0.01, 0.3]))
def test_theorem_5_1_the_result_is_a_curriculum(tasks, epsilon):
    *pool, target = tasks
    curriculum = generate(pool, target, epsilon)
    dag = curriculum.dag
    assert nx.is_directed_acyclic_graph(dag)
    assert nx.is_weakly_connected(dag)
    assert [t for t in dag if dag.out_degree(t) == 0] == [target]
    assert all(curriculum.order.index(a) < curriculum.order.index(b) for a, b in dag.edges)


def test_state_counts_beyond_64_bits_do_not_overflow():
    assert potential(task("s", *[999] * 9, 499), task("t", *[999] * 10)) == pytest.approx(1)


def test_features_that_are_not_amounts_have_no_potential():
    with pytest.raises(AgendaSimError, match="not amounts"):
        generate([Task("red", {"colour": "red"})], Task("target", {"colour": "blue"}), 0.01)


@pytest.mark.parametrize(
    ("edges", "message"),
    [("ab ba at", "cycle"), ("at tb", "leave the target"), ("ab at", "leads on from 'b'")],
)
def test_a_hand_made_graph_must_be_a_curriculum(edges, message):
    tasks = {name: task(name, 1) for name in "abt"}
    with pytest.raises(AgendaSimError, match=message):
        hand_made(tasks["t"], [(tasks[a], tasks[b]) for a, b in edges.split()])


def test_a_tie_between_sources_goes_to_the_first_name():
    # For "both" they tie at 8/25, though "z" is first in its group, as it suits the target better.
    pool = [task("z", 3, 1, 0), task("a", 1, 3, 0), task("both", 3, 3, 1)]
    curriculum = generate(pool, task("target", 9, 1, 3), epsilon=0.01)
    assert [t.name for t in curriculum.groups[0]] == ["z", "a"]
    assert [t.name for t in curriculum.sources(pool[2])] == ["a"]


def test_a_group_too_large_for_one_block_is_still_a_chain():
    pool = [task(f"t{size}", size) for size in range(1, 400)]
    edges = generate(pool, task("target", 400), epsilon=0).dag.edges
    assert {(a.descriptor["f0"], b.descriptor["f0"]) for a, b in edges} == {
        (size, size + 1) for size in range(1, 400)
    }
