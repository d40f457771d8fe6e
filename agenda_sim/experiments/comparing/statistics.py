"""Means and speed-ups, with 95% bootstrap intervals."""

import warnings
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Interval = tuple[float, float]

ENOUGH = 10
"""A bootstrap of fewer seeds, or fewer scenarios, gives intervals that are much too narrow."""

_BCA_UP_TO = 2_000
"""BCa's jackknife is quadratic, and past this its correction is negligible."""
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

    with warnings.catch_warnings(action="ignore"):
        found = stats.bootstrap(
            (np.arange(count),),
            statistic,
            batch=max(1, _NUMBERS_AT_ONCE // cost),
            method="BCa" if count <= _BCA_UP_TO else "percentile",
            rng=np.random.default_rng(0),
        )
    if np.isfinite(found.confidence_interval).all():
        return found.confidence_interval
    # BCa is undefined where the samples don't vary.
    low, high = np.percentile(found.bootstrap_distribution, [2.5, 97.5])
    return low, high
