"""The paper's Gridworld: the generated curriculum, its best subsets, and scratch."""

from typing import Any

import agenda_sim as sim

from ._paper import TUNED, best_subsets, generated, measure
from ._results import arms_table

SEARCH = {
    "learner.alpha": [0.1, 0.3, 0.5, 1.0],
    "learner.epsilon": [0.0, 0.01, 0.03, 0.1, 0.3],
    "learner.lambda": [0.0, 0.5, 0.9],
    "learner.initial_value": [-100, 0, 100, 200, 400],
}
TRIALS = 32
LARGE_CANDIDATES = {
    "pool": {"width": [5, 7, 10], "height": [5, 7, 10], "pits": [0, 10], "fires": [0, 10]},
    "curriculum.min_potential": 1.0,
}


def main() -> dict[str, str]:
    scenario = sim.load_scenario("gridworld-paper")
    subsets, searches = best_subsets(scenario, (3, 4))
    full = generated(scenario)
    others = [
        sim.Arm("curriculum", "keeping a sixth source", {"curriculum.min_potential": 0.0275}),
        sim.Arm("curriculum", "`min_potential = 0.01`", {"curriculum.min_potential": 0.01}),
        sim.Arm("curriculum", "a pool of larger tasks", LARGE_CANDIDATES),
    ]
    unseen, practice = (
        [scenario.overridden({"target.layout_seed": seed}) for seed in seeds]
        for seeds in (range(1000, 1030), range(1, 11))
    )
    tuning: dict[str, Any] = {"tune": SEARCH, "tune_trials": TRIALS, "overrides": TUNED}
    comparisons = {
        "paper": measure("gridworld", scenario, [full, *subsets]),
        "tuned": measure("gridworld-tuned", scenario, [full, *subsets], tune_seeds=10, **tuning),
        "pools": measure("gridworld-pools", scenario, others, 30),
        "layouts": measure("gridworld-layouts", unseen, [full], 10),
        "layouts-tuned": measure(
            "gridworld-layouts-tuned", unseen, [full], 10, tune_seeds=1, tune_on=practice, **tuning
        ),
    }
    return {name: arms_table(each) for name, each in comparisons.items()} | {"searches": searches}
