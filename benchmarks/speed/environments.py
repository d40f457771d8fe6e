"""Each game through `gymnasium.make` and `step`."""

from collections.abc import Iterator

import gymnasium
import numpy as np

from .learning import GAMES
from .timing import Row, rate, seconds

STEPS = 50_000
IDS = {"gridworld": "Gridworld", "blockdude": "BlockDude", "pacman": "MsPacMan", "arena": "Arena"}


def rows() -> Iterator[Row]:
    lake = _random_play(gymnasium.make("FrozenLake-v1"))
    yield Row("Peer: Gymnasium's FrozenLake", rate(lake))
    for domain, name in IDS.items():
        small, large = (
            _random_play(gymnasium.make(f"agenda_domains:{name}-v0", **features)) / lake
            for features in GAMES[domain]
        )
        measured = f"{small:.1f}× FrozenLake small, {large:.1f}× large"
        yield Row(f"`{name}-v0`", measured, "1×", min(small, large) >= 1)


def _random_play(env: gymnasium.Env) -> float:
    actions = np.random.default_rng(0).integers(env.action_space.n, size=STEPS).tolist()

    def play() -> None:
        env.reset(seed=0)
        for action in actions:
            _, _, terminated, truncated, _ = env.step(action)
            if terminated or truncated:
                env.reset()

    return STEPS / seconds(play)
