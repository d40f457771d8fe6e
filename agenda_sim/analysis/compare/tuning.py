"""Tuning: the search that gives each arm its best settings, on seeds that are not measured."""

import math
from collections.abc import Sequence
from dataclasses import replace
from numbers import Real

import numpy as np

from ...errors import AgendaSimError
from ...scenario.scenario import Scenario
from ...scenario.schema import ScenarioFile
from ...scenario.tables import nested, overlay
from .arms import Arm, Overrides
from .findings import Tuned
from .outcome import Outcome
from .packing import Packer
from .workers import Workers


def tune_arm(
    workers: Workers,
    packer: Packer,
    arm: Arm,
    trials: Sequence[Overrides],
    scenarios: Sequence[Scenario],
    seeds: range,
) -> Tuned:
    """The best of `trials` for `arm`, over `scenarios` and `seeds`."""
    cells = [packer.cell(each, with_settings(arm, trial)) for each in scenarios for trial in trials]
    played = workers.play(cells, seeds, f"Tuning {arm.name}")
    costs = np.reshape([_costs(runs) for runs in played], (len(scenarios), len(trials), -1))
    best = dict(trials[np.lexsort(costs.mean(axis=0).T[::-1])[0]])
    steps = sum(outcome.steps for runs in played for outcome in runs)
    edges = [key for key in best if _at_edge(key, best, trials, scenarios[0])]
    return Tuned(best, len(trials), len(cells) * len(seeds), steps, edges)


def with_settings(arm: Arm, settings: Overrides) -> Arm:
    """`arm`, with these overrides too."""
    return replace(arm, overrides={**arm.overrides, **settings})


def _costs(runs: Sequence[Outcome]) -> list[float]:
    """What is minimised, with each later figure settling ties. Tests are held out of tuning too."""
    steps = 0.0 if runs[0].reached is None else np.log1p(np.mean([run.steps for run in runs]))
    returns = [[None if r.error else r.final_return for r in runs], [r.mean_return for r in runs]]
    means = np.array(returns, dtype=float).mean(axis=1)
    return [float(steps), *np.nan_to_num(-means, nan=np.inf)]


def _at_edge(key: str, best: Overrides, trials: Sequence[Overrides], scenario: Scenario) -> bool:
    """Whether the best value of `key` is the least or greatest tried, and others lie beyond."""
    value, tried = best[key], [trial[key] for trial in trials]
    if not all(isinstance(each, Real) and not isinstance(each, bool) for each in tried):
        return False
    if min(tried) == max(tried) or min(tried) < value < max(tried):
        return False
    way = 1 if value == max(tried) else -1
    for beyond in math.nextafter(value, way * math.inf), value + way:
        try:
            ScenarioFile.parse(overlay(scenario.file.model_dump(), nested({key: beyond})))
        except AgendaSimError:
            continue
        return True
    return False
