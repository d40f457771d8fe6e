"""Each teacher's rule against a hand calculation, and against uniform choice on a ladder."""

import functools
import math
import runpy
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from small_runs import GRIDS, only, watch

import agenda_sim as sim
from agenda_sim.engine import events
from agenda_sim.policies import alp_gmm, learnability, learning_progress, plr, tscl
from agenda_sim.policies._buffer import LevelBuffer
from agenda_sim.policies._teacher import Lesson
from agenda_sim.tasks.task import FIRST_DRAWN_SEED

TEACHERS = ["tscl", "learning-progress", "learnability", "plr", "accel", "adr", "alp-gmm"]
EXAMPLE = Path(__file__).parents[2] / "examples" / "alp_gmm.py"
A, B, C, D = TASKS = [sim.Task(name, {}) for name in "abcd"]
RUNGS = 60


def taught(teacher, history):
    for task, value in history:
        teacher.learn(Lesson(task, 1, mean_return=value, success=value, td_error=value))
    return teacher


def listed(tasks):
    """A stand-in for the offer of a listed pool, whose random task is always its last."""
    return SimpleNamespace(tasks=tasks, is_endless=False, random_task=lambda: tasks[-1])


def share_of_a(history):
    teacher = tscl.ChangeSampling([A, B], np.random.default_rng(0), tscl.Options(random_share=0.1))
    return taught(teacher, history).choose(9_999).tasks.count(A) / 9_999


def test_tscl_takes_the_largest_sampled_change_even_if_it_is_a_fall():
    # A's changes are 0.2 and 0.2. B's are 0.1, 0.8 and 0.9, so it wins two draws of three.
    history = [(A, 0.2), (A, 0.4), (B, 0.1), (B, 0.9), (B, 0.0)]
    assert share_of_a(history) == pytest.approx(0.9 / 3 + 0.05, abs=0.015)
    assert share_of_a([(B, 1.0)]) == 1  # an untried task goes first


def test_tscl_forgets_all_but_the_last_ten_changes():
    assert share_of_a([(B, 0.1), *[(A, 1.0)] * 10]) == pytest.approx(0.9 / 10 + 0.05, abs=0.015)
    assert share_of_a([(B, 0.1), *[(A, 1.0)] * 11]) == pytest.approx(0.05, abs=0.015)


def test_learning_progress_is_the_sigmoid_of_its_z_score_where_there_is_any():
    # Two tasks show progress, so their z-scores are 1 and -1. The third gets only its random share.
    teacher = learning_progress.Progress([A, B, C], None, learning_progress.Options())
    chances = taught(teacher, [(A, 0.0), (B, 0.0), (C, 0.0), (A, 1.0), (B, 0.2)]).chances()
    high, low = (1 / (1 + math.exp(1.2816 - z)) for z in (1, -1))
    expected = [0.5 * weight / (high + low) + 0.5 / 3 for weight in (high, low, 0)]
    assert chances == pytest.approx(expected, abs=1e-4)


def test_learnability_gives_half_to_random_tasks_and_half_by_p_times_one_minus_p():
    teacher = learnability.Learnability(
        listed(TASKS), np.random.default_rng(0), learnability.Options()
    )
    drawn = Counter(taught(teacher, [(A, 0.5), (B, 0.9), (C, 1.0), (D, 0.0)]).choose(9_999).tasks)
    shares = [drawn[task] / 9_999 for task in TASKS]
    assert shares == pytest.approx([25 / 68, 9 / 68, 0, 1 / 2], abs=0.015)


def test_plr_mixes_rank_and_staleness():
    # Ranks are 3, 1 and 2, and the levels were left 2, 1 and 0 episodes ago.
    options = plr.Options(temperature=0.5, staleness=0.1)
    teacher = plr.LevelReplay(listed([A, B, C]), np.random.default_rng(0), options)
    total = 1 + 1 / 4 + 1 / 9
    expected = [0.9 / 9 / total + 0.2 / 3, 0.9 / total + 0.1 / 3, 0.9 / 4 / total]
    assert taught(teacher, [(A, 0.5), (B, 7.0), (C, 2.0)]).chances() == pytest.approx(expected)


