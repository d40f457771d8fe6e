"""`auto` against scratch and the teachers, in Gridworld and Block Dude."""

import statistics
from collections.abc import Iterable
from typing import Any

import agenda_sim as sim
from agenda_sim.experiments.comparing.arms import Arm
from agenda_sim.experiments.comparing.comparison import Comparison

from .. import targets

TEACHERS = "tscl", "learning-progress", "learnability", "plr"
BUDGET_STEPS = {"gridworld": 1_000_000, "blockdude": 20_000_000}
BEST_REWARD = {"gridworld": 200, "blockdude": 50}


def main() -> None:
    for domain in BUDGET_STEPS:
        print(sim.compare(f"{domain}-paper", ["auto"], seeds=200))
        unseen = _scenarios(domain, range(2000, 2030))
        practice = _scenarios(domain, range(20))
        grid = {
            "learner.alpha": [0.5, 1.0],
            "learner.epsilon": [0.0, 0.05],
            "learner.lambda": [0.0, 0.7],
            "learner.initial_value": [0, BEST_REWARD[domain]],
        }
        tuned = sim.compare(unseen, ["auto"], seeds=5, tune=grid, tune_on=practice, tune_seeds=1)
        _report(f"{domain}: both arms tuned", tuned)

        learner = tuned.tuned["auto"].settings
        baseline = Arm("scratch", overrides=tuned.tuned["scratch"].settings)
        ablations = [
            Arm("auto", overrides=learner),
            Arm("auto", "auto, plain carry", learner | {"learner.transfer": "sum"}),
            Arm("walk", "no restart (walk)", learner | _as_auto(unseen[0])),
            Arm("curriculum", "summed advice", learner),
            Arm("curriculum", "mean advice", learner | {"learner.transfer": "mean"}),
        ]
        _report(f"{domain}: ablations", sim.compare(unseen, ablations, seeds=2, baseline=baseline))

        # Each teacher gets auto's pool, learner and transfer, and its own best bout length.
        taught = sim.compare(
            unseen,
            TEACHERS,
            seeds=2,
            baseline="auto",
            overrides=learner | {"learner.transfer": "optimistic"},
            tune={"agenda.bout_steps": [50, 200, 1_000]},
            tune_on=practice,
            tune_seeds=1,
        )
        _report(f"{domain}: teachers against auto", taught)


def _scenarios(domain: str, numbers: Iterable[int]) -> list[sim.Scenario]:
    agenda = {"threshold": "optimal", "budget_steps": BUDGET_STEPS[domain]}
    evaluation = {"every_steps": 200}
    tables = (
        {"domain": domain, "target": getattr(targets, domain)(n), "agenda": agenda} for n in numbers
    )
    return [sim.load_scenario(table | {"evaluation": evaluation}) for table in tables]


def _as_auto(scenario: sim.Scenario) -> dict[str, Any]:
    settings = scenario.file.policies["auto"]
    return {"learner.transfer": "optimistic", "sources": settings["sources"]}


def _report(title: str, comparison: Comparison) -> None:
    print(f"\n## {title}")
    for name, arm in comparison.arms.items():
        speedups = [arms[name].speedup or 0 for arms in comparison.scenarios.values()]
        low, high = arm.speedup_ci or (1, 1)
        even, odd = (statistics.geometric_mean(speedups[first::2]) for first in (0, 1))
        print(
            f"{name:20} {arm.mean_steps:>10,.0f} steps  {arm.speedup:5.2f}× [{low:.2f}, {high:.2f}]"
            f"  even targets {even:.2f}×, odd {odd:.2f}×  reached {arm.reached}/{arm.runs}"
            f"  slower on {sum(each < 1 for each in speedups)}/{len(speedups)}",
            comparison.tuned[name].settings if comparison.tuned else "",
            flush=True,
        )
