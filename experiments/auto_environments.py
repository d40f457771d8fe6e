"""`auto` against tuned scratch on Gymnasium environments that have no code for this project."""

import statistics
from importlib.util import find_spec
from typing import Any

import agenda_sim as sim
from agenda_sim.analysis.compare.tables import speedup_text

from ._paper import measure
from ._results import chosen, table

SEEDS = 10
# Ties go to the first value of each list.
RARE_REWARDS = {"learner.initial_value": [0.001, 0, 1], "learner.lambda": [0.8, 0.0, 1.0]}
WITH_CHANCE = {"learner.initial_value": [0.001, 0, 1], "learner.alpha": [1.0, 0.5, 0.2, 0.05]}
COSTLY_STEPS = {"learner.alpha": [0.2, 0.6, 1.0], "learner.lambda": [0.9, 0.6, 0.0]}
LEARNER = {"alpha": 1.0, "gamma": 0.8, "lambda": 0.8, "epsilon": 0.01}
"""The keys that are not searched, as they suit scratch best."""

_OWN = "experiments._environments:"
_COARSE = {"size": [3, 6, 9, 12], "key_dist": [1, 4, 7, 10], "slip": [0.0, 0.1]}
_FINE = {
    "size": list(range(3, 13)),
    "key_dist": list(range(1, 11)),
    "slip": [n / 50 for n in range(11)],
}


def main() -> dict[str, str]:
    key_door = _key_door(_COARSE)
    found = {
        "Key and door, coarse pool": _tuned("coarse", key_door, WITH_CHANCE),
        "Key and door, fine pool": _tuned("fine", _key_door(_FINE), WITH_CHANCE, key_door),
        "FrozenLake 20×20, firm": _tuned("firm", _lake(1000, 0.0), RARE_REWARDS, _lake(1, 0.0)),
        "FrozenLake 20×20, slippery": _tuned("slip", _lake(1000, 0.2), WITH_CHANCE, _lake(1, 0.2)),
        "Towers of Hanoi, 6 disks": _tuned("hanoi", _hanoi(6), RARE_REWARDS, _hanoi(5)),
        "MountainCar, RBFs": _tuned("car", _mountain_car(), COSTLY_STEPS),
    }
    for size, layouts in ((8, 3), (16, 2)) if find_spec("minigrid") else ():
        unseen, practice = [_door_key(size, 2000 + n) for n in range(layouts)], _door_key(6, 1)
        name = f"MiniGrid DoorKey {size}×{size}"
        found[name] = _tuned(f"door-{size}", unseen, RARE_REWARDS, practice, seeds=1)

    rows = [_row(name, comparison) for name, comparison in found.items()]
    mean = statistics.geometric_mean(each.arms["auto"].speedup or 1 for each in found.values())
    rows.append(["Geometric mean", "", "", f"{mean:.2f}×", "", "", ""])
    header = ["Environment", "Scratch", "`auto`", "Speed-up", "Missed", "Scratch's", "`auto`'s"]
    return {"table": table(header, rows)}


def _tuned(
    name: str, unseen: Any, search: Any, practice: Any = None, seeds: int = SEEDS
) -> sim.Comparison:
    tuning = {"tune": search, "tune_on": practice, "tune_seeds": 2 if search is WITH_CHANCE else 1}
    return measure(f"auto-{name}", unseen, ["auto"], seeds, **tuning)


def _row(name: str, comparison: sim.Comparison) -> list[str]:
    arms = [comparison.arms[arm] for arm in ("scratch", "auto")]
    missed = " and ".join(str(arm.runs - (arm.reached or 0)) for arm in arms)
    return [
        name,
        *(f"{arm.mean_steps:,.0f}" for arm in arms),
        speedup_text(arms[1]),
        f"{missed} of {arms[0].runs}",
        *(chosen(comparison, arm) for arm in ("scratch", "auto")),
    ]


def _key_door(pool: dict[str, Any]) -> dict[str, Any]:
    game = {"env": f"{_OWN}KeyDoor", "cap_steps": 100, "success": "rewarded"}
    target = {"size": 12, "key_dist": 10, "slip": 0.1}
    return _scenario(game, target, 0.9, 40_000, 500, episodes=10) | {"pool": pool}


def _lake(number: int, slip: float) -> dict[str, Any]:
    game = {"env": f"{_OWN}Lake", "cap_steps": 200, "success": "rewarded"}
    target = {"size": 20, "number": number, "slip": slip}
    if slip:
        return _scenario(game, target, 0.5, 100_000, 2_000, episodes=10)
    return _scenario(game, target, 1.0, 40_000, 500)


def _hanoi(disks: int) -> dict[str, Any]:
    game = {"env": f"{_OWN}Hanoi", "cap_steps": 500, "success": "rewarded"}
    return _scenario(game, {"disks": disks}, 1.0, 300 * 3**disks, 1_000)


def _mountain_car() -> dict[str, Any]:
    learner = {"values": "rbf", "gamma": 0.99, "epsilon": 0.0}
    return _scenario({"env": "MountainCar-v0"}, {}, 0.9, 20_000, 500, 5) | {"learner": learner}


def _door_key(size: int, layout_seed: int) -> dict[str, Any]:
    """One layout, seen whole: a table could not tell places apart through MiniGrid's window."""
    wrappers = ["minigrid.wrappers:FullyObsWrapper", "minigrid.wrappers:ImgObsWrapper"]
    game = {"env": "minigrid:MiniGrid-DoorKey-{size}x{size}-v0", "wrappers": wrappers}
    budget_steps = {6: 10_000, 8: 60_000, 16: 480_000}[size]
    target = {"size": size, "layout_seed": layout_seed}
    return _scenario(game, target, 1.0, budget_steps, budget_steps // 20)


def _scenario(
    game: Any, target: Any, success_rate: float, budget_steps: int, every: int, episodes: int = 1
) -> dict[str, Any]:
    return {
        "domain": "gymnasium",
        "game": game,
        "target": target,
        "learner": LEARNER,
        "agenda": {"success_rate": success_rate, "budget_steps": budget_steps},
        "evaluation": {"every_steps": every, "episodes": episodes},
    }
