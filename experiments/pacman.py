"""The paper's Ms. Pac-Man: the generated curriculum, a hand-made one, and scratch."""

from itertools import pairwise

import agenda_sim as sim

from ._paper import generated, measure
from ._results import arms_table

SEEDS = 30
"""Fewer than in the other games, as judging the threshold takes 50 games each time."""
CHAIN = "small-g0-pp0-all", "small-g2-pp2-all", "medium-g4-pp2-all", "target"
"""Eat, then flee, then do both in a larger maze. It was drawn before anything was measured."""
SEARCH: dict[str, list[float]] = {
    "learner.alpha": [0.001, 0.003, 0.01, 0.02, 0.05, 0.1, 0.3],
    "learner.epsilon": [0.0, 0.01, 0.05, 0.2],
    "learner.lambda": [0.0, 0.4, 0.7, 0.9],
    "learner.initial_value": [0, 10, 100, 1_000],
}
TRIALS = 12
QUICKER = {"agenda.budget_steps": 50_000, "evaluation.every_steps": 250}
"""Tuned learners need only a few thousand steps."""


def main() -> dict[str, str]:
    scenario = sim.load_scenario("pacman-paper")
    hand_made = sim.Arm("curriculum", "hand-made", {"curriculum.edges": list(pairwise(CHAIN))})
    arms, quicker = [generated(scenario), hand_made], scenario.overridden(QUICKER)
    tuned = measure(
        "pacman-tuned", quicker, arms, SEEDS, tune=SEARCH, tune_trials=TRIALS, tune_seeds=4
    )
    return {
        "paper": arms_table(measure("pacman", scenario, arms, SEEDS)),
        "tuned": arms_table(tuned),
    }
