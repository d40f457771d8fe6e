import itertools
import subprocess
import sys
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from small_runs import GRIDS, grids, only, user, watch

from agenda_sim.engine.events import Began, Bout, Checked, Ended, Evaluated, Intervened, Moved
from agenda_sim.engine.session import MANUAL_TASK
from agenda_sim.errors import AgendaSimError
from agenda_sim.scenario.scenario import load_scenario

SCENARIO = grids()
NAMES = [task.name for task in SCENARIO.tasks]


def corridor(**agenda):
    """Three steps to the treasure: two at −1, and the last at +200."""
    table = {"domain": "gridworld", "target": {"map": "S..T"}, "derive": False}
    return load_scenario(table, {"agenda": {"policy": "scratch", **agenda}})


@settings(max_examples=20)
@given(
    slices=st.lists(st.integers(1, 700), min_size=1, max_size=5).filter(lambda s: max(s) > 20),
    policy=st.sampled_from(["search", "walk", "curriculum", "scratch", "plr"]),
)
def test_a_run_is_the_same_however_it_is_sliced(slices, policy):
    sizes = itertools.cycle(slices)
    sliced, _ = watch(SCENARIO, policy, callbacks=[lambda _: next(sizes)])
    assert sliced.digest == watch(SCENARIO, policy)[0].digest


def test_a_seed_gives_the_same_digest_in_a_new_process_and_another_seed_does_not():
    code = f"import agenda_sim; print(agenda_sim.run({GRIDS!r}, seed=7).digest)"
    elsewhere = subprocess.check_output([sys.executable, "-c", code], text=True).strip()
    assert elsewhere == watch(SCENARIO, seed=7)[0].digest != watch(SCENARIO, seed=8)[0].digest


@given(st.lists(st.tuples(st.sampled_from(NAMES), st.booleans()), min_size=1, max_size=12))
def test_every_agenda_is_a_walk_that_pays_for_each_edge(choices):
    def jumpy(agenda):
        for name, trains in choices:
            agenda.move(name)
            if trains:
                agenda.train(steps=10)

    result, _ = watch(SCENARIO, jumpy)
    graph, walk = SCENARIO.graph.graph, [SCENARIO.graph.task(name) for name in result.walk]
    assert all(graph.has_edge(*hop) for hop in pairwise(walk))
    assert (result.walk[0], result.walk[-1]) == (choices[0][0], choices[-1][0])
    length = sum(graph.edges[hop]["weight"] for hop in pairwise(walk))
    assert result.switch_cost == pytest.approx(0.02 * length)
    assert result.total_steps == 10 * sum(trains for _, trains in choices)


@pytest.mark.parametrize("budget", [1, 499, 500, 1_234])
@pytest.mark.parametrize("policy", ["search", "scratch", "walk"])
def test_a_run_spends_exactly_its_budget(policy, budget):
    result, seen = watch(grids(budget_steps=budget), policy)
    assert seen[-1] == Ended(budget, "budget", None)
    assert sum(task.steps for task in result.tasks.values()) == budget


def test_a_policy_cannot_catch_the_end_of_the_run():
    def stubborn(agenda):
        while True:
            try:  # noqa: SIM105
                agenda.train(steps=400)
            except Exception:
                pass

    _, seen = watch(grids(budget_steps=1_000), stubborn)
    stops = [(bout.steps, bout.stop) for bout in only(Bout, seen)]
    assert stops == [(400, "steps"), (400, "steps"), (200, "budget")]


def test_a_run_ends_at_the_first_check_that_meets_the_threshold():
    scenario = corridor(threshold="optimal").overridden({"evaluation.every_steps": 7})
    result, seen = watch(scenario)
    *before, last = only(Checked, seen)
    assert last.mean_return == 198
    assert before
    assert all(check.mean_return < 198 for check in before)
    assert result.total_steps == 7 * len(before)
    assert (result.reached, result.ending, seen[-2].stop) == (True, "threshold", "threshold")


def test_a_threshold_out_of_reach_is_missed_at_the_full_budget():
    result, _ = watch(corridor(threshold=199, budget_steps=3_000))
    assert (result.reached, result.total_steps, result.checks[-1].mean_return) == (False, 3000, 198)


def test_free_checks_cost_nothing_and_change_no_training():
    often = corridor(budget_steps=900).overridden({"evaluation": {"every_steps": 3, "episodes": 4}})
    assert only(Bout, watch(often)[1]) == only(Bout, watch(corridor(budget_steps=900))[1])


def test_an_evaluation_that_a_policy_reads_counts_as_experience():
    def curious(agenda):
        agenda.train(steps=1_000)
        agenda.evaluate(episodes=5)

    result, seen = watch(corridor(), curious)
    assert only(Evaluated, seen) == [Evaluated(1_015, "target", 15, 5, 198, 1)]
    assert (result.tasks["target"].steps, result.ending) == (1_015, "policy")


def test_a_source_that_is_not_learned_in_time_stops_at_its_cap():
    def hopeful(agenda):
        agenda.move("w3-h3")
        agenda.train(converged=10_000)

    result, seen = watch(SCENARIO.overridden({"sources.cap_steps": 300}), hopeful)
    assert [(bout.stop, bout.steps) for bout in only(Bout, seen)] == [("cap", 300)]
    assert result.tasks["w3-h3"].capped


def test_a_changed_setting_holds_from_its_step():
    _, seen = watch(SCENARIO, callbacks=[user((1_250, "bout_steps", 100))])
    assert only(Intervened, seen) == [Intervened(1_250, "bout_steps", 100)]
    assert [bout.steps for bout in only(Bout, seen)] == [500] * 3 + [100] * 45


def test_an_intervention_out_of_range_is_refused():
    with pytest.raises(AgendaSimError, match="epsilon: should be less than or equal to 1"):
        watch(SCENARIO, callbacks=[user((10, "epsilon", 2))])


def test_the_wheel_trains_where_the_user_says_and_then_the_policy_finishes_its_bout():
    def one_bout(agenda):
        agenda.move("target")
        assert agenda.train(steps=1_000).steps == 1_000
        assert [bout.task for bout in agenda.history] == ["target"]

    turns = user((300, MANUAL_TASK, "w3-h3"), (500, MANUAL_TASK, "w4-h4"), (550, MANUAL_TASK, None))
    result, seen = watch(SCENARIO, one_bout, callbacks=[turns])
    bouts = [(bout.task, bout.steps, bout.by_user) for bout in only(Bout, seen)]
    assert bouts == [("w3-h3", 200, True), ("w4-h4", 50, True), ("target", 1_000, False)]
    moves = [(move.step, move.task) for move in only(Moved, seen) if move.by_user]
    assert moves == [(300, "w3-h3"), (500, "w4-h4"), (550, "target")]
    assert (len(only(Began, seen)), result.total_steps) == (1, 1_250)


def test_the_budget_ends_a_run_while_the_user_has_the_wheel():
    result, _ = watch(SCENARIO, "scratch", callbacks=[user((100, MANUAL_TASK, "w3-h3"))])
    assert (result.tasks["target"].steps, result.tasks["w3-h3"].steps) == (100, 5_900)


def test_a_budget_raised_as_it_runs_out_carries_the_same_bout_on():
    _, seen = watch(corridor(budget_steps=700), callbacks=[user((700, "budget_steps", 900))])
    assert only(Bout, seen) == only(Bout, watch(corridor(budget_steps=900))[1])


def test_a_budget_cut_to_less_than_is_spent_ends_the_run_there():
    assert watch(SCENARIO, callbacks=[user((730, "budget_steps", 5))])[0].total_steps == 730
