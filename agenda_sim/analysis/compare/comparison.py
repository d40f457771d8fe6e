"""The result of a comparison."""

import dataclasses
import io
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import msgspec
from rich.console import Console, ConsoleOptions, RenderResult

from .journal import Journal
from .outcome import Outcome
from .summary import Summary, summarise


class Tuned(msgspec.Struct, frozen=True):
    """What tuning chose for an arm, and what the search cost."""

    settings: dict[str, Any]
    trials: int
    runs: int
    steps: int


class Design(msgspec.Struct, frozen=True):
    """Which runs make up a comparison."""

    first_seed: int
    seeds: int
    baselines: dict[str, str]
    """The name of each arm, and of its baseline."""
    cells: dict[str, dict[str, str]]
    """The journal's key for each scenario and arm."""
    tuned: dict[str, Tuned]


class Failure(NamedTuple):
    scenario: str
    arm: str
    seed: int
    error: str


class Comparison:
    """Print it for a table."""

    def __init__(self, design: Design, journal: Journal) -> None:
        self.baselines = design.baselines
        self.tuned = design.tuned
        self.seeds = range(design.first_seed, design.first_seed + design.seeds)
        self.outcomes: Mapping[str, Mapping[str, Sequence[Outcome]]] = {
            scenario: {arm: journal.outcomes(key, self.seeds) for arm, key in keys.items()}
            for scenario, keys in design.cells.items()
        }
        """By scenario, arm and seed."""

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
    def failures(self) -> list[Failure]:
        return [
            Failure(scenario, arm, outcome.seed, outcome.error)
            for scenario, arms in self.outcomes.items()
            for arm, outcomes in arms.items()
            for outcome in outcomes
            if outcome.error
        ]

    def to_json(self) -> dict[str, Any]:
        def plain(arms: Mapping[str, Summary]) -> dict[str, Any]:
            return {name: dataclasses.asdict(summary) for name, summary in arms.items()}

        return {
            "first_seed": self.seeds.start,
            "seeds": len(self.seeds),
            "arms": plain(self.arms),
            "scenarios": {name: plain(arms) for name, arms in self.scenarios.items()},
            "tuned": msgspec.to_builtins(self.tuned),
            "failures": [failure._asdict() for failure in self.failures],
        }

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        from .wording import for_terminal  # which imports this module

        return for_terminal(self, options.max_width)

    def __repr__(self) -> str:
        Console(file=(text := io.StringIO()), width=100, force_jupyter=False).print(self)
        return "\n".join(line.rstrip() for line in text.getvalue().splitlines())

    def _summarise(self, scenarios: list[str]) -> dict[str, Summary]:
        runs = {arm: [self.outcomes[name][arm] for name in scenarios] for arm in self.baselines}
        return {
            arm: summarise(runs[arm], runs[baseline], baseline, arm == baseline)
            for arm, baseline in self.baselines.items()
        }
