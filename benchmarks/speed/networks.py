"""Steps a second of the built-in PPO and DQN, beside JAX on the same work."""

import sys
from collections.abc import Iterator
from functools import partial

import gymnasium

import agenda_sim as sim

from .environments import random_play
from .timing import FEW_STEPS, PEERS, Row, peer_rate, rate, rate_of_run, seconds

STEPS = {"ppo": (2_000_000, 200_000), "dqn": (600_000, 60_000)}
"""Of the small workload, and of the wide one."""
WIDE = "--set=game.observation=view", "--set=learner.network.hidden=[256, 256]"
OWN_ENVIRONMENTS = {"CartPole-v1": 200_000, "minigrid:MiniGrid-DoorKey-5x5-v0": 20_000}


def rows() -> Iterator[Row]:
    """Each network on both workloads, and PPO on users' environments."""
    for name, (small, wide) in STEPS.items():
        workload, peer = PEERS / f"workload_{name}.toml", (PEERS / "jax_networks.py", name)
        for what, steps, ours, theirs in (
            ("6 inputs and layers of 64", small, (), ()),
            ("a view of 202 inputs and layers of 256", wide, WIDE, ("--wide",)),
        ):
            jax = peer_rate(sys.executable, *peer, *theirs)
            found, megabytes = rate_of_run(steps, workload, *ours)
            measured = f"{rate(found)}: {found / jax:.2f}× JAX's {rate(jax)}; {megabytes:.0f} MB"
            yield Row(f"{name.upper()}, {what}", measured)
    for env, steps in OWN_ENVIRONMENTS.items():
        yield _own_environment(env, steps)


def _own_environment(env: str, steps: int) -> Row:
    """The time to make the environments is taken off, as it is for random play."""

    def timed(budget: int) -> float:
        tables = {
            "domain": "gymnasium",
            "game": {"env": env},
            "learner": {"algorithm": "actor-critic", "values": "network"},
            "agenda": {"policy": "scratch", "budget_steps": budget},
            "evaluation": {"every_steps": budget, "episodes": 1},
        }
        return seconds(partial(sim.run, sim.load_scenario(tables)))

    ours = steps / (timed(FEW_STEPS + steps) - timed(FEW_STEPS))
    share = ours / random_play(gymnasium.make(env), steps // 4)
    return Row(f"PPO on `{env}`", f"{rate(ours)}: {share:.0%} of random actions with no learner")
