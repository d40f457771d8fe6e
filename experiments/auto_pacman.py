"""`auto` against scratch in Ms. Pac-Man, whose dense rewards send it to pieces of the maze."""

from typing import Any

import agenda_sim as sim
from agenda_domains.environments import make_env
from agenda_domains.pacman.domain import PacmanDomain

from ._paper import measure
from ._results import arms_table

FULL_MAZES = "garden", "harbour", "palace", "temple"
PRACTICE_SEEDS = range(6)
THRESHOLD, PRACTICE_THRESHOLD = 2_000, 1_300
"""Generated mazes are harder than the full ones."""
SEARCH = {
    "learner.alpha": [0.05, 0.01, 0.02, 0.1],
    "learner.lambda": [0.7, 0.0, 0.9],
    "learner.initial_value": [1, 0, 100, 300],
}


def main() -> dict[str, str]:
    no_pool: dict[str, Any] = {"pool": None, "tasks": None}
    # The file's stop rule is for its pool, so the pieces get the game's own.
    no_pool |= {"sources": PacmanDomain.derived_settings["sources"]}
    paper = [
        sim.load_scenario("pacman-paper", {"target.maze": maze} | no_pool) for maze in FULL_MAZES
    ]
    unseen = [_scenario({"maze": maze}, THRESHOLD, 30_000) for maze in FULL_MAZES]
    practice = [_scenario({"map": _maze(n)}, PRACTICE_THRESHOLD, 4_000) for n in PRACTICE_SEEDS]
    tuned = measure(
        "auto-pacman-tuned", unseen, ["auto"], 15, tune=SEARCH, tune_on=practice, tune_seeds=1
    )
    return {
        "paper": arms_table(measure("auto-pacman", paper, ["auto"], 10)),
        "tuned": arms_table(tuned),
    }


def _maze(seed: int) -> str:
    env: Any = make_env("pacman", width=27, height=21, layout_seed=seed)
    return str(env.to_map())


def _scenario(target: dict[str, str], threshold: int, budget_steps: int) -> sim.Scenario:
    agenda = {"threshold": threshold, "budget_steps": budget_steps}
    table = {"domain": "pacman", "target": target, "agenda": agenda, "learner": {"epsilon": 0}}
    return sim.load_scenario(table | {"evaluation": {"every_steps": 250}})
