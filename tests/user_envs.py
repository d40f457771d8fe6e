"""Small Gymnasium environments such as users write, and scenarios for them."""

import gymnasium
from gymnasium import spaces

import agenda_sim as sim


class Script(gymnasium.Env):
    """It pays `rewards` in turn, with `infos`, and then ends as `ends` says."""

    observation_space, action_space = spaces.Discrete(1), spaces.Discrete(1)

    def __init__(self, rewards=(1,), ends="terminated", infos=(), size=0):
        self.rewards, self.ends, self.infos = rewards, ends, infos

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.time = 0
        return 0, {}

    def step(self, action):
        now, self.time = self.time % len(self.rewards), self.time + 1
        end = self.ends if self.time == len(self.rewards) else ""
        info = self.infos[now] if self.infos else {}
        return 0, self.rewards[now], end == "terminated", end == "truncated", info


def scenario(env, steps=100, tables=None, **game):
    """A scenario for `env`: an id, or a class or function of a test module."""
    name = env if isinstance(env, str) else f"{env.__module__}:{env.__name__}"
    base = {"domain": "gymnasium", "game": {"env": name, **game}, "target": {}}
    agenda = {"agenda.policy": "scratch", "agenda.budget_steps": steps, "evaluation.episodes": 1}
    return sim.load_scenario(base, agenda | (tables or {}))


def played(loaded, act, episodes=1, task=None):
    """An evaluation of `act` on the target, or on `task`."""
    return sim.play_greedily(loaded.domain.make_env(task or loaded.target), act, episodes, 0)
