"""The search experiment in the Arena: where each agent settles, and what it earns elsewhere."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, cast

import networkx as nx
import numpy as np
from joblib import Parallel, delayed
from scipy.stats import spearmanr

import agenda_sim as sim

from ._results import table

AGENTS = "runner", "fighter"
_IN_NICHE = {"runner": lambda place: place[1:] == (2, 0), "fighter": lambda place: place[2] == 2}

_GAMES = 20
_LEARNED = 0.9
"""A task counts as learned at the first bout that pays this share of what its last one does."""

Place = tuple[Any, ...]
"""Lava, distance and zombies."""


class Search(NamedTuple):
    """What one run of `search` found."""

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
        """Spearman's ρ of a task's return and its distance from the preferred task."""
        return spearmanr(list(self.edges_away.values()), list(self.returns.values())).statistic


def search_both(seeds: range, overrides: Mapping[str, Any]) -> dict[str, list[Search]]:
    """Each agent's search, on each seed."""
    return {
        agent: Parallel(-1)(delayed(_search)(agent, overrides, seed) for seed in seeds)
        for agent in AGENTS
    }


def search_table(searches: Mapping[str, Sequence[Search]]) -> str:
    """A column for each agent."""
    columns = [_column(agent, runs) for agent, runs in searches.items()]
    rows = [[label, *(column[label] for column in columns)] for label in columns[0]]
    return table(["", *map(str.capitalize, searches)], rows)


def _search(agent: str, overrides: Mapping[str, Any], seed: int) -> Search:
    events: list[Any] = []
    scenario = sim.load_scenario(f"arena-{agent}", overrides)
    result = sim.run(scenario, seed=seed, listener=events.append)
    place = {task.name: tuple(task.descriptor.values()) for task in scenario.tasks}
    preferred, best = result.most_trained, result.best_paying
    assert preferred is not None
    assert best is not None
    edges = nx.shortest_path_length(scenario.graph.graph, scenario.graph.task(preferred))

    def learned(name: str) -> int:
        bouts = [e for e in events if isinstance(e, sim.Bout) and e.task == name]
        paid = [(bout.step, bout.mean_return) for bout in bouts if bout.mean_return is not None]
        last = paid[-1][1]
        return next(step for step, earned in paid if earned >= min(last, _LEARNED * last))

    return Search(
        place[preferred],
        place[best],
        learned(preferred),
        learned(best),
        {
            place[task.name]: cast(sim.Learner, result.learner)
            .evaluate(task, _GAMES, seed)
            .mean_return
            for task in scenario.tasks
        },
        {place[task.name]: edges[task] for task in scenario.tasks},
    )


def _column(agent: str, runs: Sequence[Search]) -> dict[str, str]:
    def commonest(places: list[Place]) -> str:
        return ", ".join(f"{list(place)} ×{n}" for place, n in Counter(places).most_common(3))

    ranks = [run.rank_correlation for run in runs]
    apart = [run for run in runs if run.best_paying != run.preferred]
    later = sum(run.best_paying_learned > run.preferred_learned for run in apart)
    in_niche = sum(_IN_NICHE[agent](run.preferred) for run in runs)
    return {
        "Most trained in the paper's niche": f"{in_niche} of {len(runs)}",
        "Most trained": commonest([run.preferred for run in runs]),
        "Learned at step": f"{np.median([r.preferred_learned for r in runs]):,.0f}",
        "Best paying": commonest([run.best_paying for run in runs]),
        "That one learned at step": f"{np.median([r.best_paying_learned for r in runs]):,.0f}",
        "Best paying learned later, where the two differ": f"{later} of {len(apart)}",
        "Spearman's ρ of return and edges away: mean (range)": (
            f"{np.mean(ranks):.2f} ({min(ranks):.2f} to {max(ranks):.2f})"
        ),
    }
