"""`auto` against scratch and the teachers, in Gridworld and Block Dude."""

import statistics
from collections.abc import Iterable
from typing import Any

import agenda_sim as sim
from agenda_sim.analysis.compare.arms import Arm
from agenda_sim.analysis.compare.comparison import Comparison

from . import _targets as targets

TEACHERS = "tscl", "learning-progress", "learnability", "plr"
BUDGET_STEPS = {"gridworld": 1_000_000, "blockdude": 20_000_000}
BOUT_STEPS = {"gridworld": [50, 200, 1_000], "blockdude": [200, 2_000]}
UNSEEN, PRACTICE = range(3000, 3030), range(20)

# What the experiment `auto_tuning` chooses. Only the initial value differs between the arms.
LEARNER = {"learner.alpha": 1.0, "learner.epsilon": 0.05, "learner.lambda": 0.0}
INITIAL_VALUE = {"gridworld": {"scratch": 0, "auto": 200}, "blockdude": {"scratch": 50, "auto": 0}}


def main() -> None:
    for domain in BUDGET_STEPS:
        print(sim.compare(f"{domain}-paper", ["auto"], seeds=200))
        unseen = scenarios(domain, UNSEEN)
        tuned = {
            arm: LEARNER | {"learner.initial_value": value}
            for arm, value in INITIAL_VALUE[domain].items()
        }
        baseline, learner = Arm("scratch", overrides=tuned["scratch"]), tuned["auto"]
        arms = [
            Arm("auto", overrides=learner),
            Arm("auto", "plain carry", learner | {"learner.transfer": "sum"}),
            Arm("walk", "no restart (walk)", learner | _as_auto(unseen[0])),
            Arm("curriculum", "summed advice", learner),
            Arm("curriculum", "mean advice", learner | {"learner.transfer": "mean"}),
        ]
        _report(f"{domain}: both arms tuned", sim.compare(unseen, arms, seeds=3, baseline=baseline))

        # Each teacher gets auto's pool, learner and transfer, and its own best bout length.
        taught = sim.compare(
            unseen,
            TEACHERS,
            seeds=1,
            baseline="auto",
            overrides=learner | {"learner.transfer": "optimistic"},
            tune={"agenda.bout_steps": BOUT_STEPS[domain]},
            tune_on=scenarios(domain, PRACTICE[:6]),
            tune_seeds=1,
        )
        _report(f"{domain}: teachers against auto", taught)


def scenarios(domain: str, numbers: Iterable[int]) -> list[sim.Scenario]:
    agenda = {"threshold": "optimal", "budget_steps": BUDGET_STEPS[domain]}
    table = {"domain": domain, "agenda": agenda, "evaluation": {"every_steps": 200}}
    return [sim.load_scenario(table | {"target": getattr(targets, domain)(n)}) for n in numbers]


def _as_auto(scenario: sim.Scenario) -> dict[str, Any]:
    settings = scenario.domain.derived_settings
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
