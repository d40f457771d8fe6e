"""The paper's Block Dude, and what explains the gap to its speed-up of 1.31×."""

import math

import agenda_sim as sim

from ._paper import SEEDS, TUNING_SEEDS, best_subsets, show, show_chosen

PAPER_SCRATCH_STEPS = 17_750
SEARCH = {
    "learner.alpha": [0.1, 0.2, 0.4, 0.8],
    "learner.epsilon": [0.01, 0.1, 0.3],
    "learner.initial_value": [0, 10, 50],
}
"""λ is left out: replacing traces give it no effect here, and accumulating ones lock runs in."""
CHANGES = [
    {"sources.stop": "mastered"},
    {"learner.epsilon_decay": 0.99},
    {"learner.epsilon_decay": 1.0},
    {"learner.transfer": "mean"},
    {"learner.bandwidth": 0.15},
]


def converged_scratch(agenda: sim.Agenda) -> None:
    agenda.train(**agenda.source_rule)


def converged_curriculum(agenda: sim.Agenda) -> None:
    for task in agenda.curriculum.order:
        agenda.move(task)
        agenda.train(sources=agenda.curriculum.sources(task), **agenda.source_rule)


def main() -> None:
    scenario = sim.load_scenario("blockdude-paper")
    show_chosen(scenario)
    subsets = best_subsets(scenario, (1, 3, 4))
    show("The paper's settings", sim.compare(scenario, ["curriculum", *subsets], SEEDS))
    show("Each arm tuned", sim.compare(scenario, ["curriculum", subsets[0]], SEEDS, tune=SEARCH))

    rate = _as_slow_as_the_paper(scenario)
    for change in [*CHANGES, *({"learner.alpha": rate * factor} for factor in (2, 1, 0.5))]:
        show(f"With {change}", sim.compare(scenario, "curriculum", SEEDS, overrides=change))

    endless = scenario.overridden({"agenda.threshold": None})
    found = sim.compare(endless, converged_curriculum, SEEDS, baseline=converged_scratch)
    scratch, curriculum = (arm.mean_steps for arm in found.arms.values())
    print(
        f"With the target ended by the sources' rule: scratch {scratch:,.0f} steps, "
        f"curriculum {curriculum:,.0f}: {scratch / curriculum:.2f}×"
    )


def _as_slow_as_the_paper(scenario: sim.Scenario) -> float:
    """The rate at which scratch takes the paper's steps. The curriculum has no say in it."""
    rates = [rate / 1000 for rate in range(20, 31, 2)]
    found = sim.compare(scenario, [], TUNING_SEEDS, first_seed=0, sweep={"learner.alpha": rates})
    gaps = [abs(math.log(arm.mean_steps / PAPER_SCRATCH_STEPS)) for arm in found.arms.values()]
    return rates[gaps.index(min(gaps))]
