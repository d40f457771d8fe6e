"""Confirming a pass: a sequential test of a threshold, on fresh episodes.

A run checks its target hundreds of times, so by luck alone some check passes. The test here plays
twice as many episodes at each look, and stops as soon as the answer is clear. An agent that is more
than `TOLERANCE` below the threshold passes in at most `RISK` of whole runs.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

from ..learning.learner import Evaluation
from .settings import Threshold

RISK = 0.05
TOLERANCE = 0.025
"""A success rate, or a share of the range of returns."""

_LOOKS = 12
_BATCHES_PER_LOOK = 8
"""A learner reports only means, so the spread of returns is found from the means of batches."""
_FIRST_BATCH_EPISODES = 2
_PATIENT_EPISODES = 256
"""From so many episodes on, a mean below the threshold fails, however close it is."""


class Sample(NamedTuple):
    """Some episodes, pooled."""

    mean: Evaluation
    episodes: int
    deviation: float
    """The standard deviation of one episode's return."""

    def may_meet(self, threshold: Threshold) -> bool:
        """Whether it is no more than one standard error below `threshold`."""
        rate, root = threshold.success_rate or 0.0, math.sqrt(self.episodes)
        won = self.mean.success_rate
        hopeful = Evaluation(
            self.mean.mean_return + self.deviation / root,
            won and won + math.sqrt(rate * (1 - rate)) / root,
            0,
        )
        return threshold.met_by(hopeful)

    def surely_meets(self, threshold: Threshold, return_range: float, evidence: float) -> bool:
        """Whether luck would give this sample with a chance below exp(−`evidence`)."""
        if not threshold.met_by(self.mean):
            return False
        if threshold.success_rate is not None:  # Chernoff's bound
            too_low = max(threshold.success_rate - TOLERANCE, threshold.success_rate / 2)
            if self.episodes * _divergence(self.mean.success_rate, too_low) < evidence:
                return False
        if threshold.mean_return is not None:  # a bound like Bernstein's
            if self.episodes * TOLERANCE < evidence:
                return False  # a rare kind of episode, with any return, may not have come up yet
            scale = max(return_range, 2 * self.deviation)
            share = evidence / self.episodes
            least = self.mean.mean_return - self.deviation * math.sqrt(2 * share) - scale * share
            return threshold.met_by(self.mean._replace(mean_return=least + TOLERANCE * scale))
        return True


def confirm(
    play: Callable[[int, int], Evaluation], threshold: Threshold, return_range: float, attempt: int
) -> tuple[bool, Sample]:
    """Whether the agent meets `threshold`, and the episodes that showed it.

    `play(episodes, batch)` plays new episodes for each number of a batch. `attempt` counts the
    confirmations of this run from 1: each takes a smaller part of the risk, so the sum is bounded.
    """
    evidence = math.log(attempt * (attempt + 1) * _LOOKS / RISK)
    batches: list[tuple[int, Evaluation]] = []
    for look in range(_LOOKS):
        size = _FIRST_BATCH_EPISODES << max(0, look - 1)
        for _ in range(_BATCHES_PER_LOOK):
            batches.append((size, play(size, len(batches))))
        sample = _pooled(batches)
        if sample.surely_meets(threshold, return_range, evidence):
            return True, sample
        patient = sample.episodes < _PATIENT_EPISODES
        if not (sample.may_meet(threshold) if patient else threshold.met_by(sample.mean)):
            break
    return False, sample


def _pooled(batches: list[tuple[int, Evaluation]]) -> Sample:
    episodes = sum(size for size, _ in batches)
    earned = math.fsum(size * found.mean_return for size, found in batches) / episodes
    won = math.fsum(size * found.success_rate for size, found in batches) / episodes
    squares = math.fsum(size * (found.mean_return - earned) ** 2 for size, found in batches)
    steps = sum(found.steps for _, found in batches)
    return Sample(Evaluation(earned, won, steps), episodes, math.sqrt(squares / (len(batches) - 1)))


def _divergence(p: float, q: float) -> float:
    """The Kullback-Leibler divergence of a coin that wins with chance `p` from one with `q`."""
    return sum(a * math.log(a / b) for a, b in ((p, q), (1 - p, 1 - q)) if a > 0)
