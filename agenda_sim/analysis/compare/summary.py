"""The figures of one arm, beside its baseline."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, Literal

import numpy as np

from . import statistics
from .outcome import Outcome
from .statistics import Array, Estimate, Interval

Runs = Sequence[Sequence[Outcome]]
"""A row for each scenario, and a column for each seed."""
Measure = Literal["test_success", "mean_steps", "final_return", "mean_return"]
Bound = Literal["lower", "upper", "neither"]

_BETTER_AND_WORSE: dict[Measure, tuple[str, str]] = {
    "test_success": ("wins more", "wins less"),
    "mean_steps": ("faster", "slower"),
    "final_return": ("earns more", "earns less"),
    "mean_return": ("earns more", "earns less"),
}
_BOUNDS: dict[tuple[bool, bool], Bound] = {
    (True, False): "lower",
    (False, True): "upper",
    (True, True): "neither",
}
"""What a speed-up is, by whether the baseline missed a run and whether the arm did."""


@dataclass(frozen=True)
class TestSummary:
    """An arm's last evaluation on one test."""

    success_rate: float | None
    success_ci: Interval | None
    mean_return: float | None


@dataclass(frozen=True)
class TargetSummary:
    """An arm's figures on one target."""

    final_return: float | None
    final_success: float | None
    forgetting: float | None
    forward_transfer: float | None


@dataclass(frozen=True)
class Summary:
    """An arm's figures. A mean is over all of its runs, and is None if any run lacks the figure.

    Over several scenarios, `mean_steps` and `speedup` are geometric means.
    """

    baseline: str
    runs: int
    reached: int | None
    failed: int
    mean_steps: float
    ci: Interval | None
    speedup: float | None
    speedup_ci: Interval | None
    speedup_is_bound: bool
    """Whether the baseline missed the threshold in any run."""
    speedup_bound: Bound | None
    """Which bound `speedup` is on the true one; None if no run missed, so that it is exact."""
    source_steps: float
    target_steps: float
    critical_steps: float
    seconds: float | None
    jump_start: float | None
    """The evaluated return on first training on the target, less the baseline's."""
    final_return: float | None
    final_return_ci: Interval | None
    final_success: float | None
    mean_return: float | None
    """The mean return of a training episode, on any task."""
    return_ci: Interval | None
    test_success: float | None
    """The share of held-out episodes won at the end, as a mean over the tests."""
    test_success_ci: Interval | None
    gain: float | None
    """The figure that the arms are ranked by, less the baseline's. None if that is steps."""
    gain_ci: Interval | None
    forgetting: float | None
    forward_transfer: float | None
    verdict: str
    tests: dict[str, TestSummary]
    targets: dict[str, TargetSummary]


def best_measure(runs: Sequence[Outcome]) -> Measure:
    """The figure to rank by: tests, steps to a threshold, the last evaluation, or else training."""
    whole = [run for run in runs if not run.error]
    if whole and all(run.tests for run in whole):
        return "test_success"
    if runs[0].reached is not None:
        return "mean_steps"
    return "final_return" if all(run.final_return is not None for run in whole) else "mean_return"


