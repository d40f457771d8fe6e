"""`auto` against scratch and the teachers, in Ms. Pac-Man."""

from collections.abc import Callable
from typing import Any

import agenda_sim as sim
from agenda_domains.pacman.domain import PacmanDomain
from agenda_sim.analysis.compare.arms import Arm
from agenda_sim.analysis.compare.comparison import Comparison

from ._mazes import random_maze
from .auto import TEACHERS

FULL_MAZES = "garden", "harbour", "palace", "temple"
PRACTICE_SEEDS = 4, 11, 15, 17, 19, 28, 45, 46, 47, 54
"""Of the first 70 random mazes, those on which a trained player is well above the threshold."""
THRESHOLD = 2_000
_NO_POOL = {"pool": None, "tasks": None}
GRID = {
    "learner.alpha": [0.02, 0.05, 0.1],
    "learner.epsilon": [0.0, 0.05],
    "learner.lambda": [0.0, 0.5, 0.7],
    "learner.initial_value": [0, 1, 100, 300],
}


def main() -> None:
    paper = [
        sim.load_scenario("pacman-paper", {"target.maze": maze} | _NO_POOL) for maze in FULL_MAZES
    ]
    _report("The paper's settings", sim.compare(paper, ["auto"], seeds=50))

    unseen = [_scenario({"maze": maze}, 30_000) for maze in FULL_MAZES]
    practice = [_scenario({"map": random_maze(n)}, 4_000) for n in PRACTICE_SEEDS]
    tuned = sim.compare(unseen, ["auto"], seeds=50, tune=GRID, tune_on=practice, tune_seeds=2)
    _report("Both arms tuned", tuned)

    learner = tuned.tuned["auto"].settings
    scratch = Arm("scratch", overrides=tuned.tuned["scratch"].settings)
    auto = Arm("auto", overrides=learner)

    def against_scratch(title: str, arms: list[Arm], overrides: dict[str, Any]) -> None:
        _report(title, sim.compare(unseen, arms, seeds=15, baseline=scratch, overrides=overrides))

    ablations = [
        Arm(_only(lambda name: not name.startswith("pills")), "no pill pieces", learner),
        Arm(_only(lambda name: not name.startswith("ghosts")), "no ghost pieces", learner),
        Arm(_only(lambda name: not name.startswith("power")), "no power pill pieces", learner),
        Arm(_only(lambda name: name.endswith("-1")), "one round", learner),
        Arm("walk", "smallest first (walk)", learner),
        Arm("curriculum", "summed advice", learner),
    ]
    against_scratch("Ablations", [auto, *ablations], {})
    against_scratch("A threshold of 2,500", [auto], {"agenda.threshold": 2_500})
    against_scratch(
        "A death reward of −500",
        [auto],
        {"game.death_reward": -500, "agenda.threshold": THRESHOLD - 500},
    )
    for steps in (1_000, 5_000, 20_000):
        training_on = {"agenda.threshold": None, "agenda.budget_steps": steps}
        against_scratch(
            f"Training on for {steps:,} steps", [auto], training_on | {"evaluation.episodes": 10}
        )

    taught = sim.compare(
        unseen,
        TEACHERS,
        seeds=10,
        baseline="auto",
        overrides=learner,
        tune={"agenda.bout_steps": [10, 25, 100, 500]},
        tune_on=practice,
        tune_seeds=1,
    )
    _report("Teachers against auto", taught)


def _scenario(target: dict[str, str], budget_steps: int) -> sim.Scenario:
    agenda = {"threshold": THRESHOLD, "budget_steps": budget_steps}
    table = {"domain": "pacman", "target": target, "agenda": agenda}
    sources = PacmanDomain.derived_settings["sources"]  # for the other arms too
    return sim.load_scenario(table | {"sources": sources, "evaluation": {"every_steps": 250}})


def _only(keep: Callable[[str], bool]) -> Callable[[sim.Agenda], None]:
    def policy(agenda: sim.Agenda) -> None:
        for task in agenda.pool:
            if keep(task.name):
                agenda.move(task)
                agenda.train(**agenda.source_rule)
        agenda.move(agenda.target)
        agenda.train()

    return policy


def _report(title: str, comparison: Comparison) -> None:
    print(f"\n## {title}")
    for name, arm in comparison.arms.items():
        line = f"{name:22} final return {arm.final_return:6,.0f}"
        if arm.speedup_ci:
            each = " ".join(f"{arms[name].speedup:.2f}" for arms in comparison.scenarios.values())
            line += f"  {arm.speedup:.2f}× [{arm.speedup_ci[0]:.2f}, {arm.speedup_ci[1]:.2f}]"
            line += f"  by maze {each}"
        line += f"  {arm.mean_steps:,.0f} steps  reached {arm.reached}/{arm.runs}"
        print(line, comparison.tuned[name].settings if comparison.tuned else "", flush=True)
