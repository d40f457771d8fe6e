"""Ranges in a pool, several targets, and held-out tests."""

import math
import pickle

import pytest
from small_runs import GRIDS

from agenda_sim.errors import AgendaSimError
from agenda_sim.scenario.scenario import load_scenario
from agenda_sim.tasks.space import Choices, Range

TERRACES = {
    "domain": "blockdude",
    "target": {"walls": 3, "wall_height": 3, "gap": 4, "layout_seed": "Fresh"},
    "pool": {"walls": {"min": 1, "max": 4}, "wall_height": {"MIN": 1, "MAX": 8}},
}
TWO = {
    "domain": "gridworld",
    "targets": [{"name": "near", "map": "S.T"}, {"name": "far", "map": "S....T"}],
}


def between(low, high):
    return {"min": low, "max": high}


def test_a_space_of_a_million_million_tasks_starts_from_a_well_spread_sample():
    pool = {"width": between(1, 1000), "height": between(1, 1000)}
    pool |= {"pits": between(0, 999), "fires": between(0, 999)}
    scenario = load_scenario(GRIDS | {"pool": pool})
    assert scenario.space.size == 10**12
    sample = scenario.graph.pool
    assert len({task.identity for task in sample}) == len(sample) == 128
    for feature, axis in scenario.space.axes.items():
        quarters = [int(4 * axis.share_of(task.descriptor[feature])) for task in sample]
        assert all(24 <= quarters.count(quarter) <= 40 for quarter in range(4))
    assert [t.name for t in load_scenario(GRIDS | {"pool": pool}).graph.pool] == [
        task.name for task in sample
    ]


def test_a_sample_starts_with_the_smallest_corner_or_the_nearest_possible_task():
    def first(low):
        pool = {"width": between(low, 40), "height": between(low, 40), "pits": 0}
        return load_scenario(GRIDS | {"pool": pool}).graph.pool[0].name

    assert first(3) == "w3-h3-p0"
    assert first(1) == "w2-h2-p0"  # one cell cannot hold both the start and the treasure


def test_a_range_is_real_if_either_end_is_written_so():
    mazes = {"domain": "gridworld", "target": {"style": "scattered", "walls": 0.2}}
    scenario = load_scenario(mazes | {"pool": {"walls": between(0, 0.3)}})
    assert scenario.space.axes == {"walls": Range(0.0, 0.3)}
    assert scenario.space.size == math.inf
    assert len({task.name for task in scenario.graph.pool}) == 128


def test_lists_keep_their_order_and_also_give_a_space():
    scenario = load_scenario(GRIDS | {"pool": {"width": [4, 3], "layout_seed": [2, 1]}})
    assert [t.name for t in scenario.graph.pool] == ["w4-ls2", "w4-ls1", "w3-ls2", "w3-ls1"]
    assert scenario.space.axes["width"] == Choices((3, 4))
    assert not scenario.space.is_open


def test_a_pool_and_a_test_take_fresh_layouts_from_the_target():
    scenario = load_scenario(TERRACES | {"tests": [{"name": "same"}]})
    assert len(scenario.graph.pool) == 4 * 8 - 1
    assert all(task.fresh and not task.held_out for task in scenario.tasks)
    [(name, [level])] = scenario.tests
    assert (name, level.fresh, level.held_out) == ("same", True, True)


def test_a_test_has_a_level_for_each_seed_and_is_not_in_the_graph():
    tests = [
        {"name": "steep", "wall_height": 4, "layout_seed": between(5000, 5099)},
        {"layout_seed": [7, 9]},
        {"name": "drawn", "map": ">.E\n###"},
    ]
    scenario = pickle.loads(pickle.dumps(load_scenario(TERRACES | {"tests": tests})))
    steep, listed, drawn = scenario.tests
    assert [level.layout_seed for level in steep.levels] == list(range(5000, 5100))
    assert steep.levels[0].descriptor == {"walls": 3, "wall_height": 4, "gap": 4, "spare_blocks": 0}
    assert [level.name for level in listed.levels] == ["test-2-7", "test-2-9"]
    assert drawn.levels[0].map == ">.E\n###"
    assert all(level.held_out for test in scenario.tests for level in test.levels)
    assert [t.name for t in scenario.tasks] == [t.name for t in load_scenario(TERRACES).tasks]


def test_each_target_has_its_own_optimum_and_its_own_cut_sources():
    scenario = load_scenario(TWO | {"agenda": {"threshold": "Optimal"}})
    assert {name: each.mean_return for name, each in scenario.thresholds.items()} == {
        "near": 200 - 1,
        "far": 200 - 4,
    }
    assert scenario.target.name == scenario.tasks[-1].name == "near"
    assert {"near-near-1", "far-near-1", "far-near-4"} <= {task.name for task in scenario.tasks}