def test_a_full_buffer_drops_the_lowest_score():
    buffer = LevelBuffer(2)
    dropped = [buffer.score(*scored) for scored in [(A, 2), (B, 5), (C, 1), (D, 3), (B, 0)]]
    assert dropped == [None, None, C, A, None]
    assert dict(zip(buffer.levels, buffer.scores, strict=True)) == {D: 3, B: 0}


def test_absolute_learning_progress_is_the_gap_to_the_latest_nearest_result():
    results = alp_gmm.RecentResults(1)
    for point, earned in [(0.1, 1.0), (0.9, 5.0), (0.2, 0.5), (0.9, 2.0), (0.9, 2.25)]:
        results.add(np.array([point]), earned)
    assert results.last(4).tolist() == [[0.9, 4.0], [0.2, 0.5], [0.9, 3.0], [0.9, 0.25]]


class Climber:
    """A learner with one number, its skill. It gains only where it both wins and loses."""

    def __init__(self, domain, settings, seed):
        self.skill, self.rng = 1.0, np.random.default_rng(seed)

    def chance(self, task):
        return min(1.0, max(0.0, (self.skill + 3 - task.descriptor["width"]) / 3))

    def enter(self, task, sources):
        self.task = task

    def train(self, tally, steps):
        p = self.chance(self.task)
        won = self.rng.random() < p
        self.skill += 0.25 * p * (1 - p)
        tally.add_steps(100, td_error=abs(won - p))
        tally.add_episode(float(won), 100, won)

    def evaluate(self, task, episodes, seed):
        return sim.Evaluation(self.chance(task), self.chance(task), episodes)


