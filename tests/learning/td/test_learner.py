import threading

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from learners import DOMAIN, learner_with, table_of, train

import agenda_sim as sim
from agenda_sim.learning import advice, interrupts
from agenda_sim.learning.tally import Stop, Tally

STEP = DOMAIN.map_task("step", "ST")
TWIN = DOMAIN.map_task("twin", "ST")
ROW = DOMAIN.map_task("row", "S..T")
FIELD = DOMAIN.task("field", {"width": 25, "height": 25})
RIGHT = 3


def same_arrays(a, b):
    return a.keys() == b.keys() and all(np.array_equal(a[name], b[name]) for name in a)


METHODS = [
    {},
    {"algorithm": "sarsa", "lambda": 0.8, "epsilon_decay": 0.999},
    {"algorithm": "sarsa", "values": "rbf", "lambda": 0.5},
]


@given(st.sampled_from(METHODS), st.lists(st.integers(1, 3000), min_size=1, max_size=5))
@settings(max_examples=20)
def test_slices_evaluations_snapshots_and_checkpoints_change_nothing(method, slices):
    whole, sliced = learner_with(**method), learner_with(**method)
    train(whole, FIELD, sum(slices))
    for steps in slices:
        train(sliced, FIELD, steps)
        sliced.evaluate(FIELD, 1, seed=steps)
        sliced.snapshot(overlay=False)
        saved, sliced = sliced.save(), learner_with(seed=99, **method)
        sliced.load(saved, {"field": FIELD})
    assert same_arrays(whole.save(), sliced.save())


@given(st.integers(0, 999), st.sampled_from(["q-learning", "sarsa"]), st.integers(3, 7))
@settings(max_examples=15)
def test_a_table_reaches_the_solvers_optimum_in_gridworld(seed, algorithm, side):
    target = {"width": side, "height": 5, "pits": 2, "fires": 1, "layout_seed": seed}
    learner = {"algorithm": algorithm, "alpha": 0.5, "epsilon": 0.0, "initial_value": 200}
    table = {"domain": "gridworld", "target": target, "learner": learner}
    assert sim.run(table, "scratch", seed, overrides={"agenda.threshold": "optimal"}).reached


@given(st.integers(0, 999), st.integers(5, 9))
@settings(max_examples=10)
def test_a_table_reaches_the_solvers_optimum_in_block_dude(seed, width):
    target = {"width": width, "layout_seed": seed}
    table = {"domain": "blockdude", "target": target, "learner": {"initial_value": 50}}
    assert sim.run(table, "scratch", seed, overrides={"agenda.threshold": "optimal"}).reached


@pytest.mark.parametrize(
    ("transfer", "sources", "expected"),
    [("sum", [STEP, TWIN], 400), ("mean", [STEP, TWIN], 200), ("sum", None, 200), ("sum", [], 0)],
)
def test_sources_are_summed_or_averaged_and_otherwise_knowledge_carries(
    transfer, sources, expected
):
    learner = learner_with(alpha=1, transfer=transfer)
    train(learner, STEP, 50)
    train(learner, TWIN, 50, sources=[])
    learner.enter(ROW, sources)
    assert table_of(learner, ROW)[0, 1][RIGHT] == expected


def test_advice_is_what_was_known_on_leaving_the_source():
    learner = learner_with(alpha=0.5, epsilon=0)
    train(learner, STEP, 1000, episodes=1)
    train(learner, TWIN, 1000)
    learner.enter(ROW, [STEP])
    assert table_of(learner, ROW)[0, 1][RIGHT] == 100


@pytest.mark.parametrize(("transfer", "expected"), [("optimistic", 194.03), ("sum", 500)])
def test_optimistic_transfer_starts_new_states_at_the_last_start(transfer, expected):
    learner = learner_with(alpha=1, epsilon=0, initial_value=500, transfer=transfer)
    train(learner, ROW, 100_000, episodes=200)
    learner.enter(FIELD, None)
    assert table_of(learner, FIELD)[5, 5] == pytest.approx([expected] * 4)  # −1 − γ + 200γ²
    learner.enter(FIELD, [])
    assert table_of(learner, FIELD)[5, 5].tolist() == [500] * 4


