"""Stable-Baselines3's PPO, unmodified, while the walker chooses its tasks. Needs the deep extra."""

from stable_baselines3 import PPO

import agenda_sim as sim

SETTINGS = {"learning_rate": 0.003, "n_steps": 256, "n_epochs": 4, "gamma": 0.9, "seed": 1}
scenario = sim.load_scenario("arena-apple", {"evaluation.every_steps": 2_000})


def greedy(observation):
    return model.predict(observation, deterministic=True)[0]


with sim.Coach(scenario, policy="walk", act=greedy) as coach:
    model = PPO("MlpPolicy", coach.make_env(), **SETTINGS)
    model.learn(50_000, callback=lambda *_: not coach.done)

print(coach.result)
print(" → ".join(coach.result.walk))
