"""The paper's Block Dude, and what explains the gap to its speed-up of 1.31×."""

import math
from typing import Any

import agenda_sim as sim
from agenda_sim.analysis.compare.tables import speedup_text

from ._paper import TUNED, TUNING_SEEDS, best_subsets, generated, measure
from ._results import arms_table, table

PAPER_SCRATCH_STEPS = 17_750
SEARCH: dict[str, list[float]] = {
    "learner.alpha": [0.1, 0.2, 0.4, 0.7, 1.0],
    "learner.epsilon": [0.0, 0.01, 0.1, 0.3],
    "learner.initial_value": [-10, 0, 10, 50],
}
"""λ is left out: replacing traces give it no effect here, and accumulating ones lock runs in."""
CHANGES: list[dict[str, Any]] = [
    {"sources.stop": "mastered"},
    {"learner.epsilon_decay": 0.99},
    {"learner.epsilon_decay": 1.0},
    {"learner.transfer": "mean"},
    {"learner.bandwidth": 0.15},
]


def main() -> dict[str, str]:
    scenario = sim.load_scenario("blockdude-paper")
    subsets, searches = best_subsets(scenario, (1, 3, 4))
    full = generated(scenario)
    paper = measure("blockdude", scenario, [full, *subsets])
    tuned = measure(
        "blockdude-tuned",
        scenario.overridden(TUNED),
        [full, subsets[0]],
        tune=SEARCH,
        tune_trials=36,
        tune_seeds=5,
    )

    rate, rows = _as_slow_as_the_paper(scenario), []
    for change in [*({"learner.alpha": rate * factor} for factor in (1, 0.5, 2)), *CHANGES]:
        [label] = [f"{key} = {value}" for key, value in change.items()]
        found = measure(f"blockdude-{label}", scenario.overridden(change), "curriculum")
        scratch, curriculum = found.arms.values()
        steps = (f"{arm.mean_steps:,.0f}" for arm in (scratch, curriculum))
        rows.append([f"`{label}`", *steps, speedup_text(curriculum)])
    headline = (
        f"In Block Dude, the curriculum that Svetlik et al. (2017) generate gives "
        f"{speedup_text(paper.arms[full.name])} at their settings. It gives {rows[0][-1]} when our "
        "learner is slowed to the speed of theirs. They report 1.31×."
    )
    return {
        "paper": arms_table(paper),
        "tuned": arms_table(tuned),
        "searches": searches,
        "changes": table(["One change, in both arms", "Scratch", "Curriculum", "Speed-up"], rows),
        "headline": headline,
    }


def _as_slow_as_the_paper(scenario: sim.Scenario) -> float:
    """The rate at which scratch takes the paper's steps. The curriculum has no say in it."""
    rates = [rate / 1000 for rate in range(20, 31, 2)]
    found = sim.compare(scenario, [], TUNING_SEEDS, first_seed=0, sweep={"learner.alpha": rates})
    gaps = [abs(math.log(arm.mean_steps / PAPER_SCRATCH_STEPS)) for arm in found.arms.values()]
    return rates[gaps.index(min(gaps))]
