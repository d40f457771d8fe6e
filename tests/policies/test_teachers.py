import math
from collections import Counter

import pytest

import agenda_sim as sim
from agenda_sim.engine.events import Bout, Explained
from agenda_sim.learning.learner import Evaluation
from agenda_sim.policies._teacher import Lesson
from agenda_sim.policies.learnability import Learnability
from agenda_sim.policies.learning_progress import Progress
from agenda_sim.policies.plr import LevelReplay
from agenda_sim.policies.tscl import Window
from agenda_sim.runs.runner import Run


def chances_after(teacher, history):
    for time, (task, value) in enumerate(history, 1):
        teacher.learn(Lesson(task, time, score=value, td_error=value))
    return teacher.chances().tolist()


def test_tscl_favours_the_steepest_slope_even_if_it_falls():
    # Slopes: (0.2 - 0) / (3 - 1) = 0.1, and (0.3 - 0.9) / (4 - 2) = -0.3.
    history = [(0, 0.0), (1, 0.9), (0, 0.2), (1, 0.3)]
    assert chances_after(Window(2), history) == pytest.approx([0.05, 0.95])


def test_tscl_takes_a_slope_of_one_until_a_task_has_two_points():
    history = [(0, 0.0), (0, 0.9), (1, 0.5)]
    assert chances_after(Window(4), history) == pytest.approx([0.025, 0.325, 0.325, 0.325])


def test_tscl_forgets_all_but_the_last_ten_points():
    gentle = [(1, 0.5), (1, 0.51)]
    # With the jump among ten points the slope is 4.5 / 82.5; after one more it is 0.
    assert chances_after(Window(2), [*gentle, (0, 0.0), *[(0, 1.0)] * 9])[0] == pytest.approx(0.95)
    assert chances_after(Window(2), [*gentle, (0, 0.0), *[(0, 1.0)] * 10])[0] == pytest.approx(0.05)


def test_learning_progress_is_the_sigmoid_of_its_z_score():
    # Task 0: fast 0.1, slow 0.01, so |0.5 - 1/12| = 0.416667.
    # Task 1: fast 0.9, slow 0.99, so |81/82 - 891/892| = 0.011074. Task 2: 0.
    # The mean is 0.142580 and the deviation 0.193861.
    history = [(0, 0.0), (1, 1.0), (2, 0.5), (0, 1.0), (1, 0.0)]
    weights = [1 / (1 + math.exp(-z)) for z in (1.41383, -0.67835, -0.73548)]
    expected = [weight / sum(weights) for weight in weights]
    assert chances_after(Progress(3), history) == pytest.approx(expected, abs=1e-5)


def test_learnability_samples_in_proportion_to_s_times_one_minus_s():
    history = [(0, 0.1), (1, 0.9), (2, 1.0), (0, 0.5)]
    assert chances_after(Learnability(3), history) == pytest.approx([25 / 34, 9 / 34, 0])


def test_plr_mixes_rank_and_staleness():
    # Ranks are 3, 1 and 2, and the tasks were left 2, 1 and 0 bouts ago.
    total = 1 + 1 / 1024 + 1 / 59049
    expected = [0.9 / 59049 / total + 0.2 / 3, 0.9 / total + 0.1 / 3, 0.9 / 1024 / total]
    assert chances_after(LevelReplay(3), [(0, 0.5), (1, 7.0), (2, 2.0)]) == pytest.approx(expected)


@pytest.mark.parametrize("teacher", [Learnability, LevelReplay])
def test_untried_tasks_come_first(teacher):
    assert chances_after(teacher(3), [(1, 0.5)]) == [0.5, 0, 0.5]


def events_of(policy, outcomes, **agenda):
    """A run in which each step is an episode, and those of a task repeat its `outcomes`."""

    class Scripted:
        def __init__(self, *_):
            self.played = Counter()

        def enter(self, task, sources):
            self.task = task.name

        def train(self, tally, steps):
            self.played[self.task] += 1
            earned, won = outcomes[self.task][self.played[self.task] % len(outcomes[self.task])]
            tally.add_steps(1)
            tally.add_episode(earned, 1, won)

        def evaluate(self, task, episodes, seed):
            return Evaluation(0.0, 0.0, 1)

    table = {"pool": {"width": [8, 9]}, "agenda": {"budget_steps": 1200, "bout_steps": 2, **agenda}}
    events = []
    scenario = sim.load_scenario({"domain": "gridworld", **table})
    Run(scenario, policy, learner=Scripted, listeners=[events.append]).play()
    return events


ONE_LEARNABLE = {"w8": [(1, True), (0, False)], "w9": [(1, True)], "target": [(0, False)]}


def bouts(events):
    return Counter(event.task for event in events if isinstance(event, Bout))


def test_uniform_gives_each_task_a_third():
    assert all(160 < count < 240 for count in bouts(events_of("uniform", ONE_LEARNABLE)).values())


def test_a_teacher_follows_its_chances():
    assert bouts(events_of("learnability", ONE_LEARNABLE)) == {"w8": 598, "w9": 1, "target": 1}


def test_with_a_threshold_the_target_never_waits_more_than_ten_bouts():
    assert bouts(events_of("learnability", ONE_LEARNABLE, threshold=1))["target"] in (54, 55)


def test_where_nothing_is_won_the_score_is_the_scaled_return():
    outcomes = {"w8": [(-4, False)], "w9": [(-10, False)], "target": [(10, False)]}
    reasons = [e for e in events_of("learnability", outcomes) if isinstance(e, Explained)]
    assert reasons[-1].values == {"w8": 1, "w9": 0, "target": 0}
