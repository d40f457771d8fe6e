import itertools
import json
import threading

import numpy as np
import pytest

import agenda_sim as sim
from agenda_sim.learning.td.learner import TDLearner

KEY = "learner.initial_value"


def steps_of(scenario, policy, seeds, **overrides):
    return [sim.run(scenario, policy, seed, overrides=overrides).total_steps for seed in seeds]


def quitter(agenda):
    agenda.train(steps=3)


def dawdler(agenda):
    agenda.move("a")
    agenda.train(steps=2_000)
    agenda.move(agenda.target)
    agenda.train(sources=[])


def test_the_figures_are_those_of_single_runs_on_the_same_seeds(small):
    found = sim.compare(small, seeds=6, first_seed=40, jobs=1)
    scratch, curriculum = (
        [sim.run(small, policy, seed) for seed in range(40, 46)]
        for policy in ("scratch", "curriculum")
    )
    base, mean = (np.mean([run.total_steps for run in runs]) for runs in (scratch, curriculum))
    starts = [[run.jump_start for run in runs] for runs in (scratch, curriculum)]
    arm = found.arms["curriculum"]
    assert list(found.arms) == ["scratch", "curriculum"]
    assert (arm.mean_steps, arm.speedup, arm.reached) == pytest.approx((mean, base / mean, 6))
    assert arm.target_steps == pytest.approx(np.mean([r.tasks["target"].steps for r in curriculum]))
    assert arm.jump_start == pytest.approx(np.mean(starts[1]) - np.mean(starts[0]))
    assert arm.final_return == 195  # five steps at −1, then the treasure


def test_a_run_that_misses_counts_at_its_full_budget(small):
    found = sim.compare(small, [quitter], seeds=3, jobs=1)
    assert (found.arms["quitter"].mean_steps, found.arms["quitter"].reached) == (5_000, 0)
    assert "counts at its full budget" in str(found)


def test_the_table_says_in_words_what_is_significant(small):
    twin = sim.Arm("scratch", name="twin")
    arms = sim.compare(small, [twin, dawdler], seeds=10, jobs=1).arms
    assert (arms["twin"].verdict, arms["dawdler"].verdict) == ("not significant", "slower")
    turned = sim.compare(small, "scratch", seeds=10, baseline=dawdler, jobs=1)
    assert turned.arms["scratch"].verdict == "faster"
    few = sim.compare(small, dawdler, seeds=3, jobs=1)
    assert few.arms["dawdler"].verdict == "not significant: too few seeds"
    assert "too few seeds" in str(few)


def test_the_critical_path_takes_the_longer_of_two_branches(small):
    def diamond(agenda):
        for name, steps, sources in [("a", 10, []), ("b", 200, ["a"]), ("c", 70, ["a"])]:
            agenda.move(name)
            agenda.train(steps=steps, sources=sources)
        agenda.move(agenda.target)
        agenda.train(steps=5, sources=["b", "c"])

    found = sim.compare(small, diamond, 1, overrides={"agenda.threshold": None}, jobs=1)
    arm = found.arms["diamond"]
    assert (arm.mean_steps, arm.source_steps, arm.critical_steps) == pytest.approx((285, 280, 215))


def test_without_a_threshold_arms_are_judged_on_the_target_and_not_on_what_training_paid(small):
    def easy(agenda):
        agenda.move("a")
        agenda.train()

    endless = {"agenda.threshold": None, "agenda.budget_steps": 1_000}
    arm = sim.compare(small, easy, seeds=10, overrides=endless, jobs=1).arms["easy"]
    runs = [sim.run(small, easy, seed, overrides=endless) for seed in range(1000, 1010)]
    assert arm.mean_return == pytest.approx(np.mean([run.tasks["a"].mean_return for run in runs]))
    assert (arm.verdict, arm.speedup, arm.reached) == ("earns less", None, None)
    assert arm.final_return == pytest.approx(np.mean([run.checks[-1].mean_return for run in runs]))


