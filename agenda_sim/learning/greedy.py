"""Evaluating a policy that is a Python function."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import Any

from ..errors import AgendaSimError
from ..tasks.judge import Env, Judge
from ..tasks.streams import derive_seed
from . import interrupts
from .learner import Evaluation


def episode_seed(seed: int, episode: int) -> int:
    """The seed of an episode's reset. It has 31 bits, as many environments take no more."""
    return derive_seed(seed, f"game/{episode}") % 2**31


def play_greedily(env: Env, act: Callable[[Any], Any], episodes: int, seed: int) -> Evaluation:
    """Play so many episodes of `env` with `act`, from observation to action, and close it.

    Returns and wins are those of the environment inside any wrappers.
    """
    return play_side_by_side([env], lambda seen: [act(seen[0])], episodes, seed)


def play_side_by_side(
    envs: Sequence[Env], act: Callable[[list[Any]], Sequence[Any]], episodes: int, seed: int
) -> Evaluation:
    """`play_greedily`, shared among `envs`. `act` gives an action for each of some observations."""
    if episodes < 1:
        raise AgendaSimError(f"episodes should be at least 1, found {episodes!r}")
    seeds = (episode_seed(seed, episode) for episode in range(episodes))
    earned, successes, steps = 0.0, 0, 0
    with ExitStack() as stack:
        judges = [Judge(stack.enter_context(env)) for env in envs]
        for judge in judges:
            stack.callback(judge.release)
        playing = {
            judge: judge.reset(first)[0] for judge, first in zip(judges, seeds, strict=False)
        }
        while playing:
            interrupts.check()
            for judge, action in zip(list(playing), act(list(playing.values())), strict=True):
                playing[judge], _, terminated, truncated, _ = judge.step(action)
                if terminated or truncated:
                    earned += judge.episode_return
                    successes += judge.won
                    steps += judge.episode_steps
                    if (following := next(seeds, None)) is None:
                        del playing[judge]
                    else:
                        playing[judge] = judge.reset(following)[0]
    return Evaluation(earned / episodes, successes / episodes, steps)
