"""How often a policy, set against itself on other seeds, gets an interval that holds 1."""

import numpy as np

import agenda_sim as sim
from agenda_sim.analysis.compare.statistics import speedup

from ._results import folder, table

POOL_SEEDS = 1_000
TRIALS = 250


def main() -> dict[str, str]:
    found = sim.compare(
        ["gridworld-paper", "blockdude-paper"], "curriculum", POOL_SEEDS, out=folder("intervals")
    )
    pools = [
        np.array([run.steps for run in runs], dtype=float)
        for arms in found.outcomes.values()
        for runs in arms.values()
    ]
    rng = np.random.default_rng(0)
    rows = []
    for seeds in 10, 30, 100:
        draws = (rng.choice(pool, (2, 1, seeds), replace=False) for pool in pools * TRIALS)
        ends = np.array([speedup(*pair).interval for pair in draws])
        held = np.mean((ends[:, 0] <= 1) & (ends[:, 1] >= 1))
        rows.append([seeds, f"{held:.1%} of {len(ends):,}"])
    return {"table": table(["Seeds in each arm", "95% intervals that hold 1"], rows)}
