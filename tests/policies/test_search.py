from collections import Counter

import numpy as np
import pytest

import agenda_sim as sim
from agenda_sim.runs.runner import Run

# Along a line of tasks: a good one at the start, a poor stretch, and the best beyond it.
PAY = {3: 0.6, 4: 0.7, 5: 0.0, 6: 0.1, 7: 1.0, 8: 0.4}
LINE = {
    "domain": "gridworld",
    "target": {"width": 8, "height": 1, "pits": 0, "fires": 0},
    "pool": {"width": [3, 4, 5, 6, 7]},
    "curriculum": {"edges": []},
    "agenda": {"policy": "search", "start": "w3", "budget_steps": 200, "bout_steps": 1},
}


class Bandit:
    """Learns nothing: each step is an episode with a known, noisy return."""

    def __init__(self, seed, scale, shift):
        self.noise, self.scale, self.shift = np.random.default_rng(seed), scale, shift

    def enter(self, task, sources):
        self.pay = PAY[task.descriptor["width"]]

    def train(self, tally, steps):
        tally.add_steps(1)
        tally.add_episode(self.scale * (self.noise.normal(self.pay, 0.1) + self.shift), 1, True)

    def evaluate(self, task, episodes, seed):
        return sim.Evaluation(0.0, 0.0, 1)


def bouts(scenario, seed, scale=1.0, shift=0.0):
    events = []
    Run(scenario, None, seed, lambda *_: Bandit(seed, scale, shift), [events.append]).play()
    return [event.task for event in events if isinstance(event, sim.Bout)]


@pytest.mark.parametrize(("scale", "shift"), [(1, 0), (1e-6, -5), (1e9, -5), (1e4, 100)])
@pytest.mark.slow
def test_late_training_is_on_the_best_task_at_any_scale(scale, shift):
    scenario = sim.load_scenario(LINE)
    late = [bouts(scenario, seed, scale, shift)[150:] for seed in range(1000, 1100)]
    assert sum(Counter(tasks)["w7"] > 25 for tasks in late) >= 95


def test_without_exploring_it_tries_each_task_nearest_first_then_stays_on_the_best():
    tasks = bouts(sim.load_scenario(LINE, {"agenda.epsilon": 0}), seed=0)
    assert tasks[:7] == ["w3", "w4", "w5", "w6", "w7", "target", "w7"]


def test_a_high_switch_cost_keeps_it_from_going_back():
    tasks = bouts(sim.load_scenario(LINE, {"agenda.epsilon": 0, "agenda.switch_cost": 50}), seed=0)
    assert set(tasks[5:]) == {"target"}


@pytest.mark.parametrize("reach", [1, 2])
def test_exploring_goes_as_far_as_its_reach(reach):
    tasks = bouts(sim.load_scenario(LINE, {"agenda.epsilon": 1, "agenda.reach": reach}), seed=0)
    widths = [8 if name == "target" else int(name[1:]) for name in tasks]
    assert set(np.abs(np.diff(widths))) == set(range(1, reach + 1))
