"""The findings of a comparison: every run's outcome, and each arm's figures."""

import dataclasses
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from typing import Any, NamedTuple

import msgspec

from ...runs.result import Result
from .graphs import Graphs, graphs_of
from .journal import Journal
from .outcome import CriticalPath, Outcome, outcome_of
from .summary import Measure, Summary, best_measure, summarise


class Tuned(msgspec.Struct, frozen=True):
    """The settings that tuning chose for an arm, and what the search cost."""

    settings: dict[str, Any]
    trials: int
    runs: int
    steps: int
    at_edge: list[str] = []
    """The keys whose chosen value is the least or the greatest tried, and could go further."""


class Design(msgspec.Struct, frozen=True):
    """The list of the runs that make up a comparison."""

    first_seed: int
    seeds: int
    baselines: dict[str, str]
    """The name of each arm, and of its baseline."""
    cells: dict[str, dict[str, str]]
    """The journal's key for each scenario and arm."""
    tuned: dict[str, Tuned]
    earlier_rules: bool = False
    """Whether it was made by version 0.1, which judged runs differently."""


class Failure(NamedTuple):
    """A run that raised an error, or overran its time."""

    scenario: str
    arm: str
    seed: int
    error: str


class Findings:
    """The runs of a comparison and their statistics, apart from any way of showing them."""

    def __init__(
        self, design: Design, journal: Journal, graphs: Mapping[str, Callable[[], Graphs]] = {}
    ) -> None:
        self.graphs = graphs
        """For each scenario that has figures, the function that gives its graphs."""
        self.baselines = design.baselines
        self.tuned = design.tuned
        self.earlier_rules = design.earlier_rules
        self.seeds = range(design.first_seed, design.first_seed + design.seeds)
        self.outcomes: Mapping[str, Mapping[str, Sequence[Outcome]]] = {
            scenario: {arm: journal.outcomes(key, self.seeds) for arm, key in keys.items()}
            for scenario, keys in design.cells.items()
        }
        """The outcomes by scenario, arm and seed."""

    @staticmethod
    def of_run(result: Result, path: CriticalPath) -> "Findings":
        """One run, as a comparison of one arm on one seed."""
        outcome, scenario, arm = outcome_of(result, path, True), result.scenario, result.policy
        design = Design(result.seed, 1, {arm: arm}, {scenario.name: {arm: outcome.cell}}, {})
        return Findings(design, Journal([outcome]), {scenario.name: partial(graphs_of, scenario)})

    @cached_property
    def ranked_by(self) -> Measure:
        """The figure that the verdicts and the ranking are about."""
        by_arm = (runs for arms in self.outcomes.values() for runs in arms.values())
        return best_measure([run for runs in by_arm for run in runs])

    @cached_property
    def arms(self) -> Mapping[str, Summary]:
        """Each arm's figures, over all the scenarios."""
        return self._summarise(list(self.outcomes))

    @cached_property
    def scenarios(self) -> Mapping[str, Mapping[str, Summary]]:
        """Each arm's figures on each scenario."""
        if len(self.outcomes) == 1:
            return dict.fromkeys(self.outcomes, self.arms)
        return {name: self._summarise([name]) for name in self.outcomes}

    @property
    def ranking(self) -> list[str]:
        """The names of the arms, the best first."""
        sign = 1 if self.ranked_by == "mean_steps" else -1

        def place(name: str) -> tuple[float, float]:
            figure = getattr(arm := self.arms[name], self.ranked_by)
            return float("inf") if figure is None else sign * figure, arm.mean_steps

        return sorted(self.arms, key=place)

    @property
    def failures(self) -> list[Failure]:
        """Every run that failed."""
        return [
            Failure(scenario, arm, outcome.seed, outcome.error)
            for scenario, arms in self.outcomes.items()
            for arm, outcomes in arms.items()
            for outcome in outcomes
            if outcome.error
        ]

    def to_json(self) -> dict[str, Any]:
        """The figures as plain values, as `compare --json` prints them."""

        def plain(arms: Mapping[str, Summary]) -> dict[str, Any]:
            return {name: dataclasses.asdict(summary) for name, summary in arms.items()}

        return {
            "first_seed": self.seeds.start,
            "seeds": len(self.seeds),
            "ranked_by": self.ranked_by,
            "ranking": self.ranking,
            "arms": plain(self.arms),
            "scenarios": {name: plain(arms) for name, arms in self.scenarios.items()},
            "tuned": msgspec.to_builtins(self.tuned),
            "failures": [failure._asdict() for failure in self.failures],
        }

    def _summarise(self, scenarios: list[str]) -> dict[str, Summary]:
        runs = {arm: [self.outcomes[name][arm] for name in scenarios] for arm in self.baselines}
        return {
            arm: summarise(runs[arm], runs[baseline], baseline, self.ranked_by)
            for arm, baseline in self.baselines.items()
        }
