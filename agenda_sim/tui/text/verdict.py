"""In words, how one run did against another."""

from collections.abc import Sequence
from typing import NamedTuple

from ..playing.many_seeds import SeedsSummary
from ..playing.measure import Measure
from ..playing.run_view import RunView
from .wording import counted

_EQUAL = 1.05
"""Runs whose steps differ by less than this factor are called equal."""


class Verdict(NamedTuple):
    """The outcome of two finished runs."""

    winner: int | None
    """0 or 1; None if they are equal."""
    margin: str
    """Such as "4.0× fewer", of the steps; empty if they do not decide."""
    figures: tuple[str, str]
    """What each run scored."""


def judge(views: Sequence[RunView], measure: Measure) -> Verdict:
    """The fewer steps to the threshold win. If neither run reached one, the higher measure does."""
    first, second = ends = [view.ended for view in views if view.ended]
    if not (first.reached or second.reached):
        a, b = values = [measure.latest(view) for view in views]
        one, other = ("none" if value is None else measure.shown(value) for value in values)
        higher = None if a is None or b is None or one == other else int(b > a)
        return Verdict(higher, "", (one, other))
    winner = min((0, 1), key=lambda side: (not ends[side].reached, ends[side].step))
    loser = ends[1 - winner]
    ratio = max(1, loser.step) / max(1, ends[winner].step)
    one, other = (f"{end.step:,}" if end.reached else f"a miss after {end.step:,}" for end in ends)
    if ratio < _EQUAL:
        return Verdict(None if loser.reached else winner, "", (one, other))
    bound = "" if loser.reached else "at least "
    return Verdict(winner, f"{bound}{_times(ratio)} fewer", (one, other))


def over_seeds(summary: SeedsSummary, names: Sequence[str], measure: Measure) -> str:
    """What many seeds say, such as "walk takes 4.1× fewer steps (95% interval 3.6× to 4.7×)"."""
    if summary.estimate is None:
        return "no episode has ended"
    value, ends = summary.estimate
    even = 1 if summary.by_steps else 0
    winner = int(value < even)
    if winner:
        value, *flipped = (1 / each if even else -each for each in (value, *(ends or ())))
        ends = (flipped[1], flipped[0]) if flipped else None
    shown = _times if summary.by_steps else measure.shown
    if summary.by_steps:
        bound = "at least " * (summary.misses[1 - winner] > 0 == summary.misses[winner])
        words = f"{names[winner]} takes {bound}{shown(value)} fewer steps"
    else:
        words = f"{names[winner]} leads by {shown(value)} in {measure.title}"
    if ends:
        words = "no clear winner; " * (ends[0] <= even) + words
        words += f" (95% interval {shown(ends[0])} to {shown(ends[1])})"
    missed = zip(names, summary.misses, strict=True)
    return words + "".join(f" · {name} missed {counted(n, 'run')}" for name, n in missed if n)


def _times(ratio: float) -> str:
    return f"{ratio:,.{0 if ratio >= 20 else 1 if ratio >= 1.5 else 2}f}×"
