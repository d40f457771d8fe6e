"""Figures of how the arms did: learning curves, and speed-ups by scenario."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from matplotlib import ticker

from ..compare.comparison import Comparison
from ..compare.outcome import Outcome
from ..compare.statistics import Array
from .chart import Arms, Chart, add_legend, count_ticks, look, new_plot, plot_band, short

_POINTS = 300
_SHARE_FINISHED = 0.9
"""A curve is drawn at least until this share of its runs have ended."""
_SCENARIOS_LISTED = 100


def learning(arms: Arms) -> Iterator[Chart]:
    if drawn := [arm for arm, runs in arms.items() if any(run.curve for run in runs)]:
        figure, axes = new_plot("Total steps, sources counted", "Greedy return on the target")
        end = 1.05 * max(_on_target(arms[arm]) + _on_sources(arms[arm]) for arm in drawn)
        for arm in drawn:
            plot_band(axes, *offset_curve(arms[arm], end), **look(arms, arm))
        axes.set_xlim(0, end)
        count_ticks(axes)
        add_legend(figure, arms, drawn)
        caption = (
            "The mean over seeds, in its 95% band. Each curve is offset by the mean steps spent "
            "on sources, and a run that has ended keeps its last return."
        )
        yield Chart("curves", "Learning curves", caption, figure)
    if drawn := [arm for arm, runs in arms.items() if any(run.training for run in runs)]:
        figure, axes = new_plot("Total steps", "Return of a training episode")
        steps = np.linspace(0, max(run.steps for arm in drawn for run in arms[arm]), _POINTS)
        for arm in drawn:
            returns = [_held(run.training, steps)[:, 1] for run in arms[arm] if run.training]
            plot_band(axes, steps, np.array(returns), **look(arms, arm))
        count_ticks(axes)
        add_legend(figure, arms, drawn)
        caption = "On whichever task is being played: the mean over seeds, in its 95% band."
        yield Chart("training", "Return earned", caption, figure)


def offset_curve(runs: Sequence[Outcome], end: float) -> tuple[Array, Array]:
    """Total steps, and each run's return, at the same numbers of steps on the target."""
    drawn = [run for run in runs if run.curve]
    on_target = np.linspace(0, _on_target(runs), _POINTS)
    if drawn[0].reached is not None:  # without a threshold, a run ends only with its budget
        on_target = np.append(on_target, np.linspace(on_target[-1], end, _POINTS // 3))
    held = np.array([_held(run.curve, on_target) for run in drawn])
    return on_target + held[:, :, 1].mean(axis=0), held[:, :, 2]


def by_scenario(comparison: Comparison) -> Chart:
    names = list(comparison.scenarios)[:_SCENARIOS_LISTED]
    rows = [*(comparison.scenarios[name] for name in names), comparison.arms]
    rivals = [arm for arm, baseline in comparison.baselines.items() if arm != baseline]
    rivals = rivals or list(comparison.baselines)
    racing = comparison.arms[rivals[0]].reached is not None
    what = "Speed-up" if racing else "Gain in return"
    inches = min(40, 0.8 + len(rows) * (0.15 + 0.06 * len(rivals)))
    figure, axes = new_plot(f"{what} over the baseline", "", inches)
    for arm, shift in zip(rivals, np.linspace(-0.5, 0.5, len(rivals) + 2)[1:-1], strict=True):
        colour = look(comparison.baselines, arm)["color"]
        for place, summary in enumerate(row[arm] for row in rows):
            value = summary.speedup if racing else summary.gain
            ends = (summary.speedup_ci if racing else summary.gain_ci) or ()
            axes.plot(ends, [place + shift] * len(ends), color=colour, linewidth=1)
            axes.plot(np.array([value], float), place + shift, "o", color=colour, markersize=3.5)
    axes.axvline(1 if racing else 0, color="black", linewidth=0.8)
    if racing:
        axes.set_xscale("log")
        axes.xaxis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5)))
        axes.xaxis.set_major_formatter(ticker.StrMethodFormatter("{x:g}×"))
        axes.xaxis.set_minor_formatter(ticker.NullFormatter())
    axes.set_yticks(range(len(rows)), [*map(short, names), "All"])
    axes.set_ylim(len(rows) - 0.5, -0.5)
    axes.get_yticklabels()[-1].set_fontweight("bold")
    add_legend(figure, comparison.baselines, rivals)
    return Chart("scenarios", f"{what} by scenario", "Lines are 95% intervals.", figure)


def _on_target(runs: Sequence[Outcome]) -> float:
    steps = [run.steps - run.source_steps for run in runs if run.curve]
    return max(1.0, float(np.quantile(steps, _SHARE_FINISHED)))


def _on_sources(runs: Sequence[Outcome]) -> float:
    return float(np.mean([run.source_steps for run in runs if run.curve]))


def _held(points: Sequence[Sequence[Any]], steps: Array) -> Array:
    """The last of `points`, whose first number is a step, at each of `steps`; NaN before any."""
    table = np.array([[np.nan] * len(points[0]), *points], dtype=float)
    return table[np.searchsorted(table[1:, 0], steps, side="right")]
