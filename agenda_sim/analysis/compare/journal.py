"""The finished runs of a comparison."""

from collections.abc import Iterable

from .outcome import Outcome


class Journal:
    """Outcomes by cell and seed, in memory."""

    def __init__(self, outcomes: Iterable[Outcome] = ()) -> None:
        self._outcomes = {(outcome.cell, outcome.seed): outcome for outcome in outcomes}

    def add(self, outcome: Outcome) -> None:
        self._outcomes[outcome.cell, outcome.seed] = outcome

    def has(self, key: str, seed: int) -> bool:
        """A run that failed does not count, so it is tried again when a comparison continues."""
        return (key, seed) in self._outcomes and not self._outcomes[key, seed].error

    def outcomes(self, key: str, seeds: Iterable[int]) -> list[Outcome]:
        return [self._outcomes[key, seed] for seed in seeds]
