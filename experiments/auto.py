"""`auto` against tuned scratch in Gridworld and Block Dude, on direct and on winding routes."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import agenda_sim as sim

from . import _targets as targets
from ._paper import measure
from ._results import arms_table

LEVEL_2 = "BLOCK_DUDE_LEVEL_2"
"""The environment variable that names a map of the original game's second level."""
TEACHERS = "uniform", "plr", "tscl", "learnability"
UNSEEN = range(1000, 1030)
# Ties go to the first value of each list. Nothing here has chance in it, so α is 1.
SEARCH = {
    "learner.initial_value": [0, -100, -50, 50, 200, 400],
    "learner.epsilon": [0.05, 0.0, 0.2, 0.5],
    "learner.lambda": [0.0, 0.7, 1.0],
}
LEVEL_SEARCH = {key: values for key, values in SEARCH.items() if key != "learner.epsilon"}
NO_LOWERING = sim.Arm("auto", "auto, without lowering values", {"learner.transfer": "mean"})
"""What the start states give alone, when a quick pass leaves untried values as they are."""
LEARNER = {"alpha": 1.0, "epsilon": 0.05}


def main() -> dict[str, str]:
    pieces = _on_pieces("gridworld", ["walk", *TEACHERS])
    corridors = _on_pieces("blockdude", ["walk"])
    comparisons = {
        "direct": _tuned("direct", "gridworld", targets.gridworld, pieces, 1_000_000),
        "winding": _tuned(
            "winding", "gridworld", targets.winding_maze, [NO_LOWERING, pieces[0]], 1_000_000
        ),
        "corridors": _tuned("corridors", "blockdude", targets.blockdude, corridors, 10_000_000),
    }
    for domain in "gridworld", "blockdude":
        comparisons[f"{domain}-paper"] = measure(f"auto-{domain}", f"{domain}-paper", ["auto"], 30)
    blocks = {name: arms_table(each) for name, each in comparisons.items()}
    if path := os.environ.get(LEVEL_2):
        blocks["level-2"] = arms_table(_level(Path(path).read_text(encoding="utf-8")))
    return blocks


def _tuned(
    name: str, domain: str, target: Callable[[int], Any], rivals: list[sim.Arm], budget_steps: int
) -> sim.Comparison:
    def scenarios(numbers: Iterable[int], budget_steps: int) -> list[sim.Scenario]:
        agenda = {"threshold": "optimal", "budget_steps": budget_steps}
        return [_scenario(domain, target(number), agenda, 200) for number in numbers]

    practice = scenarios((0, 1, 2, 5), budget_steps // 5)
    tuning: dict[str, Any] = {"tune": SEARCH, "tune_on": practice, "tune_seeds": 1}
    return measure(f"auto-{name}", scenarios(UNSEEN, budget_steps), ["auto", *rivals], 1, **tuning)


def _level(text: str) -> sim.Comparison:
    agenda = {"success_rate": 1.0, "budget_steps": 40_000_000}
    scenario = _scenario("blockdude", {"map": text}, agenda, 10_000)
    return measure(
        "auto-level-2", scenario, ["auto", NO_LOWERING], 10, tune=LEVEL_SEARCH, tune_seeds=1
    )


def _scenario(domain: str, target: Any, agenda: Any, every_steps: int) -> sim.Scenario:
    table = {"domain": domain, "target": target, "agenda": agenda, "learner": LEARNER}
    return sim.load_scenario(table | {"evaluation": {"every_steps": every_steps}})


def _on_pieces(domain: str, policies: Iterable[str]) -> list[sim.Arm]:
    """Arms that get the pieces which the game cuts from the target, with the settings for them."""
    settings = sim.load_scenario({"domain": domain}).domain.derived_settings
    pieces = {f"{table}.{key}": each[key] for table, each in settings.items() for key in each}
    rule = {key: value for key, value in pieces.items() if not key.startswith("sources.")}
    return [
        sim.Arm(
            name, f"{name}, on pieces", {"derive": True, **(pieces if name == "walk" else rule)}
        )
        for name in policies
    ]
