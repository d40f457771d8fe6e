"""The figures of one arm, beside its baseline."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from . import statistics
from .outcome import Outcome
from .statistics import Array, Estimate, Interval

Runs = Sequence[Sequence[Outcome]]
"""A row a scenario, and a column a seed."""


@dataclass(frozen=True)
class Summary:
    """Over several scenarios, `mean_steps` and `speedup` are geometric means."""

    baseline: str
    runs: int
    reached: int | None
    failed: int
    mean_steps: float
    ci: Interval | None
    speedup: float | None
    speedup_ci: Interval | None
    source_steps: float
    target_steps: float
    critical_steps: float
    seconds: float | None
    jump_start: float | None
    """The greedy return on first entering the target, less the baseline's."""
    final_return: float | None
    mean_return: float | None
    return_ci: Interval | None
    gain: float | None
    """Without a threshold: `mean_return` less the baseline's."""
    gain_ci: Interval | None
    verdict: str


def summarise(runs: Runs, baseline: Runs, baseline_name: str, is_baseline: bool) -> Summary:
    flat = [outcome for row in runs for outcome in row]
    racing = flat[0].reached is not None
    steps = _table(runs, "steps")
    total = statistics.geometric_mean(steps)
    speedup = earned = gain = None
    if racing and is_baseline:
        speedup = Estimate(1.0, total.interval and (1.0, 1.0))
    elif racing:
        speedup = statistics.speedup(_table(baseline, "steps"), steps)
    else:
        returns = _table(runs, "mean_return")
        earned, gain = _complete(returns), _complete(returns - _table(baseline, "mean_return"))

    def part(field: str) -> float:
        """In proportion to the total, so that parts add up to it over several scenarios too."""
        shares = _table(runs, field).sum(axis=1) / np.maximum(1, steps.sum(axis=1))
        return total.value * float(shares.mean())

    failed = sum(bool(outcome.error) for outcome in flat)
    if failed == len(flat):
        verdict = "every run failed"
    elif is_baseline:
        verdict = "baseline"
    elif racing and not any(o.reached for table in (runs, baseline) for r in table for o in r):
        verdict = "not significant: no run reached the threshold"
    else:
        verdict = _verdict(speedup or gain, racing, max(steps.shape))
    return Summary(
        baseline=baseline_name,
        runs=len(flat),
        reached=sum(bool(outcome.reached) for outcome in flat) if racing else None,
        failed=failed,
        mean_steps=total.value,
        ci=total.interval,
        speedup=speedup and speedup.value,
        speedup_ci=speedup and speedup.interval,
        source_steps=part("source_steps"),
        target_steps=total.value - part("source_steps"),
        critical_steps=part("critical_steps"),
        seconds=_known_mean(_table(runs, "seconds")),
        jump_start=_known_mean(_table(runs, "first_return") - _table(baseline, "first_return")),
        final_return=_known_mean(_table(runs, "final_return")),
        mean_return=earned.value if earned else _known_mean(_table(runs, "mean_return")),
        return_ci=earned and earned.interval,
        gain=gain and gain.value,
        gain_ci=gain and gain.interval,
        verdict=verdict,
    )


def _verdict(difference: Estimate | None, racing: bool, samples: int) -> str:
    if difference is None:
        return "no episode finished"
    if difference.interval is None or samples < statistics.ENOUGH:
        return "not significant: too few seeds"
    low, high = difference.interval
    even, better, worse = (1, "faster", "slower") if racing else (0, "earns more", "earns less")
    return better if low > even else worse if high < even else "not significant"


def _table(runs: Runs, field: str) -> Array:
    """NaN where a run has no such figure."""
    return np.array([[getattr(outcome, field) for outcome in row] for row in runs], dtype=float)


def _known_mean(table: Array) -> float | None:
    known = table[~np.isnan(table)]
    return float(known.mean()) if known.size else None


def _complete(table: Array) -> Estimate | None:
    """The mean over the seeds that have a figure in every scenario."""
    known = table[:, ~np.isnan(table).any(axis=0)]
    return statistics.mean(known) if known.size else None
