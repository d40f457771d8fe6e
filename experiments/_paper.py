"""What the experiments on the paper by Svetlik et al. (2017) share."""

from collections.abc import Iterable
from itertools import combinations
from typing import Any

import agenda_sim as sim
from agenda_sim.graph.generator import generate

from ._results import folder, table

SEEDS = 200
TUNING_SEEDS = 30
TUNED = {"agenda.budget_steps": 50_000}
"""Tuned arms need a few thousand steps. A larger budget would be spent only on bad settings."""


def measure(
    name: str, scenario: Any, arms: Any, seeds: int = SEEDS, **options: Any
) -> sim.Comparison:
    """`sim.compare`, with its runs kept under `name`."""
    return sim.compare(scenario, arms, seeds, out=folder(name), **options)


def generated(scenario: sim.Scenario) -> sim.Arm:
    """The arm that follows the generated curriculum, named for how many sources that keeps."""
    kept, pool = len(scenario.graph.curriculum.order) - 1, len(scenario.graph.pool)
    return sim.Arm("curriculum", f"generated: {kept} of {pool} sources")


def best_subsets(scenario: sim.Scenario, sizes: Iterable[int]) -> tuple[list[sim.Arm], str]:
    """For each size, the subset of the curriculum's sources that is fastest on tuning seeds.

    It gives their arms, and a table of what each search cost. Algorithm 4 draws a subset's edges
    anew, as leaving a task out may cut the graph.
    """
    *sources, target = scenario.graph.curriculum.order
    epsilon, best, rows = scenario.graph.settings.min_potential, [], []
    for size in sizes:
        arms = []
        for subset in combinations(sources, size):
            edges = [(a.name, b.name) for a, b in generate(subset, target, epsilon).dag.edges]
            name = " ".join(task.name for task in subset)
            arms.append(sim.Arm("curriculum", name, {"curriculum.edges": edges}))
        found = sim.compare(scenario, arms, TUNING_SEEDS, first_seed=0).arms
        winner = min(arms, key=lambda arm: found[arm.name].mean_steps)
        cost = sum(found[arm.name].mean_steps for arm in arms) * TUNING_SEEDS
        best.append(sim.Arm("curriculum", f"best {size}", winner.overrides))
        saved = found["scratch"].mean_steps - found[winner.name].mean_steps
        repaid = f"{cost / saved:,.0f}" if saved > 0 else "never"
        rows.append([f"best {size}", winner.name, f"{cost:,.0f}", repaid])
    return best, table(["Subset", "Sources", "Steps of the search", "Runs that repay it"], rows)