def test_an_episode_cut_at_its_cap_still_bootstraps():
    learner, stuck = learner_with(alpha=1, gamma=0.5, epsilon=0), DOMAIN.map_task("stuck", "SPT")
    assert train(learner, stuck, 10_000, episodes=3).returns[-1] == -200
    # Bumping into the edge for ever is worth −1 / (1 − γ), not the −1 of a last step.
    assert table_of(learner, stuck)[0, 2] == pytest.approx([-2, -2, -2, -2500])


def test_epsilon_is_the_chance_of_a_random_action():
    learner = learner_with(alpha=1, epsilon=0.4)
    tally = train(learner, STEP, 50_000)
    assert tally.earnings[0] / tally.steps == pytest.approx(0.6 + 0.4 / 4, abs=0.01)


def test_epsilon_decays_on_each_task_apart():
    learner = learner_with(alpha=1, epsilon=1, epsilon_decay=0.99)
    train(learner, STEP, 3000)
    assert train(learner, TWIN, 20).earnings[0] < 15
    assert train(learner, STEP, 20).earnings[0] == 20


def test_untried_actions_are_taken_evenly():
    wins = [train(learner_with(seed, epsilon=0), STEP, 1).earnings[0] for seed in range(400)]
    assert 70 < sum(wins) < 130


def test_an_evaluation_is_greedy_and_counts_its_steps():
    train(learner := learner_with(alpha=1, epsilon=1), ROW, 2000)
    assert learner.evaluate(ROW, 5, seed=0) == (198, 1, 15)


def test_weights_that_diverge_stop_the_run_and_name_the_setting():
    learner = {"values": "linear", "alpha": 1, "lambda": 0.7}
    with pytest.raises(sim.AgendaSimError, match=r"learner\.alpha: the values diverged; lower"):
        sim.run({"domain": "gridworld", "learner": learner}, "scratch")


def test_too_wide_a_bandwidth_is_refused_not_cut_short():
    with pytest.raises(sim.AgendaSimError, match=r"learner\.bandwidth"):
        train(learner_with(values="rbf", bandwidth=3, **{"lambda": 0.5}), ROW, 10)


def test_a_mean_is_over_only_the_sources_that_know_the_state():
    learner = learner_with(alpha=1, epsilon=1, transfer="mean")
    train(learner, STEP, 50)
    train(learner, ROW, 2000, sources=[])
    learner.enter(FIELD, [STEP, ROW])
    assert table_of(learner, FIELD)[0, 2][RIGHT] == pytest.approx(-1 + 0.99 * 200)


def test_a_source_that_was_not_won_lowers_no_initial_value():
    learner = learner_with(alpha=1, initial_value=500, transfer="optimistic")
    train(learner, DOMAIN.map_task("stuck", "SPT"), 10_000, episodes=50)
    learner.enter(FIELD, None)
    assert table_of(learner, FIELD)[5, 5].tolist() == [500] * 4


def test_a_repeated_action_is_discounted_once_for_each_frame():
    table = {
        "domain": "arena",
        "game": {"agent": "runner"},
        "target": {"map": "S" + "." * 40 + "A"},
    }
    learner = {"values": "table", "alpha": 1, "gamma": 0.5, "lambda": 0, "initial_value": 8}
    game = sim.load_scenario(table).domain.game(sim.load_scenario(table).target)
    lowest = {}
    for seed in range(20):
        result = sim.run(table | {"learner": learner}, lambda agenda: agenda.train(steps=1), seed)
        lowest[result.total_steps] = result.learner.action_values(game, game.first_state()).min()
    assert lowest == {1: 8 * 0.5, 3: 8 * 0.5**3}


