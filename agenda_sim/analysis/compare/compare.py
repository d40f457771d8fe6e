"""Comparing policies: line up the arms, tune each, and measure all on the same seeds."""

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ...errors import AgendaSimError
from ...runs.runner import resolve_policy
from ...runs.user_learner import LearnerLike
from ...scenario.policy_catalog import builtin_name
from ...scenario.scenario import Scenario, ScenarioLike, load_scenario
from .archive import Archive, continued
from .arms import Arm, ArmLike, Grid, Overrides, axes, line_up, numbered, trials
from .cell import vary, warm_up
from .comparison import Comparison, Design, Tuned
from .journal import Journal
from .outcome import Outcome
from .packing import Packer, digest
from .workers import MAX_RUNS, Workers, hire

SEEDS = 100
FIRST_SEED = 1_000
TUNE_SEEDS = 20
_SEEDS_DRAWN = 1_000
"""Only so many seeds keep their curves, so that memory stays small."""

Scenarios = ScenarioLike | Iterable[ScenarioLike]


def compare(
    scenario: Scenarios,
    policies: Iterable[ArmLike] | ArmLike | None = None,
    seeds: int = SEEDS,
    *,
    first_seed: int = FIRST_SEED,
    baseline: ArmLike = "scratch",
    overrides: Overrides | None = None,
    learner: LearnerLike | None = None,
    sweep: Grid | None = None,
    tune: Grid | None = None,
    tune_trials: int | None = None,
    tune_seeds: int = TUNE_SEEDS,
    tune_on: Scenarios | None = None,
    jobs: int | None = None,
    cluster: str | None = None,
    time_limit_seconds: float | None = None,
    out: str | os.PathLike[str] | None = None,
) -> Comparison:
    """Compare `policies`, or the scenario's own, with `baseline` on one scenario or a list.

    `sweep` and `tune` map dotted keys to lists of values. A sweep gives a row for each
    combination. Tuning gives each arm its best combination, or the best of `tune_trials` random
    ones, judged on seeds from 0 and on the scenarios `tune_on`, or else on the same ones.

    Runs are shared among `jobs` processes, or the workers of the Dask scheduler at the address
    `cluster`. The folder `out` keeps finished runs, and a second call continues from them.
    """
    _check_counts(seeds=seeds, tune_trials=tune_trials, tune_seeds=tune_seeds, jobs=jobs)
    _check_counts(least=0, first_seed=first_seed)
    if time_limit_seconds is not None and not 0 < time_limit_seconds < 1e9:
        raise AgendaSimError(f"the time limit should be above 0, found {time_limit_seconds!r}")
    scenarios = _load(scenario, overrides)
    if policies is None:
        policies = list({arm.name: arm for arm in map(_own_policy, scenarios)}.values())
    listed = (
        [policies] if isinstance(policies, str) or not isinstance(policies, Iterable) else policies
    )
    arms, baselines = line_up(listed, baseline, axes(sweep or {}))
    grid = axes(tune or {})
    _check_tuning(arms, grid, tune_seeds > first_seed, (tune_on, tune_trials) != (None, None))
    practice = scenarios if tune_on is None else _load(tune_on, overrides)
    tried = {arm.name: trials(arm, grid, tune_trials) for arm in arms if grid}
    tuning_runs = sum(map(len, tried.values())) * len(practice) * tune_seeds
    if (runs := len(arms) * len(scenarios) * seeds + tuning_runs) > MAX_RUNS:
        raise AgendaSimError(f"that is {runs:,} runs; the limit is {MAX_RUNS:,}")
    _check_settings(arms, grid, [*scenarios, *practice])

    packer = Packer([*scenarios, *practice], arms, learner)
    named = dict(zip(numbered(each.name for each in scenarios), scenarios, strict=True))
    search = [packer.cell(each, arms[0]).key for each in practice], tune_seeds
    asked = [
        digest(packer.cell(each, arm).key, grid and (tried[arm.name], search))
        for each in scenarios
        for arm in arms
    ]
    kept = nullcontext(Journal()) if out is None else continued(Path(out).expanduser(), asked)
    with kept as journal, hire(journal, jobs, cluster, time_limit_seconds) as workers:
        warm_up(scenarios[0], packer.learner)  # or else every worker would compile
        tuned = _tune(workers, packer, arms, tried, practice, range(tune_seeds)) if grid else {}
        arms = [_with(arm, tuned[arm.name].settings) if grid else arm for arm in arms]
        cells = {name: [packer.cell(each, arm) for arm in arms] for name, each in named.items()}
        measured = range(first_seed, first_seed + seeds)
        flat = [cell for row in cells.values() for cell in row]
        workers.play(flat, measured, "Comparing", detailed=measured[:_SEEDS_DRAWN])

        keys = {
            name: {arm.name: cell.key for arm, cell in zip(arms, row, strict=True)}
            for name, row in cells.items()
        }
        design = Design(measured.start, len(measured), baselines, keys, tuned)
        if isinstance(journal, Archive):
            journal.finish(design, named, arms)
    return Comparison(design, journal)


