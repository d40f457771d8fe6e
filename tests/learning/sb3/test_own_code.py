"""Users' own environments, factories and training scripts."""

import re
import runpy
from pathlib import Path

import gymnasium
import numpy as np
import pytest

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
