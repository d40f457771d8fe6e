"""Each game through `gymnasium.make` and `step`."""

from collections.abc import Iterator
from typing import Any

import gymnasium

from .learning import GAMES
from .timing import Row, rate, seconds

STEPS = 50_000
IDS = {"gridworld": "Gridworld", "blockdude": "BlockDude", "pacman": "MsPacMan", "arena": "Arena"}


def rows() -> Iterator[Row]:
    """Each game's rate, as a multiple of FrozenLake's."""
    lake = random_play(gymnasium.make("FrozenLake-v1"))
    yield Row("Peer: Gymnasium's FrozenLake", rate(lake))
    for domain, name in IDS.items():
        small, large = (
            random_play(gymnasium.make(f"agenda_domains:{name}-v0", **features)) / lake
            for features in GAMES[domain]
        )
        measured = f"{small:.1f}× FrozenLake small, {large:.1f}× large"
        yield Row(f"`{name}-v0`", measured)


def random_play(env: gymnasium.Env[Any, Any], steps: int = STEPS) -> float:
    """The steps a second of `env`, with random actions that were drawn beforehand."""
    actions = [int(env.action_space.sample()) for _ in range(steps)]

    def play() -> None:
        env.reset(seed=0)
        for action in actions:
            _, _, terminated, truncated, _ = env.step(action)
            if terminated or truncated:
                env.reset()

    return steps / seconds(play)
