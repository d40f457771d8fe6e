"""A race repeated on many seeds, headless, while the screen goes on."""

import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...analysis.compare import statistics
from ...analysis.compare.compare import FIRST_SEED, SEEDS
from ...engine.session import Session
from ...runs.runner import Run
from .measure import Measure
from .playback import Playback
from .run_view import RunView
from .setup import Setup
from .turns import Turn

_SUMMARY_SECONDS = 0.5


class SeedsSummary(NamedTuple):
    """How the first racer has done against the second, over the seeds so far."""

    seeds: int
    estimate: statistics.Estimate | None
    """Its speed-up; or if not `by_steps`, how much higher its measure is."""
    by_steps: bool
    misses: tuple[int, int]


class ManySeeds(Playback):
    """Both racers on the seeds that `compare` uses, one run after another."""

    total = SEEDS

    def __init__(self, setups: Sequence[Setup], on_rest: Callable[[], object], turn: Turn) -> None:
        super().__init__(setups[0].scenario.graph, on_rest)
        self.summary: SeedsSummary | None = None
        self._setups, self._measure = setups, Measure.deciding(setups[0].scenario)
        self._turn = turn
        self._run: Run | None = None

    @property
    def steps(self) -> int:
        return 0

    def stop(self) -> None:
        super().stop()
        if self._run:
            self._run.stop()

    def _play(self, resources: ExitStack) -> None:
        rows, summarised = [], 0.0
        for seed in range(FIRST_SEED, FIRST_SEED + self.total):
            rows.append([self._figures(replace(setup, seed=seed)) for setup in self._setups])
            if self._stopping:
                return
            if len(rows) == self.total or time.monotonic() - summarised > _SUMMARY_SECONDS:
                self.summary = _summarise(np.array(rows, dtype=float))
                summarised = time.monotonic()

    def _figures(self, setup: Setup) -> tuple[int, bool | None, float | None]:
        """The steps, whether it reached the threshold, and the measure."""
        run_view = RunView(setup.scenario.graph)
        turn = self._turn.another()

        def let_others_run(_: Session) -> None:
            with turn.given_up():
                pass

        with turn:
            self._run = setup.run([run_view.add], [let_others_run])
            result = self._run.result if self._stopping else self._run.play()
        budget = setup.scenario.file.agenda.budget_steps
        steps = result.total_steps if result.reached else budget
        return steps, result.reached, self._measure.latest(run_view)


def _summarise(rows: statistics.Array) -> SeedsSummary:
    """`rows` holds the figures of each seed and racer. What a run lacks is NaN."""
    steps, reached, values = rows.T
    first, second = (reached == 0).sum(axis=1).tolist()
    by_steps, estimate = bool((reached == 1).any()), None
    gains = values[0] - values[1]
    if by_steps:
        estimate = statistics.speedup(steps[1:], steps[:1])
    elif not np.isnan(gains).all():
        estimate = statistics.mean(gains[None, ~np.isnan(gains)])
    if estimate and len(rows) < statistics.FEWEST_FOR_VERDICT:
        estimate = estimate._replace(interval=None)
    return SeedsSummary(len(rows), estimate, by_steps, (first, second))