def test_a_sweep_sets_each_row_against_the_baseline_at_the_same_value(small):
    arms = sim.compare(small, seeds=4, sweep={"learner.alpha": np.array([0.1, 1])}, jobs=1).arms
    assert len(arms) == 4
    for alpha in 0.1, 1.0:
        base, steps = (
            np.mean(steps_of(small, policy, range(1000, 1004), **{"learner.alpha": alpha}))
            for policy in ("scratch", "curriculum")
        )
        assert arms[f"curriculum learner.alpha={alpha}"].speedup == pytest.approx(base / steps)


def test_a_sweep_of_the_target_solves_each_target(small):
    arms = sim.compare(small, [], seeds=2, sweep={"target.width": [3, 5]}, jobs=1).arms
    assert [arm.final_return for arm in arms.values()] == [196, 194]


def test_each_arm_is_tuned_on_its_own_seeds_and_measured_on_others(small):
    values = [-300, 0, 3000]
    found = sim.compare(small, seeds=3, tune={KEY: values}, tune_seeds=4, jobs=1)
    for policy in "scratch", "curriculum":
        cost = {v: sum(steps_of(small, policy, range(4), **{KEY: v})) for v in values}
        best = min(values, key=cost.get)
        measured = steps_of(small, policy, range(1000, 1003), **{KEY: best})
        assert found.tuned[policy].settings == {KEY: best}
        assert found.tuned[policy].steps == sum(cost.values())
        assert found.arms[policy].mean_steps == pytest.approx(np.mean(measured))


def test_a_key_is_accepted_if_one_arm_reads_it_at_one_value_of_another(small):
    grid = {"sources.stop": ["cap", "share"], "sources.share": [0.5]}
    found = sim.compare(small, seeds=1, tune=grid, tune_seeds=1, jobs=1)
    assert found.tuned["curriculum"].settings["sources.stop"] == "share"


@pytest.mark.parametrize(
    ("values", "edge"), [([0.2, 0.9], True), ([0, 0.9], False), ([0.9], False)]
)
def test_tuning_says_when_the_best_value_is_at_an_edge_that_could_be_moved(small, values, edge):
    def idle_at_first(agenda):
        agenda.move("a")
        agenda.train(steps=1 + int(2_000 * agenda.settings.epsilon))
        agenda.move(agenda.target)
        agenda.train(sources=[])

    tuning = {"tune": {"agenda.epsilon": values}, "tune_seeds": 1}
    found = sim.compare(small, [], 1, baseline=idle_at_first, jobs=1, **tuning)
    assert found.tuned["idle_at_first"].settings == {"agenda.epsilon": values[0]}
    assert ("edge of the grid" in str(found)) == edge


def test_an_arm_with_more_keys_to_tune_gets_no_more_trials(small):
    arm = sim.Arm("curriculum", tune={"sources.streak_episodes": [1, 2, 3]})
    grid = {"learner.alpha": [0.1, 0.5, 1], "learner.epsilon": [0.05, 0.1]}
    tuned = sim.compare(small, arm, 1, tune=grid, tune_trials=4, tune_seeds=2, jobs=1).tuned
    assert [(each.runs, len(each.settings)) for each in tuned.values()] == [(8, 2), (8, 3)]


def test_several_scenarios_give_a_geometric_mean_and_their_own_rows(small):
    wide = small | {"target": small["target"] | {"width": 6}}
    found = sim.compare([small, wide], seeds=3, jobs=1)
    first, second = (arms["curriculum"] for arms in found.scenarios.values())
    assert found.arms["curriculum"].speedup == pytest.approx(
        (first.speedup * second.speedup) ** 0.5
    )
    assert second.mean_steps == pytest.approx(np.mean(steps_of(wide, None, range(1000, 1003))))


def test_a_policy_that_raises_is_reported_with_its_seed_and_the_rest_go_on(small):
    def unlucky(agenda):
        agenda.train(steps=1)
        if agenda.rng.random() < 0.5:
            raise KeyError("unlucky")
        agenda.train()

    expected = []
    for seed in range(8):
        try:
            sim.run(small, unlucky, seed)
        except KeyError:
            expected.append(seed)
    found = sim.compare(small, unlucky, seeds=8, first_seed=0, jobs=1)
    assert 0 < len(expected) < 8
    assert [failure.seed for failure in found.failures] == expected
    assert 'raise KeyError("unlucky")' in found.failures[0].error
    assert found.arms["unlucky"].reached == 8 - len(expected)
    json.dumps(found.to_json(), allow_nan=False)


