import pickle

import gymnasium
import numpy as np
import pytest
from user_envs import Script, scenario

import agenda_sim as sim

TWO_TASKS = {
    "target.size": 1,
    "pool.size": [2],
    "agenda.bout_steps": 10,
    "agenda.policy": "uniform",
}


class Level(Script):
    """It shows its size, and pays 3."""

    observation_space = gymnasium.spaces.Box(0, 9, (1,))

    def __init__(self, size):
        super().__init__([3])
        self.seen = np.full(1, size, np.float32)

    def reset(self, **keywords):
        return self.seen, super().reset(**keywords)[1]

    def step(self, action):
        return self.seen, *super().step(action)[1:]


class Counter(gymnasium.Wrapper):
    """A wrapper of a user's own, with state in a plain number."""

    def __init__(self, env):
        super().__init__(env)
        self.size, self.steps = float(env.seen[0]), 0

    def step(self, action):
        self.steps += 1
        return super().step(action)


def normalised(every_steps=7):
    wrappers = [f"{__name__}:Counter", "NormalizeObservation", "NormalizeReward"]
    tables = TWO_TASKS | {"learner.values": "linear", "evaluation.every_steps": every_steps}
    return scenario(Level, 100, tables, wrappers=wrappers)


def assert_knows_of_training(env, result):
    """Each episode shows its task's size twice."""
    env.reset()
    mean = sum(task.descriptor["size"] * task.steps for task in result.tasks.values()) / 100
    statistics = env.get_wrapper_attr("obs_rms")
    assert (statistics.count, statistics.mean[0]) == pytest.approx((200, mean), rel=1e-3)
    assert 1 < mean < 2


def test_statistics_cover_all_of_training_and_none_of_evaluation(tmp_path):
    result = sim.run(normalised(), out=tmp_path / "run")
    env = result.agent().env
    assert_knows_of_training(env, result)
    assert (env.get_wrapper_attr("steps"), env.get_wrapper_attr("size")) == (100, 1)
    assert_knows_of_training(sim.load(tmp_path / "run", trust=True).agent().env, result)
    assert {check.mean_return for check in result.checks} == {3}


def test_neither_evaluations_nor_earlier_runs_change_a_run():
    loaded = normalised()
    first, again, seldom = sim.run(loaded), sim.run(loaded), sim.run(normalised(50))
    assert first.digest == again.digest
    assert np.array_equal(first.learner.knowledge().rows, seldom.learner.knowledge().rows)


def test_a_coach_keeps_statistics_across_tasks_and_when_it_is_saved():
    with sim.Coach(normalised(), act=lambda _: 0) as coach:
        env = coach.make_env()
        assert sim.play_greedily(env, coach.act, 100, 0).mean_return == 3
    assert env.get_wrapper_attr("steps") == 100
    restored = pickle.loads(pickle.dumps(coach)).result
    with restored.domain.evaluating():
        assert_knows_of_training(restored.domain.make_env(restored.scenario.target), restored)


def test_an_environment_can_be_pickled_in_mid_episode():
    env = sim.run(normalised()).agent().env
    env.reset()
    assert pickle.loads(pickle.dumps(env)).step(0) == env.step(0)
