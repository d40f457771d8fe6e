"""What the experiments on the paper by Svetlik et al. (2017) share."""

from collections.abc import Iterable
from itertools import combinations

import agenda_sim as sim
from agenda_sim.graph.generator import generate

SEEDS = 200
TUNING_SEEDS = 30


def show(title: str, comparison: sim.Comparison) -> None:
    print(f"## {title}\n\n{comparison}\n", flush=True)


def show_chosen(scenario: sim.Scenario) -> None:
    *sources, _ = scenario.graph.curriculum.order
    names = ", ".join(task.name for task in sources)
    print(f"Chosen: {len(sources)} of {len(scenario.graph.pool)} candidates: {names}\n")


def best_subsets(scenario: sim.Scenario, sizes: Iterable[int]) -> list[sim.Arm]:
    """For each size, the subset of the curriculum's sources that is fastest on tuning seeds.

    Algorithm 4 draws a subset's edges anew, as leaving a task out may cut the graph.
    """
    *sources, target = scenario.graph.curriculum.order
    epsilon, best = scenario.graph.settings.min_potential, []
    for size in sizes:
        arms = []
        for subset in combinations(sources, size):
            edges = [(a.name, b.name) for a, b in generate(subset, target, epsilon).dag.edges]
            name = " ".join(task.name for task in subset)
            arms.append(sim.Arm("curriculum", name, {"curriculum.edges": edges}))
        found = sim.compare(scenario, arms, TUNING_SEEDS, first_seed=0).arms
        winner = min(arms, key=lambda arm: found[arm.name].mean_steps)
        cost = sum(found[arm.name].mean_steps for arm in arms) * TUNING_SEEDS
        print(
            f"Best {size} of {len(arms)} subsets: {winner.name}; the search cost {cost:,.0f} steps"
        )
        best.append(sim.Arm("curriculum", f"best {size}", winner.overrides))
    print()
    return best
