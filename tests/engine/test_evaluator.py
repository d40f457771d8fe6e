import threading

import pytest
from small_runs import GRIDS, only, watch

import agenda_sim as sim
from agenda_sim.engine.events import Tested as PointOfTest
from agenda_sim.runs.runner import Run

CORRIDORS = {
    "domain": "gridworld",
    "target": {"map": "S..T"},
    "tasks": [{"name": "longer", "map": "S....T"}],
    "agenda": {"threshold": "optimal", "budget_steps": 3_000},
}
OPPOSITES = {
    "domain": "gridworld",
    "targets": [{"name": "east", "map": "S..T"}, {"name": "west", "map": "T..S"}],
    "derive": False,
    "agenda": {"threshold": "optimal", "budget_steps": 3_000},
}


def train_on(*names, steps=1_000):
    def policy(agenda):
        for name in names:
            agenda.move(name)
            agenda.train(steps=steps)

    return policy


def test_a_target_that_is_mastered_on_a_source_is_reached():
    result = sim.run(CORRIDORS, train_on("longer"))
    assert (result.reached, result.tasks["target"].steps, result.checks[0].step) == (True, 0, 0)


def test_a_run_is_checked_once_more_as_it_ends():
    result = sim.run(CORRIDORS, train_on("longer"), overrides={"evaluation.every_steps": 5_000})
    assert (result.ending, [check.step for check in result.checks]) == ("threshold", [0, 1_000])


def test_every_arm_is_checked_at_the_same_steps():
    walk, scratch = (sim.run(GRIDS, policy).target_curve.steps for policy in ("walk", "scratch"))
    assert walk.tolist() == scratch.tolist() == list(range(0, 6_001, 100))


def test_the_jump_start_is_measured_on_arrival():
    overrides = {"agenda.threshold": None, "evaluation.every_steps": 5_000}
    assert sim.run(CORRIDORS, train_on("longer", "target"), overrides=overrides).jump_start == 198
    assert sim.run(CORRIDORS, "scratch", overrides=overrides).jump_start == -200


def test_the_threshold_must_hold_on_all_targets_at_once():
    assert not sim.run(OPPOSITES, train_on("east")).reached
    both = sim.run(OPPOSITES, train_on("east", "west"))
    assert both.reached
    assert [checks[-1].mean_return for checks in both.target_checks.values()] == [198, 198]


def test_forgetting_is_the_fall_from_the_best_check():
    def forgetful(agenda):
        train_on("east")(agenda)
        agenda.move("west")
        agenda.train(steps=1_000, sources=[])

    result = sim.run(OPPOSITES, forgetful)
    assert result.forgetting == {"east": (398, 1), "west": (0, 0)}
    assert result.forward_transfer == {"east": (0, 0), "west": (0, 0)}


def test_forward_transfer_is_what_was_gained_before_arriving():
    result = sim.run(CORRIDORS, train_on("longer", "target"), overrides={"agenda.threshold": None})
    assert result.forward_transfer == {"target": (398, 1)}


@pytest.mark.parametrize("policy", ["walk", "uniform"])
def test_tests_change_nothing_else_in_a_run(policy):
    tests = [{"name": "wide", "width": 7, "layout_seed": {"min": 50, "max": 53}}]
    plain, plain_events = watch(sim.load_scenario(GRIDS), policy)
    tested, seen = watch(sim.load_scenario(GRIDS | {"tests": tests}), policy)
    assert [event for event in seen if not isinstance(event, PointOfTest)] == plain_events
    assert tested.digest == plain.digest
    first, *_, last = only(PointOfTest, seen)
    assert (first.step, last.step) == (0, 6_000)
    assert tested.to_json()["tests"]["wide"]["mean_return"] == last.mean_return


def test_a_test_is_the_mean_of_its_levels_and_is_hidden_from_policies():
    tests = [{"name": "near", "map": "S.T"}, {"name": "back", "map": "T.S"}]

    def prying(agenda):
        with pytest.raises(sim.AgendaSimError, match="unknown task"):
            agenda.move("near")
        with pytest.raises(sim.AgendaSimError, match="level of a test"):
            agenda.add_task(map="S.T")
        agenda.train()

    assert sim.run(CORRIDORS | {"tests": tests}, prying).to_json()["tests"] == {
        "near": {"success_rate": 1, "mean_return": 199},
        "back": {"success_rate": 0, "mean_return": -200},
    }


def test_a_run_can_be_stopped_in_the_middle_of_an_evaluation():
    endless = {"target": {"width": 300, "height": 300}, "evaluation": {"episodes": 1_000_000}}
    run = Run(sim.load_scenario({"domain": "gridworld", "derive": False, **endless}), "scratch")
    threading.Timer(0.2, run.stop).start()
    assert (run.play().ending, run.result.checks) == (None, [])


def test_each_level_of_a_large_test_is_built_only_once(monkeypatch):
    test = {"layout_seed": {"min": 5000, "max": 5299}}
    table = {"domain": "gridworld", "tests": [test], "agenda": {"budget_steps": 200}}
    scenario, built = sim.load_scenario(table), []
    kind = type(scenario.domain)
    build = kind.build
    monkeypatch.setattr(kind, "build", lambda self, task: built.append(task) or build(self, task))
    assert len(sim.run(scenario, "scratch").tested["test-1"]) > 1
    assert sum(task.held_out for task in built) <= 300