def _tune(
    workers: Workers,
    packer: Packer,
    arms: Sequence[Arm],
    tried: Mapping[str, list[Overrides]],
    scenarios: Sequence[Scenario],
    seeds: range,
) -> dict[str, Tuned]:
    tuned = {}
    for number, arm in enumerate(arms, 1):
        settings = tried[arm.name]
        flat = [packer.cell(each, _with(arm, trial)) for each in scenarios for trial in settings]
        played = workers.play(flat, seeds, f"Tuning arm {number} of {len(arms)}")
        costs = np.reshape([_cost(runs) for runs in played], (len(scenarios), -1)).mean(axis=0)
        steps = sum(outcome.steps for runs in played for outcome in runs)
        best = dict(settings[int(costs.argmin())])
        tuned[arm.name] = Tuned(best, len(settings), len(flat) * len(seeds), steps)
    return tuned


def _cost(runs: Sequence[Outcome]) -> float:
    """The log of the mean steps, or without a threshold, minus the mean return."""
    if runs[0].reached is not None:
        return float(np.log1p(np.mean([run.steps for run in runs])))
    return float(np.mean([np.inf if r.mean_return is None else -r.mean_return for r in runs]))


def _with(arm: Arm, settings: Overrides) -> Arm:
    return replace(arm, overrides={**arm.overrides, **settings})


def _load(given: Scenarios, overrides: Overrides | None) -> list[Scenario]:
    single = isinstance(given, str | Mapping) or not isinstance(given, Iterable)
    sources: Any = [given] if single else given
    scenarios = [load_scenario(source, overrides) for source in sources]
    if not scenarios:
        raise AgendaSimError("there is no scenario to compare on")
    return scenarios


def _own_policy(scenario: Scenario) -> Arm:
    policy, name = resolve_policy(scenario, None)
    return Arm(name) if builtin_name(name) else Arm(policy, name)


def _check_counts(least: int = 1, **counts: Any) -> None:
    for name, count in counts.items():
        whole = isinstance(count, int | np.integer) and least <= count < 2**62
        if count is not None and not whole:
            raise AgendaSimError(
                f"{name} should be a whole number from {least} up, found {count!r}"
            )


def _check_tuning(arms: Sequence[Arm], grid: Grid, overlapping: bool, configured: bool) -> None:
    if not grid and (configured or any(arm.tune for arm in arms)):
        raise AgendaSimError("tuning needs keys that every arm tunes, such as learner.alpha")
    if grid and overlapping:
        raise AgendaSimError("the tuning seeds overlap the measured ones; raise the first seed")
    for arm in arms:
        if both := arm.overrides.keys() & {*grid, *arm.tune}:
            raise AgendaSimError(f"{min(both)} is both set and tuned for {arm.name}")


def _check_settings(arms: Sequence[Arm], grid: Grid, scenarios: Sequence[Scenario]) -> None:
    """Find a mistaken key or value now, not after an hour of runs."""
    variants = {repr(arm.overrides): arm.overrides for arm in arms}
    for each in (grid, *(axes(arm.tune) for arm in arms)):
        variants |= {repr({k: v}): {k: v} for k, values in each.items() for v in values}
    keys = {key.lower() for overrides in variants.values() for key in overrides}
    if fixed := keys & {"seed", "agenda.policy"}:
        raise AgendaSimError(f"{min(fixed)} cannot vary by arm; give the policies and the seeds")
    varied = [vary(scenarios[0], Arm("", overrides=overrides)) for overrides in variants.values()]
    if len({each.threshold is None for each in (*scenarios, *varied)}) > 1:
        raise AgendaSimError("either every scenario and arm needs a threshold, or none")
