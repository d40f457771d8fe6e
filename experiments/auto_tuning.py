"""The searches that choose each arm's learner for the experiment `auto`."""

import agenda_sim as sim

from .auto import PRACTICE, scenarios

BEST_REWARD = {"gridworld": 200, "blockdude": 50}


def main() -> None:
    for domain, best_reward in BEST_REWARD.items():
        grid = {
            "learner.alpha": [0.5, 1.0],
            "learner.epsilon": [0.0, 0.05],
            "learner.lambda": [0.0, 0.7],
            "learner.initial_value": [0, best_reward],
        }
        tuned = sim.compare(scenarios(domain, PRACTICE), ["auto"], 1, tune=grid, tune_seeds=1).tuned
        for arm, choice in tuned.items():
            print(domain, arm, choice.settings, f"{choice.steps:,} steps")
