"""Means and speed-ups, with 95% bootstrap intervals."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Interval = tuple[float, float]

ENOUGH = 10
"""A bootstrap of fewer seeds, or fewer scenarios, gives intervals that are much too narrow."""

_NUMBERS_AT_ONCE = 2_000_000


class Estimate(NamedTuple):
    value: float
    interval: Interval | None
    """None from a single sample."""


def mean(samples: Array) -> Estimate:
    """The mean over scenarios (rows) and seeds (columns)."""
    return _estimate([samples], lambda means: means)


def geometric_mean(samples: Array) -> Estimate:
    """The geometric mean, over scenarios, of the mean over seeds."""
    return _estimate([samples], _log, np.exp) if len(samples) > 1 else mean(samples)


def speedup(baseline: Array, steps: Array) -> Estimate:
    """The geometric mean, over scenarios, of the baseline's mean steps over the arm's."""
    return _estimate([baseline, steps], lambda base, arm: _log(base) - _log(arm), np.exp)


def resamples_scenarios(count: int) -> bool:
    return count >= ENOUGH


def _log(steps: Array) -> Array:
    return np.log(np.maximum(steps, 1))  # a threshold may be met before the first step


def _estimate(
    tables: list[Array], score: Callable[..., Array], finish: Callable[[Any], Any] = float
) -> Estimate:
    """`finish` of the mean over scenarios of `score`, a function of each table's mean over seeds.

    Seeds are resampled in step across arms and scenarios, as runs that share a seed are related.
    """
    scenarios, seeds = tables[0].shape
    scores = score(*(table.mean(axis=1) for table in tables))
    value = float(finish(scores.mean()))

    def of_scenarios(chosen: NDArray[np.int64], axis: int) -> Array:
        return scores[chosen].mean(axis)

    def of_seeds(chosen: NDArray[np.int64], axis: int) -> Array:
        return score(*(table[:, chosen].mean(axis) for table in tables)).mean(0)

    if resamples_scenarios(scenarios):
        ends = _bootstrap(scenarios, of_scenarios, scenarios)
    elif seeds > 1:
        ends = _bootstrap(seeds, of_seeds, scenarios * seeds)
    else:
        return Estimate(value, None)
    low, high = (float(finish(end)) for end in ends)
    return Estimate(value, (min(low, value), max(high, value)))


def _bootstrap(count: int, statistic: Callable[..., Array], cost: int) -> Interval:
    from scipy import stats  # slow to import, and workers don't need it

    # The plain percentiles are too narrow for small samples, so widen them as Student's t does
    # (Hesterberg's expanded interval). On skewed step counts they cover better than BCa's.
    spread = np.sqrt(count / (count - 1)) * stats.t.ppf(0.975, count - 1)
    found = stats.bootstrap(
        (np.arange(count),),
        statistic,
        batch=max(1, _NUMBERS_AT_ONCE // cost),
        confidence_level=1 - 2 * stats.norm.sf(spread),
        method="percentile",
        rng=np.random.default_rng(0),
    )
    return found.confidence_interval
