"""The search experiment in the Arena: where each agent settles, and what it earns elsewhere."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import networkx as nx
import numpy as np
from scipy.stats import spearmanr

import agenda_sim as sim
from agenda_sim.runs.runner import Run

AGENTS = "runner", "fighter"

_GAMES = 20
_LEARNED = 0.9
"""A task counts as learned at the first bout that pays this share of what its last one does."""

Place = tuple[Any, ...]
"""Lava, distance and zombies."""


class Search(NamedTuple):
    preferred: Place
    """The task with the most steps."""
    best_paying: Place
    preferred_learned: int
    best_paying_learned: int
    returns: dict[Place, float]
    """Those of the final greedy policy."""
    edges_away: dict[Place, int]

    @property
    def rank_correlation(self) -> float:
        return spearmanr(list(self.edges_away.values()), list(self.returns.values())).statistic


def search_both(seeds: range, overrides: Mapping[str, Any]) -> dict[str, list[Search]]:
    """Run each agent's search, and print what happened."""
    found = {}
    for agent in AGENTS:
        scenario = sim.load_scenario(f"arena-{agent}", overrides)
        found[agent] = [_search(scenario, seed) for seed in seeds]
        _report(agent, found[agent])
    return found


def _search(scenario: sim.Scenario, seed: int) -> Search:
    events: list[Any] = []
    result = Run(scenario, seed=seed, listeners=[events.append]).play()
    place = {task.name: tuple(task.descriptor.values()) for task in scenario.tasks}
    preferred, best = result.most_trained, result.best_paying
    edges = nx.shortest_path_length(scenario.graph.graph, scenario.graph.task(preferred))

    def learned(name: str) -> int:
        bouts = [e for e in events if isinstance(e, sim.Bout) and e.task == name and e.episodes]
        return next(b.step for b in bouts if b.mean_return >= _LEARNED * bouts[-1].mean_return)

    return Search(
        place[preferred],
        place[best],
        learned(preferred),
        learned(best),
        {
            place[task.name]: result.learner.evaluate(task, _GAMES, seed).mean_return
            for task in scenario.tasks
        },
        {place[task.name]: edges[task] for task in scenario.tasks},
    )


def _report(agent: str, runs: Sequence[Search]) -> None:
    def counted(places: list[Place]) -> str:
        return ", ".join(f"{list(place)} ×{n}" for place, n in Counter(places).most_common())

    ranks = [run.rank_correlation for run in runs]
    apart = [run for run in runs if run.best_paying != run.preferred]
    later = sum(run.best_paying_learned > run.preferred_learned for run in apart)
    print(
        f"{agent}, {len(runs)} seeds",
        f"most trained: {counted([run.preferred for run in runs])}",
        f"  learned at step {np.median([run.preferred_learned for run in runs]):,.0f} (median)",
        f"best paying: {counted([run.best_paying for run in runs])}",
        f"  learned at step {np.median([run.best_paying_learned for run in runs]):,.0f} (median)",
        f"  not the most trained in {len(apart)} runs, and learned after it in {later} of those",
        f"Spearman's ρ of return and edges from the most trained: {np.mean(ranks):.2f} "
        f"(from {min(ranks):.2f} to {max(ranks):.2f})",
        sep="\n  ",
        flush=True,
    )