@functools.cache
def steps_up_the_ladder(policy, is_open):
    ladder = {
        "domain": "gridworld",
        "target": {"width": RUNGS // 2, "height": 1, "pits": 0, "fires": 0},
        "pool": {"width": {"min": 2, "max": RUNGS} if is_open else list(range(2, RUNGS + 1))},
        "agenda": {"success_rate": 0.9, "budget_steps": 3_000_000},
        "evaluation": {"every_steps": 10_000},
    }
    result = sim.run(ladder, policy, 1000, learner=Climber)
    assert result.reached
    return result.total_steps


@pytest.mark.parametrize(
    ("teacher", "is_open"),
    [*((teacher, False) for teacher in TEACHERS), ("adr", True), ("plr", True), ("accel", True)],
)
def test_a_teacher_climbs_a_ladder_much_faster_than_uniform_choice(teacher, is_open):
    assert 1.5 * steps_up_the_ladder(teacher, is_open) < steps_up_the_ladder("uniform", False)


def test_alp_gmm_in_a_users_file_is_short_and_beats_uniform_choice():
    assert len(EXAMPLE.read_text("utf-8").splitlines()) < 40
    own = runpy.run_path(EXAMPLE)["alp_gmm"]
    assert 1.5 * steps_up_the_ladder(own, True) < steps_up_the_ladder("uniform", False)


def played(scenario, policy, learner=None, **overrides):
    """The episodes of each task, and the tasks that the run added."""
    seen = []
    sim.run(scenario, policy, overrides=overrides, learner=learner, listener=seen.append)
    episodes = Counter()
    for bout in only(events.Bout, seen):
        episodes.update({name: figures.episodes for name, figures in bout.by_task.items()})
    return +episodes, only(events.Added, seen)


ROW = {
    "domain": "gridworld",
    "target": {"width": 50, "height": 1, "pits": 0, "fires": 0},
    "pool": {"width": [2, 3, 4, 5, 6]},
    "agenda": {"budget_steps": 60_000},
    "evaluation": {"every_steps": 10_000},
}


@pytest.mark.parametrize("teacher", sorted({*TEACHERS} - {"adr"}))
def test_a_task_that_was_never_won_is_tried_again(teacher):
    episodes, _ = played(ROW, teacher, Climber)
    assert episodes["target"] >= 5


def test_adr_widens_one_notch_at_a_time_and_stops_where_it_cannot_win():
    class Stuck(Climber):
        def chance(self, task):
            return float(task.descriptor["width"] <= 4)

    episodes, _ = played(
        ROW | {"agenda": {"budget_steps": 30_000, "success_rate": 1}}, "adr", Stuck
    )
    assert list(episodes) == ["w2", "w3", "w4", "w5"]  # with no forced turn on the target


def test_a_game_that_is_never_won_is_taught_by_its_returns():
    class Scorer(Climber):
        def train(self, tally, steps):
            width = self.task.descriptor["width"]
            tally.add_steps(100)
            tally.add_episode(
                self.rng.choice([0, 9]) if width == 4 else 9 * (width < 4), 100, False
            )

    episodes, _ = played(ROW, "learnability", Scorer)
    assert episodes["w4"] > 3 * episodes["w6"]


@pytest.mark.parametrize("teacher", ["uniform", *TEACHERS])
@pytest.mark.parametrize(
    ("overrides", "least"),
    [({}, 4), ({"pool": None}, 4), ({"pool": None, "derive": False}, 1)],
    ids=["listed", "derived", "none"],
)
def test_a_teacher_keeps_to_the_tasks_that_a_scenario_lists(teacher, overrides, least):
    episodes, added = played(GRIDS, teacher, **overrides)
    assert not added
    assert len(episodes) >= least


FRESH = {
    "domain": "gridworld",
    "target": {"width": 6, "height": 6, "pits": 2, "fires": 0, "layout_seed": "fresh"},
    "pool": {"width": {"min": 1, "max": 30}, "height": {"min": 1, "max": 30}},
    "agenda": {"budget_steps": 30_000},
    "evaluation": {"every_steps": 10_000},
}


@pytest.mark.parametrize("teacher", ["plr", "accel", "learnability"])
def test_with_fresh_layouts_single_levels_are_made_and_played_again(teacher):
    episodes, added = played(FRESH, teacher, Climber)
    levels = {event.task: event for event in added if not event.fresh}
    assert episodes.keys() <= levels.keys()
    assert max(episodes.values()) > 3
    assert all(level.map or level.layout_seed >= FIRST_DRAWN_SEED for level in levels.values())
    assert any(level.map for level in levels.values()) == (teacher == "accel")


def test_uniform_draws_from_the_whole_space_and_not_only_from_its_sample():
    episodes, added = played(FRESH, "uniform", Climber)
    assert len(episodes) > 150
    assert all(event.fresh for event in added)


def test_a_teachers_options_are_checked_and_those_of_others_left_alone():
    with pytest.raises(sim.AgendaSimError, match=r"agenda\.options\.staleness: should be less"):
        sim.run(GRIDS, "plr", overrides={"agenda.options": {"Staleness": 2, "window": "any"}})


@pytest.mark.parametrize(("growth", "last_steps"), [(0.02, 990), (0, 200)])
def test_bouts_start_short_and_grow_with_the_run(growth, last_steps):
    scenario = sim.load_scenario(
        ROW, {"agenda.budget_steps": 50_000, "agenda.options.bout_growth": growth}
    )
    lengths = [event.rules["steps"] for event in only(events.Began, watch(scenario, "tscl")[1])]
    assert (lengths[0], lengths[-1]) == (200, pytest.approx(last_steps, abs=10))


@pytest.mark.parametrize("teacher", ["accel", "adr", "alp-gmm"])
@pytest.mark.slow
def test_a_teacher_that_makes_tasks_resumes_to_the_same_run(teacher, tmp_path):
    scenario = sim.load_scenario(FRESH, {"agenda.options.fit_episodes": 25})
    sim.run(scenario, teacher, overrides={"agenda.budget_steps": 15_000}, out=tmp_path)
    resumed, whole = sim.resume(tmp_path, budget_steps=30_000), sim.run(scenario, teacher)
    assert [task.name for task in resumed.graph.tasks] == [task.name for task in whole.graph.tasks]
    assert resumed.checks[-1] == whole.checks[-1]
