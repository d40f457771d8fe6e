"""Comparing policies: list the arms, tune each, and measure all on the same seeds."""

import os
from collections.abc import Iterable, Mapping
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Any

from ...errors import AgendaSimError
from ...runs.fingerprint import digest
from ...runs.user_learner import LearnerLike
from ...scenario.policy_catalog import builtin_name
from ...scenario.scenario import Scenario, ScenarioLike, load_scenario
from .archive import Archive, continued
from .arms import Arm, ArmLike, Grid, Overrides, axes, list_arms, numbered, trials
from .cell import scenario_of
from .checks import check_counts, check_read, check_settings, check_tuning
from .comparison import Comparison
from .findings import Design
from .graphs import graphs_of
from .journal import Journal
from .packing import Packer
from .tuning import tune_arm, with_settings
from .workers import MAX_RUNS, start_workers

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
    check_counts(seeds=seeds, tune_trials=tune_trials, tune_seeds=tune_seeds, jobs=jobs)
    check_counts(least=0, first_seed=first_seed)
    if time_limit_seconds is not None and not 0 < time_limit_seconds < 1e9:
        raise AgendaSimError(f"the time limit should be above 0, found {time_limit_seconds!r}")
    scenarios = _load(scenario, overrides)
    if policies is None:
        policies = list({arm.name: arm for arm in map(_own_policy, scenarios)}.values())
    listed = (
        [policies] if isinstance(policies, str) or not isinstance(policies, Iterable) else policies
    )
    arms, baselines = list_arms(listed, baseline, axes(sweep or {}))
    grid = axes(tune or {})
    check_tuning(arms, grid, tune_seeds > first_seed, (tune_on, tune_trials) != (None, None))
    practice = scenarios if tune_on is None else _load(tune_on, overrides)
    tried = {arm.name: trials(arm, grid, tune_trials) for arm in arms if grid}
    tuning_runs = sum(map(len, tried.values())) * len(practice) * tune_seeds
    if (runs := len(arms) * len(scenarios) * seeds + tuning_runs) > MAX_RUNS:
        raise AgendaSimError(f"that is {runs:,} runs; the limit is {MAX_RUNS:,}")
    check_settings(arms, grid, [*scenarios, *practice])
    check_read(overrides or {}, arms, grid, scenarios, own_learner=learner is not None)

    packer = Packer([*scenarios, *practice], arms, learner)
    named = dict(zip(numbered(each.name for each in scenarios), scenarios, strict=True))
    search = [packer.cell(each, arms[0]).key for each in practice], tune_seeds
    asked = [
        digest(packer.cell(each, arm).key, grid and (tried[arm.name], search))
        for each in scenarios
        for arm in arms
    ]
    kept = nullcontext(Journal()) if out is None else continued(Path(out).expanduser(), asked)
    with kept as journal, start_workers(journal, jobs, cluster, time_limit_seconds) as workers:
        scenario_of(packer.cell(scenarios[0], arms[0]))  # or else every worker would compile
        tuned = {
            arm.name: tune_arm(workers, packer, arm, tried[arm.name], practice, range(tune_seeds))
            for arm in arms
            if grid
        }
        arms = [with_settings(arm, tuned[arm.name].settings) if grid else arm for arm in arms]
        cells = {name: [packer.cell(each, arm) for arm in arms] for name, each in named.items()}
        measured = range(first_seed, first_seed + seeds)
        flat = [cell for row in cells.values() for cell in row]
        workers.play(flat, measured, "Comparing", detailed=measured[:_SEEDS_DRAWN])

        keys = {
            name: {arm.name: cell.key for arm, cell in zip(arms, row, strict=True)}
            for name, row in cells.items()
        }
        design = Design(measured.start, len(measured), baselines, keys, tuned)
        graphs = {name: partial(graphs_of, each, arms) for name, each in named.items()}
        if isinstance(journal, Archive):
            journal.finish(design, graphs)
    return Comparison(design, journal, graphs)


def _load(given: Scenarios, overrides: Overrides | None) -> list[Scenario]:
    single = isinstance(given, str | Mapping) or not isinstance(given, Iterable)
    sources: Any = [given] if single else given
    scenarios = [load_scenario(source, overrides) for source in sources]
    if not scenarios:
        raise AgendaSimError("there is no scenario to compare on")
    return scenarios


def _own_policy(scenario: Scenario) -> Arm:
    policy, name = scenario.find_policy()
    return Arm(name) if builtin_name(name) else Arm(policy, name)
