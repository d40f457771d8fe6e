"""Single agents that `auto` trains for longer, and what they can do on levels they never saw."""

import os
import statistics
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import agenda_sim as sim
from agenda_sim.engine.events import Tested

from ._general import FIRST_SEED
from ._results import table

LEVELS = "BLOCK_DUDE_LEVELS"
"""The environment variable that names a folder with maps of the original game's levels."""
SHORT_STEPS, LONG_STEPS, PACMAN_STEPS = 10_000_000, 170_000_000, 80_000_000

_NO_THRESHOLD = {"agenda.threshold": None, "agenda.success_rate": None}
_UNSEEN = {"layout_seed": {"min": 6000, "max": 6199}}
_TURNED = str.maketrans("<>", "><")


class Agent(NamedTuple):
    """What training cost, and the last result of each test."""

    cost: str
    tests: dict[str, Tested]


def main() -> dict[str, str]:
    tests = {"tests": _blockdude_tests()}
    with ProcessPoolExecutor() as cores:
        long = cores.submit(_train, "blockdude", LONG_STEPS, tests | {"target.wall_height": 4})
        pacman = cores.submit(_train, "pacman", PACMAN_STEPS, {"evaluation.episodes": 1_000})
        short = cores.submit(_train, "blockdude", SHORT_STEPS, tests)
    return {"blockdude": _wins(short.result(), long.result()), "pacman": _scores(pacman.result())}


def _blockdude_tests() -> list[dict[str, Any]]:
    """Terraces always rise to the right, so each original level is also tested in a mirror."""
    tests: list[dict[str, Any]] = [
        {"name": f"three walls of height {height}", "wall_height": height, **_UNSEEN}
        for height in (3, 4, 5)
    ]
    folder = os.environ.get(LEVELS)
    for path in sorted(Path(folder).glob("*.txt")) if folder else ():
        name, text = f"original level {path.stem}", path.read_text(encoding="utf-8")
        mirrored = "\n".join(row[::-1] for row in text.splitlines()).translate(_TURNED)
        tests += [{"name": name, "map": text}, {"name": f"{name} mirrored", "map": mirrored}]
    return tests


def _train(game: str, steps: int, overrides: dict[str, Any]) -> Agent:
    settings = {
        "agenda.budget_steps": steps,
        "evaluation.every_steps": steps,
        "evaluation.episodes": 200,
    }
    scenario = sim.load_scenario(f"{game}-general", _NO_THRESHOLD | settings | overrides)
    sim.run(scenario, "auto", overrides={"agenda.budget_steps": 10_000})  # compile it
    started = time.process_time()
    result = sim.run(scenario, "auto", FIRST_SEED)
    cost = f"{steps / 1e6:.0f} M steps in {time.process_time() - started:.0f} s"
    return Agent(cost, {name: points[-1] for name, points in result.tested.items()})


def _wins(short: Agent, long: Agent) -> str:
    rows = [
        [name, *(f"{agent.tests[name].success_rate:.0%}" for agent in (short, long))]
        for name in short.tests
    ]
    return table(["Won", f"Target height 3: {short.cost}", f"Target height 4: {long.cost}"], rows)


def _scores(agent: Agent) -> str:
    rows = [
        [name, f"{test.mean_return:,.0f}", f"{test.success_rate:.1%}"]
        for name, test in agent.tests.items()
    ]
    mean = statistics.mean(test.mean_return for test in agent.tests.values())
    return table(
        [f"After {agent.cost}", "Mean score", "Cleared"], [*rows, ["All four", f"{mean:,.0f}", ""]]
    )
