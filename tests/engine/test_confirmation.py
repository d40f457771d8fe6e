import numpy as np
import pytest

import agenda_sim as sim
from agenda_sim.engine.confirmation import confirm
from agenda_sim.engine.settings import Threshold

LAKE = {"domain": "gymnasium", "game": {"env": "FrozenLake-v1"}}
CHECKS = 60


def coin(wins, prize=1.0, base=0.0):
    """A learner that never changes, and wins with exactly this chance."""

    class Coin:
        episodes = 0

        def __init__(self, *_):
            pass

        def enter(self, task, sources):
            pass

        def train(self, tally, steps):
            tally.add_steps(steps)

        def evaluate(self, task, episodes, seed):
            self.episodes += episodes
            share = np.random.default_rng(seed).binomial(episodes, wins) / episodes
            return sim.Evaluation(base + prize * share, share, episodes)

    return Coin


def runs(learner, count, **agenda):
    scenario = sim.load_scenario(LAKE, {"agenda": {"budget_steps": 1_000 * CHECKS, **agenda}})
    return [sim.run(scenario, "scratch", seed, learner=learner) for seed in range(count)]


GOALS = [
    (0.7, 1.0, 0.0, {"success_rate": 0.7}),
    (0.7, 1.0, 0.0, {"threshold": 0.7}),
    (0.95, 200.0, -500.0, {"threshold": -310.0}),
]


@pytest.mark.parametrize(("level", "prize", "base", "goal"), GOALS)
def test_an_agent_just_below_the_threshold_almost_never_passes(level, prize, base, goal):
    assert sum(run.reached for run in runs(coin(level - 0.04, prize, base), 20, **goal)) <= 1


@pytest.mark.parametrize(("level", "prize", "base", "goal"), GOALS)
def test_an_agent_just_above_the_threshold_passes_within_a_few_checks(level, prize, base, goal):
    steps = [run.total_steps for run in runs(coin(level + 0.04, prize, base), 20, **goal)]
    assert max(steps) <= 6_000
    assert np.median(steps) <= 1_000


def test_a_perfect_score_needs_a_long_streak():
    assert sum(run.reached for run in runs(coin(0.96), 10, success_rate=1.0)) == 0
    assert all(run.total_steps == 0 for run in runs(coin(1.0), 2, success_rate=1.0))


def test_a_clear_answer_takes_few_episodes():
    def played(wins):
        learner = coin(wins)()
        confirm(lambda n, batch: learner.evaluate(None, n, batch), Threshold(None, 0.5), 1, 1)
        return learner.episodes

    assert (played(0.0), played(1.0)) == (16, 16)


def test_a_game_without_chance_is_played_once():
    table = {"domain": "gridworld", "derive": False, "agenda": {"success_rate": 1.0}}
    result = sim.run(table | {"evaluation": {"during": "target"}}, "scratch", learner=coin(1.0))
    assert (result.reached, result.learner.episodes) == (True, 1)