def test_a_later_target_takes_what_it_leaves_out_from_the_first():
    targets = [{"name": "a", "width": 4, "pits": 1, "fires": 0}, {"name": "b", "width": 6}]
    second = load_scenario({"domain": "gridworld", "targets": targets}).targets[1]
    assert (second.descriptor["width"], second.descriptor["pits"]) == (6, 1)


OPEN = {"width": between(3, 40), "height": between(3, 40)}
REFUSED = [
    (GRIDS | {"pool": {"width": between(5, 3)}}, "pool.width: the range is reversed"),
    (GRIDS | {"pool": {"width": {}}}, "pool.width: the range is empty"),
    (GRIDS | {"pool": {"width": {"min": 3}}}, "the range has no max"),
    (GRIDS | {"pool": {"width": {"min": 3, "mx": 5}}}, "did you mean 'max'"),
    (GRIDS | {"pool": {"width": between(3, "9")}}, "pool.width.max: should be a number"),
    (GRIDS | {"pool": {"width": between(3, math.nan)}}, "pool.width.max: should be a number"),
    (GRIDS | {"pool": {"width": between(3, 1001)}}, "pool.width: .* equal to 1000, found 1001"),
    (GRIDS | {"pool": {"width": between(3.0, 9.0)}}, "pool.width: should be a valid integer"),
    (GRIDS | {"pool": {"pits": between(500, 900)}}, "no task .* can be a source; .* has room"),
    (GRIDS | {"pool": {"pits": between(500, 501)}}, "no task .* can be a source; .* has room"),
    (GRIDS | {"target": {"layout_seed": [1, 2]}}, "target.layout_seed: should be one value"),
    (GRIDS | {"tests": [{"width": 3, "height": 4}]}, r"tests\[1\]: .* is also the task 'w3-h4'"),
    (GRIDS | {"tests": [{"layout_seed": between(0, 3)}]}, "'test-1-0' is also the task 'target'"),
    (GRIDS | {"pool": OPEN, "tests": [{"width": 39, "height": 7}]}, "within the ranges"),
    (
        GRIDS | {"pool": {"layout_seed": between(0, 9999)}, "tests": [{"layout_seed": 5001}]},
        "within the ranges",
    ),
    (TWO | {"tests": [{"map": " s....t "}]}, "is also the task 'far'"),
    (GRIDS | {"tests": [{"name": "a", "width": 7}] * 2}, r"tests\[2\].name: another test or task"),
    (GRIDS | {"tests": [{"name": "w3-h3", "width": 7}]}, "another test or task is named 'w3-h3'"),
    (GRIDS | {"tests": [{"layout_seed": between(1, 10**9)}]}, "the limit is 10,000"),
    (GRIDS | {"tests": [{"layout_seed": between(1.0, 9.0)}]}, "whole numbers"),
    (GRIDS | {"tests": {"width": 7}}, r"write \[\[tests\]\]"),
    (GRIDS | TWO, r"either \[target\] or \[\[targets\]\]"),
    (TWO | {"targets": []}, "at least one target"),
    (TWO | {"targets": [{"name": "a"}, {"width": 9}]}, r"targets\[2\]: needs a name"),
    (TWO | {"targets": [{"name": "a"}, {"name": "a", "width": 9}]}, "another task is named 'a'"),
    (TWO | {"policies": {"walk": {"targets": []}}}, "targets: must be the same for every policy"),
    (TWO | {"policies": {"walk": {"Tests": []}}}, "tests: must be the same for every policy"),
    (TERRACES | {"agenda": {"threshold": "optimal"}}, 'no one "optimal" return'),
]


@pytest.mark.parametrize(("table", "message"), REFUSED, ids=[message for _, message in REFUSED])
def test_a_mistake_gets_a_message_that_names_its_cause(table, message):
    with pytest.raises(AgendaSimError, match=message):
        load_scenario(table)


@pytest.mark.parametrize("test", [{"layout_seed": 1}, {"pits": 3}, {"width": 41}])
def test_a_test_may_differ_from_the_space_in_any_one_way(test):
    tests = [{"width": 39, "height": 7} | test]
    assert len(load_scenario(GRIDS | {"pool": OPEN, "tests": tests}).tests) == 1


def test_targets_whose_actions_differ_are_refused():
    game = {"env": "{id}-v1", "features": {"id": "FrozenLake"}}
    targets = [{"name": "lake"}, {"name": "pole", "id": "CartPole"}]
    with pytest.raises(AgendaSimError, match="action spaces do not fit together: 'pole'"):
        load_scenario({"domain": "gymnasium", "game": game, "targets": targets})


def test_a_gymnasium_test_may_repeat_a_task_only_if_the_file_asks_for_fresh_layouts():
    lake = {"domain": "gymnasium", "game": {"env": "FrozenLake-v1"}, "tests": [{"name": "same"}]}
    with pytest.raises(AgendaSimError, match="'same' is also the task 'target'"):
        load_scenario(lake)
    assert load_scenario(lake | {"target": {"layout_seed": "fresh"}}).plan.fresh_layouts
