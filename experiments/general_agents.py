"""Single agents that `auto` trains for longer, and what they can do on levels they never saw."""

import os
import time
from pathlib import Path
from typing import Any

import agenda_sim as sim

from ._results import table

LEVELS = "BLOCK_DUDE_LEVELS"
"""The environment variable that names a folder with maps of the original game's levels."""
SEED = 1000
SHORT_STEPS, LONG_STEPS, PACMAN_STEPS = 10_000_000, 100_000_000, 20_000_000

_NO_THRESHOLD = {"agenda.threshold": None, "agenda.success_rate": None}
_UNSEEN = {"layout_seed": {"min": 5000, "max": 5199}}


def main() -> dict[str, str]:
    tests: list[dict[str, Any]] = [
        {"name": f"three walls of height {height}", "wall_height": height, **_UNSEEN}
        for height in (3, 4, 5)
    ]
    if folder := os.environ.get(LEVELS):
        maps = sorted(Path(folder).glob("*.txt"))
        tests += [{"name": f"original level {path.stem}", "map_file": str(path)} for path in maps]
    agents = {
        "target height 3": _train("blockdude", SHORT_STEPS, {"tests": tests}),
        "target height 4": _train(
            "blockdude", LONG_STEPS, {"tests": tests, "target.wall_height": 4}
        ),
    }
    won = [
        [
            test["name"],
            *(f"{each.tested[test['name']][-1].success_rate:.0%}" for each, _ in agents.values()),
        ]
        for test in tests
    ]
    header = ["Won", *(f"{name}: {cost}" for name, (_, cost) in agents.items())]
    pacman, cost = _train("pacman", PACMAN_STEPS, {})
    scores = [
        [name, f"{points[-1].mean_return:,.0f}", f"{points[-1].success_rate:.0%}"]
        for name, points in pacman.tested.items()
    ]
    return {
        "blockdude": table(header, won),
        "pacman": table([f"After {cost}", "Mean score", "Cleared"], scores),
    }


def _train(game: str, steps: int, overrides: dict[str, Any]) -> tuple[sim.Result, str]:
    """The run, and what it cost."""
    settings = {
        "agenda.budget_steps": steps,
        "evaluation.every_steps": steps,
        "evaluation.episodes": 200,
    }
    scenario = sim.load_scenario(f"{game}-general", _NO_THRESHOLD | settings | overrides)
    sim.run(scenario, "auto", overrides={"agenda.budget_steps": 10_000})  # compile it
    started = time.process_time()
    result = sim.run(scenario, "auto", SEED)
    return result, f"{steps / 1e6:.0f} M steps in {time.process_time() - started:.0f} s"