def summarise(runs: Runs, baseline: Runs, baseline_name: str, measure: Measure) -> Summary:
    """The summary of `runs`. For the baseline itself, `runs` is `baseline`."""
    flat = [outcome for row in runs for outcome in row]
    has_threshold = flat[0].reached is not None
    steps = _table(runs, "steps")
    total = statistics.geometric_mean(steps)
    speedup = gain = bound = None
    if has_threshold and runs is baseline:
        speedup = Estimate(1.0, total.interval and (1.0, 1.0))
    elif has_threshold:
        speedup = statistics.speedup(_table(baseline, "steps"), steps)
        bound = _BOUNDS.get(
            (not _table(baseline, "reached").all(), not all(r.reached for r in flat))
        )
    if measure != "mean_steps":
        gain = _estimate(_table(runs, measure) - _table(baseline, measure))
    final, trained = (
        # A bootstrap is slow, so only the figure that is shown with an interval gets one.
        _estimate(_table(runs, name), with_interval=not has_threshold)
        for name in ("final_return", "mean_return")
    )
    tested = _share(_table(runs, "test_success"))

    def part(field: str) -> float:
        """In proportion to the total, so that parts add up to it over several scenarios too."""
        shares = _table(runs, field).sum(axis=1) / np.maximum(1, steps.sum(axis=1))
        return total.value * float(shares.mean())

    failed = sum(bool(outcome.error) for outcome in flat)
    if failed == len(flat):
        verdict = "every run failed"
    elif runs is baseline:
        verdict = "baseline"
    elif measure != "mean_steps":
        verdict = _verdict(gain, measure, max(steps.shape))
    elif not _table([*runs, *baseline], "reached").any():
        verdict = "not significant: no run reached the threshold"
    else:
        verdict = _within_budget(_verdict(speedup, measure, max(steps.shape)), bound)
    return Summary(
        baseline=baseline_name,
        runs=len(flat),
        reached=sum(bool(outcome.reached) for outcome in flat) if has_threshold else None,
        failed=failed,
        mean_steps=total.value,
        ci=total.interval,
        speedup=speedup and speedup.value,
        speedup_ci=speedup and speedup.interval,
        speedup_is_bound=bound in ("lower", "neither"),
        speedup_bound=bound,
        source_steps=part("source_steps"),
        target_steps=total.value - part("source_steps"),
        critical_steps=part("critical_steps"),
        seconds=_mean(_table(runs, "seconds")),
        jump_start=_mean(_table(runs, "first_return") - _table(baseline, "first_return")),
        final_return=final and final.value,
        final_return_ci=final and final.interval,
        final_success=_mean(_table(runs, "final_success")),
        mean_return=trained and trained.value,
        return_ci=trained and trained.interval,
        test_success=tested and tested.value,
        test_success_ci=tested and tested.interval,
        gain=gain and gain.value,
        gain_ci=gain and gain.interval,
        forgetting=_mean(_table(runs, "forgetting")),
        forward_transfer=_mean(_table(runs, "forward_transfer")),
        verdict=verdict,
        tests={name: _of_test(runs, name) for name in _names(flat, "tests")},
        targets={name: _of_target(runs, name) for name in _names(flat, "targets")},
    )


def _verdict(difference: Estimate | None, measure: Measure, samples: int) -> str:
    if difference is None:
        return "unknown: some runs have no figure"
    if difference.interval is None or samples < statistics.FEWEST_FOR_VERDICT:
        return "not significant: too few seeds"
    (low, high), (better, worse) = difference.interval, _BETTER_AND_WORSE[measure]
    even = 1 if measure == "mean_steps" else 0
    return better if low > even else worse if high < even else "not significant"


def _within_budget(verdict: str, bound: Bound | None) -> str:
    """A missed run of the side that seems to win could have taken any time, and turned it round."""
    certain = {"faster": (None, "lower"), "slower": (None, "upper")}
    return verdict if bound in certain.get(verdict, (bound,)) else f"{verdict} within the budget"


def _of_test(runs: Runs, name: str) -> TestSummary:
    won = _share(_part(runs, "tests", name, "success_rate"))
    earned = _mean(_part(runs, "tests", name, "mean_return"))
    return TestSummary(won and won.value, won and won.interval, earned)


def _of_target(runs: Runs, name: str) -> TargetSummary:
    fields = "mean_return", "success_rate", "forgetting", "forward_transfer"
    return TargetSummary(*(_mean(_part(runs, "targets", name, field)) for field in fields))


def _names(runs: Sequence[Outcome], group: str) -> list[str]:
    return list(dict.fromkeys(name for run in runs for name in getattr(run, group)))


def _part(runs: Runs, group: str, name: str, field: str) -> Array:
    return _table(runs, lambda run: getattr(getattr(run, group).get(name), field, None))


def _table(runs: Runs, figure: str | Callable[[Outcome], Any]) -> Array:
    """That figure of each run, and NaN where a run lacks it."""
    read = attrgetter(figure) if isinstance(figure, str) else figure
    return np.array([[read(outcome) for outcome in row] for row in runs], dtype=float)


def _mean(table: Array) -> float | None:
    return float(table.mean()) if np.isfinite(table).all() else None


def _estimate(table: Array, with_interval: bool = True) -> Estimate | None:
    if (value := _mean(table)) is None:
        return None
    return statistics.mean(table) if with_interval else Estimate(value, None)


def _share(table: Array) -> Estimate | None:
    """The estimate of a figure that lies from 0 to 1."""
    if (found := _estimate(table)) is None or found.interval is None:
        return found
    return Estimate(found.value, (max(0.0, found.interval[0]), min(1.0, found.interval[1])))
