"""Each teacher against `uniform`, with its default settings, on rooms with a key and on grids."""

from collections.abc import Sequence
from typing import Any

import agenda_sim as sim

from . import _targets as targets
from ._results import arms_table, folder

TEACHERS = "tscl", "learning-progress", "learnability", "plr", "accel", "adr", "alp-gmm"
SEEDS = 10
GRIDS = range(1000, 1030)

_ROOM = {
    "domain": "experiments._key_door:KeyDoor",
    "target": {"side": 24, "key_row": 20, "slip": 0.1},
    "agenda": {"success_rate": 0.9, "budget_steps": 300_000},
    "evaluation": {"every_steps": 1_000, "episodes": 10},
}
_POOLS = {
    "listed": {"side": list(range(3, 25, 3)), "key_row": list(range(2, 21, 3)), "slip": [0.0, 0.1]},
    "open": {
        "side": {"min": 3, "max": 24},
        "key_row": {"min": 1, "max": 20},
        "slip": {"min": 0.0, "max": 0.2},
    },
}
_GRID = {
    "domain": "gridworld",
    "agenda": {"threshold": "optimal", "budget_steps": 500_000},
    "evaluation": {"every_steps": 200},
}


def main(
    seeds: int = SEEDS, first_seed: int = 1000, grids: Sequence[int] = GRIDS
) -> dict[str, str]:
    """A table for each of the two pools of rooms, and one for the grids."""

    def against_uniform(name: str, scenarios: Any, count: int) -> str:
        out = folder(f"teachers-{name}-{first_seed}")
        return arms_table(
            sim.compare(
                scenarios, TEACHERS, count, first_seed=first_seed, baseline="uniform", out=out
            )
        )

    tables = {name: against_uniform(name, _ROOM | {"pool": p}, seeds) for name, p in _POOLS.items()}
    layouts = [_GRID | {"target": targets.gridworld(number)} for number in grids]
    return tables | {"grids": against_uniform("grids", layouts, 1)}
