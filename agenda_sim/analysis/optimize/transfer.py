"""True transfer between pairs of tasks, read from the runs of a search."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from scipy import stats

from ...graph.potential import potential
from ...scenario.scenario import Scenario
from ..compare.outcome import Outcome
from .search import Trials

_FEWEST_PAIRS = 4


class Transfer(NamedTuple):
    """What learning one task first saves on another."""

    source: str
    destination: str
    potential: float | None
    """Eq. 6, where the tasks have state counts."""
    saving: float
    """The share of the destination's steps that learning the source first saves."""
    net_saving: float
    """The same, with the source's own steps counted."""


def true_transfer(scenario: Scenario, trials: Trials) -> list[Transfer]:
    """The transfer in each pair that some trial began with, unless a run of it missed.

    What follows the pair cannot affect it.
    """
    graph, pairs = scenario.graph, {}
    for sources, runs in trials.items():
        if not sources:
            continue
        source, destination, *_ = *sources, graph.target.name
        alone = trials.get(() if destination == graph.target.name else (destination,))
        if (
            alone
            and all(run.reached for run in (*runs, *alone))
            and (cost := _steps_on(destination, alone))
        ):
            tasks = graph.task(source), graph.task(destination)
            estimate = potential(*tasks) if all(task.factors for task in tasks) else None
            saving = 1 - _steps_on(destination, runs) / cost
            net_saving = saving - _steps_on(source, runs) / cost
            pairs[tasks] = Transfer(source, destination, estimate, saving, net_saving)
    return sorted(pairs.values(), key=lambda pair: -pair.net_saving)


def rank_correlation(pairs: Sequence[Transfer], measure: str) -> float | None:
    """Spearman's ρ between transfer potential and a field of `Transfer`, where it is defined."""
    known = [(p.potential, getattr(p, measure)) for p in pairs if p.potential is not None]
    columns = list(zip(*known, strict=True))
    if len(known) < _FEWEST_PAIRS or any(len(set(column)) == 1 for column in columns):
        return None
    return float(stats.spearmanr(*columns).statistic)


def _steps_on(task: str, runs: Sequence[Outcome]) -> float:
    return fmean(run.tasks.get(task, (0,))[0] for run in runs)
