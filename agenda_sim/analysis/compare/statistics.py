"""Means and speed-ups, with 95% intervals."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Interval = tuple[float, float]

FEWEST_FOR_BOOTSTRAP = 10
"""A bootstrap of fewer seeds, or fewer scenarios, gives intervals that are much too narrow."""
FEWEST_FOR_VERDICT = 5

_NUMBERS_AT_ONCE = 2_000_000


class Estimate(NamedTuple):
    """A figure and its 95% interval."""

    value: float
    interval: Interval | None
    """None from a single sample."""


def mean(samples: Array) -> Estimate:
    """The mean over scenarios (rows) and seeds (columns)."""
    return _estimate([samples], lambda means: means)


def geometric_mean(samples: Array) -> Estimate:
    """The geometric mean, over scenarios, of the mean over seeds."""
    found = _estimate([samples], _log, np.exp)
    if len(samples) > 1:
        return found
    value = float(samples.mean())  # exactly, and not by way of its logarithm
    return Estimate(value, found.interval and _holding(value, *found.interval))


def speedup(baseline: Array, steps: Array) -> Estimate:
    """The geometric mean, over scenarios, of the baseline's mean steps over the arm's."""
    return _estimate([baseline, steps], lambda base, arm: _log(base) - _log(arm), np.exp)


def resamples_scenarios(count: int) -> bool:
    """Whether an interval over so many scenarios resamples them, and not the seeds."""
    return count >= FEWEST_FOR_BOOTSTRAP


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
    elif seeds >= FEWEST_FOR_BOOTSTRAP:
        ends = _bootstrap(seeds, of_seeds, scenarios * seeds)
    elif seeds > 1:
        ends = _jackknife(seeds, of_seeds, scores.mean())
    else:
        return Estimate(value, None)
    return Estimate(value, _holding(value, *(float(finish(end)) for end in ends)))


def _holding(value: float, low: float, high: float) -> Interval:
    return min(low, value), max(high, value)


def _jackknife(count: int, statistic: Callable[..., Array], centre: float) -> Interval:
    """Student's t interval with the jackknife's standard error, which for a mean is the usual."""
    from scipy import special

    all_but_one = statistic(np.array([np.delete(np.arange(count), i) for i in range(count)]), -1)
    half = special.stdtrit(count - 1, 0.975) * np.sqrt((count - 1) * all_but_one.var())
    return centre - half, centre + half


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