def test_a_long_evaluation_can_be_stopped_and_is_the_same_in_pieces():
    train(learner := learner_with(alpha=1, epsilon=1), ROW, 2000)
    assert learner.evaluate(ROW, 100_000, seed=0) == (198, 1, 300_000)
    (request := threading.Event()).set()
    with interrupts.stopping_on(request), pytest.raises(interrupts.Stopped):
        learner.evaluate(ROW, 10**12, seed=0)


def test_it_chooses_the_greedy_action():
    train(learner := learner_with(alpha=1, epsilon=1), ROW, 2000)
    game = DOMAIN.game(ROW)
    assert learner.choose(game, game.first_state()) == RIGHT


@pytest.mark.parametrize(("keeping", "kept"), [("auto", 2), ("always", 3), ("never", 0)])
def test_copies_for_advice_stay_within_their_limit(keeping, kept, monkeypatch):
    monkeypatch.setattr(advice, "AUTO_BYTES", 100)  # a row takes 40 bytes
    learner, third = learner_with(advice=keeping), DOMAIN.map_task("third", "ST")
    for task in (STEP, TWIN, STEP, third, ROW):
        train(learner, task, 10)
    assert len(learner.save()["tasks"]) == 1 + kept
    if kept < 3:
        with pytest.raises(sim.AgendaSimError, match=r"learner\.advice: no copy .* 'third'"):
            learner.enter(ROW, [third])


def test_a_mix_draws_each_episode_by_weight_and_counts_each_task_apart():
    train(learner := learner_with(alpha=1, epsilon=0), ROW, 2000, episodes=100)
    learner.enter_mix([STEP, ROW], np.array([0.75, 0.25]))
    learner.train(tally := Tally(Stop(episodes=2000)), 10**6)
    step, row = map(learner.task_figures().get, (STEP, ROW))
    assert step.episodes == pytest.approx(1500, abs=60)
    assert (step.steps, step.mean_return, step.success_rate) == (step.episodes, 200, 1)
    assert (row.steps, row.mean_return) == (3 * (2000 - step.episodes), 198)
    assert step.steps + row.steps == tally.steps
    assert learner.task_figures() == {}
    assert learner.save()["tasks"].tolist()[1:] == ["row"], "a mix copies nothing"


@given(st.sampled_from(METHODS), st.lists(st.integers(1, 500), min_size=1, max_size=4))
@settings(max_examples=15)
def test_a_mix_is_the_same_however_it_is_sliced_and_checkpointed(method, slices):
    def figures(slices, reload):
        learner, found = learner_with(**method), []
        for _ in range(2):
            learner.enter_mix([ROW, FIELD], np.array([0.9, 0.1]))
            tally = Tally(Stop())
            for steps in slices:
                learner.train(tally, steps)
                if reload:
                    saved, learner = learner.save(), learner_with(seed=99, **method)
                    learner.load(saved, {"field": FIELD, "row": ROW})
            found.append(learner.task_figures())
        return found

    whole = figures([sum(slices)], reload=False)
    assert figures(slices, reload=True) == whole
    assert [sum(each.steps for each in bout.values()) for bout in whole] == [sum(slices)] * 2


def test_a_win_that_is_only_a_truncation_still_bootstraps(tmp_path):
    (tmp_path / "hold.py").write_text(HOLD)
    table = {"domain": "gymnasium", "game": {"env": f"{tmp_path}/hold.py:Hold"}}
    learner = {"learner.gamma": 0.5, "learner.alpha": 1}
    result = sim.run(table, lambda agenda: agenda.train(steps=200), overrides=learner)
    assert result.learner.knowledge().rows.tolist() == [[pytest.approx(2)]]  # 1 / (1 − γ)


HOLD = """
import gymnasium

class Hold(gymnasium.Env):
    observation_space = action_space = gymnasium.spaces.Discrete(1)

    def reset(self, *, seed=None, options=None):
        return 0, {}

    def step(self, action):
        return 0, 1.0, False, True, {"is_success": True}
"""
