"""The networks' defaults on two standard tasks, beside Stable-Baselines3's PPO."""

from importlib.util import find_spec
from typing import Any

import numpy as np
from joblib import Parallel, delayed

import agenda_sim as sim
from agenda_sim.learning.networks import ppo
from agenda_sim.learning.settings import LearnerSettings

from ._results import mean_text, table

SEEDS = range(1_000, 1_010)
BUDGET_STEPS = 300_000
CHECK_STEPS = 10_240
CHECK_EPISODES = 20
CARTPOLE, CARTPOLE_RETURN = "CartPole-v1", 475
DOORKEY = "minigrid:MiniGrid-DoorKey-5x5-v0"

Found = tuple[int, bool]
"""The steps of a run, and whether it reached the threshold."""


def main() -> dict[str, str]:
    """Steps to a confirmed threshold; then steps to a first pass, for both kinds of PPO."""
    goals: list[tuple[str, str, str, dict[str, Any]]] = [
        ("PPO", "actor-critic", CARTPOLE, {"threshold": CARTPOLE_RETURN}),
        ("DQN", "q-learning", CARTPOLE, {"threshold": CARTPOLE_RETURN}),
        ("PPO", "actor-critic", DOORKEY, {"success_rate": 0.9}),
    ]
    rows = [
        [name, f"`{env}`", *_cells(_ours, algorithm, env, goal, True)]
        for name, algorithm, env, goal in goals
    ]
    beside = [["Built in", *_cells(_ours, *goals[0][1:], False)]]
    if find_spec("stable_baselines3"):
        beside.append(["Stable-Baselines3", *_cells(_theirs, False)])
        beside.append(["Stable-Baselines3 with `VecNormalize`", *_cells(_theirs, True)])
    else:
        beside.append(["Stable-Baselines3", "not run: it needs the `deep` extra", ""])
    return {
        "defaults": table(["Learner", "Task", "Steps", "Reached"], rows),
        "sb3": table(["PPO", "Steps", "Reached"], beside),
    }


def _cells(run: Any, *arguments: Any) -> list[str]:
    steps, reached = np.array(Parallel(-1)(delayed(run)(*arguments, seed) for seed in SEEDS)).T
    return [mean_text(steps, ",.0f"), f"{reached.sum()} of {len(SEEDS)}"]


def _ours(algorithm: str, env: str, goal: dict[str, Any], confirm: bool, seed: int) -> Found:
    tables = {
        "domain": "gymnasium",
        "game": {"env": env},
        "learner": {"algorithm": algorithm, "values": "network"},
        "agenda": {"policy": "scratch", "budget_steps": BUDGET_STEPS, **goal},
        "evaluation": {"every_steps": CHECK_STEPS, "episodes": CHECK_EPISODES, "confirm": confirm},
    }
    result = sim.run(tables, seed=seed)
    return result.total_steps, bool(result.reached)


def _theirs(normalise: bool, seed: int) -> Found:
    """Stable-Baselines3's PPO on CartPole, with our default settings and the same checks."""
    import torch
    from stable_baselines3 import PPO
    from stable_baselines3.common.env_util import make_vec_env
    from stable_baselines3.common.evaluation import evaluate_policy
    from stable_baselines3.common.vec_env import VecNormalize, sync_envs_normalization

    torch.set_num_threads(1)
    settings = LearnerSettings()
    own, algorithm = settings.network, ppo.PPO(settings)
    training, checking = (
        VecNormalize(make_vec_env(CARTPOLE, count, first), trains, normalise, normalise and trains)
        for count, first, trains in (
            (algorithm.environments, 100 * seed, True),
            (CHECK_EPISODES, 100 * seed + algorithm.environments, False),
        )
    )
    model = PPO(
        "MlpPolicy",
        training,
        learning_rate=own.learning_rate,
        n_steps=own.rollout_steps,
        batch_size=algorithm.period // own.minibatches,
        n_epochs=own.epochs,
        gamma=settings.gamma,
        gae_lambda=own.gae_lambda,
        clip_range=own.clip,
        ent_coef=own.entropy,
        vf_coef=ppo.VALUE_WEIGHT,
        max_grad_norm=ppo.MAX_GRADIENT_NORM,
        policy_kwargs={"net_arch": own.hidden, "activation_fn": torch.nn.ReLU},
        seed=100 * seed,
        device="cpu",
    )
    while model.num_timesteps + CHECK_STEPS <= BUDGET_STEPS:
        model.learn(CHECK_STEPS, reset_num_timesteps=False)
        sync_envs_normalization(training, checking)
        earned, _ = evaluate_policy(model, checking, CHECK_EPISODES, deterministic=False)
        if earned >= CARTPOLE_RETURN:
            return model.num_timesteps, True
    return BUDGET_STEPS, False
