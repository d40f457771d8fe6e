"""How often a fixed agent passes a threshold on slippery lakes, judged by its exact value."""

import statistics
from functools import partial
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

import agenda_sim as sim

from ._results import folder, table

MARGIN = 0.04
RUNS = 100
CHECKS = 100
EVERY_STEPS = 1_000
LAKES = {"FrozenLake-v1": 100, "FrozenLake8x8-v1": 200}
"""Each with the steps that an episode may last."""


class Fixed:
    """A learner that never changes. It wins each episode with the best chance there is."""

    def __init__(self, lake: str, *_: object) -> None:
        self._wins = best_chance(lake)

    def enter(self, task: sim.Task, sources: object) -> None:
        pass

    def train(self, tally: sim.Tally, steps: int) -> None:
        tally.add_steps(steps)

    def evaluate(self, task: sim.Task, episodes: int, seed: int) -> sim.Evaluation:
        won = np.random.default_rng(seed).binomial(episodes, self._wins) / episodes
        return sim.Evaluation(won, won, episodes)


def best_chance(lake: str) -> float:
    """The best chance of winning within the lake's limit, by dynamic programming."""
    inner: Any = gymnasium.make(lake).unwrapped
    moves = np.zeros((len(inner.P), 4, len(inner.P)))
    rewards = np.zeros(moves.shape[:2])
    for state, action in np.ndindex(rewards.shape):
        for chance, after, reward, ended in inner.P[state][action]:
            moves[state, action, after] += chance * (not ended)
            rewards[state, action] += chance * reward
    values: NDArray[np.float64] = np.zeros(len(moves))
    for _ in range(LAKES[lake]):
        values = (rewards + moves @ values).max(axis=1)
    return float(values[0])


def main() -> dict[str, str]:
    rows = []
    for lake in LAKES:
        wins = best_chance(lake)
        for key in "success_rate", "threshold":
            below, above = (_runs(lake, key, wins + gap) for gap in (MARGIN, -MARGIN))
            checks = [1 + run.steps // EVERY_STEPS for run in above]
            passed = [
                f"{sum(bool(run.reached) for run in runs)} of {RUNS}" for runs in (below, above)
            ]
            rows.append(
                [lake, f"{wins:.3f}", f"`{key}`", *passed, f"{statistics.fmean(checks):.1f}"]
            )
    header = ["Lake", "Exact value", "Key", "Passes when 0.04 below", "Passes when 0.04 above"]
    return {"table": table([*header, "Checks until it does"], rows)}


def _runs(lake: str, key: str, level: float) -> Any:
    agenda = {key: level, "budget_steps": CHECKS * EVERY_STEPS}
    scenario = {"domain": "gymnasium", "game": {"env": lake}, "agenda": agenda}
    out = folder(f"lakes-{lake}-{key}-{level:.3f}")
    found = sim.compare(scenario, [], RUNS, learner=partial(Fixed, lake), out=out)
    [arms] = found.outcomes.values()
    return arms["scratch"]
