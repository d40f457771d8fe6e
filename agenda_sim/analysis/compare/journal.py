"""The finished runs of a comparison."""

from collections.abc import Iterable

from .outcome import Outcome


class Journal:
    """A store of outcomes by cell and seed, in memory."""

    def __init__(self, outcomes: Iterable[Outcome] = ()) -> None:
        self._outcomes = {(outcome.cell, outcome.seed): outcome for outcome in outcomes}

    def add(self, outcome: Outcome) -> None:
        """Keep `outcome`, in place of any earlier one of its cell and seed."""
        self._outcomes[outcome.cell, outcome.seed] = outcome

    def has(self, key: str, seed: int) -> bool:
        """Whether that run is done. One that failed is not, so it is tried again."""
        return (key, seed) in self._outcomes and not self._outcomes[key, seed].error

    def outcomes(self, key: str, seeds: Iterable[int]) -> list[Outcome]:
        """The outcomes of a cell, by seed."""
        return [self._outcomes[key, seed] for seed in seeds]
