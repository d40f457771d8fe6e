"""Users' own environments, factories and training scripts."""

import re
import runpy
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from user_envs import scenario

import agenda_sim as sim

pytestmark = pytest.mark.deep

ROOT = Path(__file__).parents[3]


class Switches(gymnasium.Env):
    """Press the switch that is lit. It draws on NumPy's global generator, as many do."""

    action_space = gymnasium.spaces.Discrete(2)

    def __init__(self, prize=1, lamps=2):
        self.prize = prize
        self.observation_space = gymnasium.spaces.Dict(lit=gymnasium.spaces.Discrete(lamps))

    def reset(self, *, seed=None, options=None):
        self.lit = np.random.randint(2)  # noqa: NPY002
        return {"lit": self.lit}, {}

    def step(self, action):
        return {"lit": self.lit}, float(self.prize * (action == self.lit)), True, False, {}


def switches(algorithm, pool):
    return {
        "domain": "gymnasium",
        "game": {"env": f"{__file__}:Switches", "features": {"prize": 2, "lamps": 2}},
        "pool": pool,
        "learner": {"algorithm": algorithm, "options": {"learning_rate": 0.002}},
        "agenda": {"policy": "uniform", "budget_steps": 300, "bout_steps": 50},
    }


@pytest.mark.parametrize("algorithm", ["dqn", "a2c"])
def test_it_learns_a_users_environment_repeatably(algorithm):
    first, again = (sim.run(switches(algorithm, {"prize": [1]})) for _ in range(2))
    assert first.digest == again.digest
    assert [first.learner.act({"lit": lit}) for lit in (0, 1)] == [0, 1]
    assert first.learner.evaluate(first.scenario.target, 10, 0) == (2, 1, 10)
    assert first.learner.snapshot(overlay=True).picture.rows


class Line(gymnasium.Env):
    """Its spaces start below 0, and its observation is a tuple. The action -1 pays."""

    action_space = gymnasium.spaces.Discrete(3, start=-1)

    def __init__(self, nested):
        place, self.seen = gymnasium.spaces.Discrete(2, start=-5), (-5, -4) if nested else -5
        self.observation_space = gymnasium.spaces.Tuple([place] * 2) if nested else place

    def reset(self, *, seed=None, options=None):
        return self.seen, {}

    def step(self, action):
        assert action in self.action_space
        return self.seen, float(action == -1), True, False, {}


@pytest.mark.parametrize(("algorithm", "nested"), [("dqn", False), ("a2c", True)])
def test_spaces_may_start_anywhere_and_returns_are_not_normalised(algorithm, nested):
    learner = {"learner.algorithm": algorithm, "learner.greedy": True}
    game = {"keywords": {"nested": nested}, "wrappers": ["NormalizeReward"]}
    result = sim.run(scenario(f"{__file__}:Line", 300, learner, **game))
    assert result.checks[-1].mean_return == 1
    assert result.tasks["target"].total_return == result.tasks["target"].successes
    assert result.agent().act(result.agent().env.reset()[0]) == -1


def test_an_actor_critic_is_judged_by_sampling():
    tables = {"learner.algorithm": "a2c", "evaluation.episodes": 90}
    untrained = sim.run(scenario(f"{__file__}:Line", 1, tables, keywords={"nested": False}))
    assert untrained.checks[0].success_rate == pytest.approx(1 / 3, abs=0.15)


def test_it_plays_minigrid_with_no_wrapper():
    room = scenario("minigrid:MiniGrid-Empty-5x5-v0", 20, {"learner.algorithm": "a2c"}, cap_steps=5)
    assert sim.run(room).tasks["target"].episodes == 4


def test_tasks_whose_spaces_differ_are_refused():
    with pytest.raises(sim.AgendaSimError, match=r"Discrete\(3\)"):
        sim.run(switches("dqn", {"lamps": [3]}))


def test_a_factory_may_not_hide_a_wrapper_from_evaluations():
    from stable_baselines3 import PPO
    from stable_baselines3.common.vec_env import DummyVecEnv, VecNormalize

    def normalised(env):
        return PPO("MlpPolicy", VecNormalize(DummyVecEnv([lambda: env])))

    with pytest.raises(sim.AgendaSimError, match="the very environment"):
        sim.run("arena-apple", learner=sim.deep_learner(normalised))


def test_the_factory_in_the_docs_trains_with_continuous_actions():
    (code,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/deep.md").read_text("utf-8"), re.S)
    exec(code.replace("20_000", "230").replace("2_000", "115"), names := {})
    result = names["result"]
    assert result.total_steps == 230
    assert result.learner.model.replay_buffer.size() == 229  # the last step is not yet stored
    agent = result.agent()
    assert agent.env.action_space.contains(agent.act(agent.env.reset()[0]))


def test_an_unmodified_ppo_reaches_the_apple_under_the_walker(tmp_path, monkeypatch):
    monkeypatch.setenv("SB3_LOGDIR", str(tmp_path))
    result = runpy.run_path(str(ROOT / "examples/sb3_ppo.py"))["coach"].result
    assert result.reached
    assert sum(task.episodes > 0 for task in result.tasks.values()) > 2
