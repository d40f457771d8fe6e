"""The paper's Gridworld: the generated curriculum, its best subsets, and scratch."""

import agenda_sim as sim

from ._paper import SEEDS, best_subsets, show, show_chosen

SEARCH = {
    "learner.alpha": [0.1, 0.3, 0.5, 1.0],
    "learner.epsilon": [0.01, 0.03, 0.1, 0.3],
    "learner.lambda": [0.0, 0.5],
    "learner.initial_value": [0, 100, 200],
}
TRIALS = 32
LARGE_CANDIDATES = {
    "pool": {"width": [5, 7, 10], "height": [5, 7, 10], "pits": [0, 10], "fires": [0, 10]},
    "curriculum.min_potential": 1.0,
}


def main() -> None:
    scenario = sim.load_scenario("gridworld-paper")
    show_chosen(scenario)
    subsets = best_subsets(scenario, (3, 4))
    arms = ["curriculum", *subsets]
    show("The scenario's settings", sim.compare(scenario, arms, SEEDS))
    show("Against the full one", sim.compare(scenario, subsets, SEEDS, baseline="curriculum"))
    tuning = {"tune": SEARCH, "tune_trials": TRIALS, "tune_seeds": 10}
    show("Each arm tuned", sim.compare(scenario, arms, SEEDS, **tuning))

    variants = [
        sim.Arm("curriculum", "six tasks", {"curriculum.min_potential": 0.0275}),
        sim.Arm("curriculum", "ε = 0.01", {"curriculum.min_potential": 0.01}),
        sim.Arm("curriculum", "large candidates", LARGE_CANDIDATES),
    ]
    show("Other curricula", sim.compare(scenario, variants, SEEDS // 2))

    def layouts(seeds: range) -> list[sim.Scenario]:
        return [scenario.overridden({"target.layout_seed": seed}) for seed in seeds]

    unseen, practice = layouts(range(1000, 1030)), layouts(range(1, 11))
    show("30 other layouts", sim.compare(unseen, "curriculum", 20))
    tuning |= {"tune_seeds": 2, "tune_on": practice}
    show("30 other layouts, each arm tuned", sim.compare(unseen, "curriculum", 20, **tuning))
