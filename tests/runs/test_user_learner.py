import numpy as np
import pytest

import agenda_sim as sim

SCENARIO = {"domain": "gridworld", "agenda": {"threshold": 250, "budget_steps": 1000}}


class Counter:
    """Its greedy return is the number of steps that it has taken."""

    def __init__(self, domain=None, settings=None, seed=None):
        self.steps = 0

    def enter(self, task, sources):
        pass

    def train(self, tally, steps):
        self.steps += steps
        tally.add_steps(steps)

    def evaluate(self, task, episodes, seed):
        return np.float64(self.steps), 0, 1


def test_a_learner_object_is_itself_trained():
    learner = Counter()
    result = sim.run(SCENARIO, "scratch", learner=learner)
    assert (result.reached, result.total_steps, learner.steps) == (True, 300, 300)


@pytest.mark.parametrize("learner", [Counter, Counter()], ids=["class", "object"])
def test_each_run_of_a_comparison_has_a_fresh_learner(learner):
    comparison = sim.compare(SCENARIO, ["scratch"], seeds=3, jobs=1, learner=learner)
    assert comparison.to_json()["arms"]["scratch"]["mean_steps"] == 300


class Forgetful(Counter):
    def train(self, tally, steps):
        pass


@pytest.mark.parametrize(
    ("learner", "complaint"),
    [
        (object(), "lacks enter, train, evaluate"),
        (lambda: Counter(), r"\(domain, settings, seed\)"),
        (Forgetful, "took no steps"),
    ],
)
def test_a_learner_that_does_not_fit_is_explained(learner, complaint):
    with pytest.raises(sim.AgendaSimError, match=complaint):
        sim.run(SCENARIO, "scratch", learner=learner)


def test_a_mistake_in_a_learners_file_shows_its_line(tmp_path):
    file = tmp_path / "broken.py"
    file.write_text(
        "class Own:\n  def __init__(*_): pass\n  train = evaluate = enter = lambda *_: [][0]"
    )
    with pytest.raises(sim.AgendaSimError, match=r"IndexError.*\n.*broken.py, line 3"):
        sim.run(SCENARIO, "scratch", overrides={"learner.algorithm": f"{file}:Own"})
