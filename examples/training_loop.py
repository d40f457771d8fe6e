"""A plain Q-learning loop, given an agenda by the three lines that mention `coach`."""

from pathlib import Path

import numpy as np

import agenda_sim as sim

ALPHA, EPSILON, GAMMA = 0.1, 0.1, 0.99

q = np.zeros((64, 4))
rng = np.random.default_rng(0)
firm_ice = {"target.slip": 0, "pool.slip": [0]}
scenario = sim.load_scenario(Path(__file__).with_name("frozen_lake.toml"), firm_ice)

with sim.Coach(scenario, policy="walk", act=lambda state: q[state].argmax()) as coach:
    env = coach.make_env()
    while not coach.done:
        state, _ = env.reset()
        terminated = truncated = False
        while not (terminated or truncated):
            explore = rng.random() < EPSILON or not q[state].any()
            action = rng.integers(4) if explore else q[state].argmax()
            after, reward, terminated, truncated, _ = env.step(action)
            target = reward + (0 if terminated else GAMMA * q[after].max())
            q[state, action] += ALPHA * (target - q[state, action])
            state = after

print(coach.result)
