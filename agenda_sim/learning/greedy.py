"""Evaluating a policy that is a Python function."""

from collections.abc import Callable
from contextlib import closing
from typing import TYPE_CHECKING, Any

from ..tasks.streams import derive_seed
from .learner import Evaluation

if TYPE_CHECKING:
    import gymnasium


def play_greedily(
    env: "gymnasium.Env[Any, Any]", act: Callable[[Any], Any], episodes: int, seed: int
) -> Evaluation:
    """Play so many episodes of `env` with `act`, from observation to action, and close it."""
    earned, successes, steps = 0.0, 0, 0
    with closing(env):
        for episode in range(episodes):
            observation, info = env.reset(seed=derive_seed(seed, f"game/{episode}") % 2**31)
            terminated = truncated = False
            while not (terminated or truncated):
                observation, reward, terminated, truncated, info = env.step(act(observation))
                earned += float(reward)
                steps += int(info.get("frames", 1))
            successes += bool(info.get("is_success"))
    return Evaluation(earned / episodes, successes / episodes, steps)
