"""The finished runs of a comparison, and the folder that keeps them."""

from collections.abc import Iterable

from .outcome import Outcome


class Journal:
    """Outcomes by cell and seed, in memory."""

    def __init__(self) -> None:
        self._outcomes: dict[tuple[str, int], Outcome] = {}

    def add(self, key: str, outcome: Outcome) -> None:
        self._outcomes[key, outcome.seed] = outcome

    def has(self, key: str, seed: int) -> bool:
        """A run that failed does not count, so it is tried again when a comparison continues."""
        return (key, seed) in self._outcomes and not self._outcomes[key, seed].error

    def outcomes(self, key: str, seeds: Iterable[int]) -> list[Outcome]:
        return [self._outcomes[key, seed] for seed in seeds if (key, seed) in self._outcomes]