@pytest.mark.slow
def test_a_run_that_is_stuck_in_the_users_code_is_ended_and_the_others_go_on(small):
    def stuck(agenda):
        sum(itertools.repeat(1))  # it never lets another thread run

    found = sim.compare(small, seeds=1, baseline=stuck, time_limit_seconds=0.5, jobs=1)
    assert found.failures == [("scenario", "stuck", 1000, "overran the time limit of 0.5 s")]
    assert found.arms["curriculum"].reached == 1


def test_no_run_sees_state_that_another_left_in_the_policy(small):
    calls = []

    def counting(agenda):
        calls.append(0)
        agenda.train(steps=len(calls))

    found = sim.compare(small, counting, 3, overrides={"agenda.threshold": None}, jobs=1)
    assert found.arms["counting"].mean_steps == pytest.approx(1)


def test_a_learner_of_the_users_serves_every_arm(small):
    def hasty(domain, settings, seed):
        return TDLearner(domain, settings.model_copy(update={"alpha": 1.0}), seed)

    found = sim.compare(small, seeds=2, learner=hasty, jobs=1)
    for policy, runs in found.outcomes["scenario"].items():
        expected = steps_of(small, policy, [1000, 1001], **{"learner.alpha": 1})
        assert [run.steps for run in runs] == expected


def test_a_policy_plays_with_its_own_table_of_the_scenario(small):
    hasty = small | {"policies": {"curriculum": {"learner": {"alpha": 1}}}}
    runs = sim.compare(hasty, seeds=2, jobs=1).outcomes["scenario"]["curriculum"]
    expected = steps_of(small, "curriculum", [1000, 1001], **{"learner.alpha": 1})
    assert [run.steps for run in runs] == expected


def locked_policy():
    lock = threading.Lock()
    return lambda agenda: lock.locked()


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"seeds": 0}, "seeds should be a whole number from 1"),
        ({"seeds": 10**9}, "the limit is 2,000,000"),
        ({"policies": ["curiculum"]}, "did you mean 'curriculum'"),
        ({"policies": [3]}, "expected a policy"),
        ({"policies": [locked_policy()]}, "cannot be copied"),
        ({"sweep": {"learner.alpa": [1]}}, "did you mean 'alpha'"),
        ({"sweep": {"learner.alpha": 0.5}}, "should be a list"),
        ({"sweep": {"agenda.policy": ["walk"]}}, "cannot vary by arm"),
        ({"sweep": {"agenda.threshold": [1, None]}}, "needs a threshold, or none"),
        ({"tune": {"learner.alpha": [0.5, 7]}}, "found 7"),
        ({"tune": {"learner.alpha": [1]}, "first_seed": 5}, "overlap"),
        ({"tune": {"learner.alpha": [1]}, "sweep": {"learner.alpha": [1]}}, "both set and tuned"),
        ({"policies": [sim.Arm("walk", tune={"learner.alpha": [1]})]}, "every arm tunes"),
        ({"time_limit_seconds": 0}, "above 0"),
        ({"overrides": {"agenda.epsilon": 0.5}}, "agenda.epsilon would change nothing"),
        ({"sweep": {"Agenda.Epsilon": [0.5]}}, "the policy scratch does not read it"),
        ({"tune": {"sources.share": [0.5]}}, "sources.share would change nothing"),
    ],
)
def test_a_mistake_is_named_before_any_run(small, tmp_path, keywords, message):
    with pytest.raises(sim.AgendaSimError, match=message):
        sim.compare(small, **{"jobs": 1, "out": tmp_path / "out", **keywords})
    assert not (tmp_path / "out").exists()


def test_a_threshold_that_needs_no_training_is_pointed_out(small):
    easy = sim.compare(small, seeds=2, overrides={"agenda.threshold": -1e6}, jobs=1)
    assert "met without training" in str(easy)
    assert "met without training" not in str(sim.compare(small, seeds=2, jobs=1))
