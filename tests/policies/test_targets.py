"""The policies that follow a list, on several targets and on the sample of an open space."""

import pytest
from small_runs import GRIDS, only, watch

import agenda_sim as sim
from agenda_sim.engine import events

TWO = {
    "domain": "gridworld",
    "targets": [{"name": "east", "map": "S....T"}, {"name": "west", "map": "T......S"}],
    "tasks": [{"name": "short", "map": "S.T"}],
    "agenda": {"threshold": "optimal", "budget_steps": 50_000, "sequence": ["short"]},
}


@pytest.mark.parametrize("policy", ["scratch", "sequence", "curriculum", "walk"])
def test_a_policy_ends_on_an_even_mix_of_the_targets_and_masters_both(policy):
    result, seen = watch(sim.load_scenario(TWO), policy)
    assert result.reached
    assert only(events.Began, seen)[-1].mix == {"east": 1, "west": 1}


def test_a_sequence_may_learn_the_targets_one_after_another_first():
    scenario = sim.load_scenario(
        TWO, {"agenda.sequence": ["west", "east"], "agenda.threshold": 999}
    )
    began = only(events.Began, watch(scenario, "sequence")[1])
    assert [(each.task, each.mix is None) for each in began] == [
        ("west", True),
        ("east", True),
        ("east", False),
    ]


@pytest.mark.parametrize("policy", ["curriculum", "walk", "search"])
def test_a_policy_works_on_the_sample_of_an_open_space(policy):
    sides = {"min": 3, "max": 20}
    open_space = {"pool.width": sides, "pool.height": sides, "target.width": 20}
    result, seen = watch(sim.load_scenario(GRIDS, open_space), policy)
    trained = {each.task for each in only(events.Began, seen)}
    assert len(trained & {task.name for task in result.scenario.graph.pool}) >= 2
    assert not only(events.Added, seen)
