"""Figure 1 of the agenda paper with the built-in DQN and PPO, and a test of forgetting."""

import numpy as np
from joblib import Parallel, delayed

import agenda_sim as sim

from ._arena_figure import draw
from ._niches import search_both, search_table
from ._paper import measure
from ._results import arms_table, mean_text, table

SEEDS = range(1_000, 1_050)
DQN = {"learner.algorithm": "q-learning", "learner.values": "network"}
SEARCHING = DQN | {"agenda.budget_steps": 200_000, "evaluation.episodes": 1}
APPLE = {
    "learner.algorithm": "actor-critic",
    "learner.values": "network",
    "learner.network.environments": 8,
    "agenda.budget_steps": 100_000,
    "evaluation.every_steps": 1_000,
}
TUNING = {
    "learner.network.learning_rate": [0.001, 0.003, 0.01, 0.03],
    "learner.network.entropy": [0.0, 0.01, 0.03, 0.1],
}

FIRST, SECOND = "l1-d2-z2", "target"
STEPS_EACH = 20_000
MEMORIES = {"The last 2,000 actions": 2_000, "Both tasks": 2 * STEPS_EACH}


def main() -> dict[str, str]:
    """The searches with DQN, the agenda with PPO, and forgetting."""
    searches = search_both(SEEDS, SEARCHING)
    apple = measure(
        "arena-ppo", "arena-apple", None, len(SEEDS), overrides=APPLE, tune=TUNING, tune_seeds=5
    )
    draw("arena-networks", searches, apple)
    return {
        "search": search_table(searches),
        "apple": arms_table(apple),
        "forgetting": _forgetting(),
    }


def _forgetting() -> str:
    rows = []
    for name, size in MEMORIES.items():
        returns = Parallel(-1)(delayed(_learn_two)(size, seed) for seed in SEEDS)
        rows.append([name, *(mean_text(each, ".1f") for each in np.array(returns).T)])
    return table(["Memory", "First task, before", "First task, after", "Second task, after"], rows)


def _learn_two(memory_steps: int, seed: int) -> list[float]:
    """The return on the first task before and after the second, and then on the second."""
    returns = []

    def policy(agenda: sim.Agenda) -> None:
        for task in FIRST, SECOND:
            agenda.move(task)
            agenda.train(steps=STEPS_EACH)
            returns.append(agenda.evaluate(FIRST, 30).mean_return)
        returns.append(agenda.evaluate(SECOND, 30).mean_return)

    overrides = DQN | {"learner.network.memory_steps": memory_steps, "evaluation.episodes": 1}
    sim.run("arena-fighter", policy, seed, overrides=overrides)
    return returns
