"""The paper's Ms. Pac-Man: the generated curriculum, a hand-made one, and scratch."""

from itertools import pairwise

import agenda_sim as sim

from ._paper import show, show_chosen

SEEDS = 50
"""Fewer than in the other games, as judging the threshold takes 50 games each time."""
CHAIN = "small-g0-pp0-all", "small-g2-pp2-all", "medium-g4-pp2-all", "target"
"""Eat, then flee, then do both in a larger maze. It was drawn before anything was measured."""
SEARCH = {
    "learner.alpha": [0.001, 0.003, 0.01, 0.02, 0.05],
    "learner.epsilon": [0.01, 0.05, 0.2],
    "learner.lambda": [0.0, 0.4, 0.7, 0.9],
    "learner.initial_value": [0, 10],
}
TRIALS = 12
QUICKER = {"agenda.budget_steps": 50_000, "evaluation.every_steps": 250}
"""Tuned learners need only a few thousand steps."""


def main() -> None:
    scenario = sim.load_scenario("pacman-paper")
    show_chosen(scenario)
    hand_made = sim.Arm("curriculum", "hand-made", {"curriculum.edges": list(pairwise(CHAIN))})
    arms = ["curriculum", hand_made]
    show("The scenario's settings", sim.compare(scenario, arms, SEEDS))
    tuning = {"tune": SEARCH, "tune_trials": TRIALS, "tune_seeds": 6}
    show("Each arm tuned", sim.compare(scenario, arms, SEEDS, overrides=QUICKER, **tuning))
