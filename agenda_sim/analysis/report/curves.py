"""Charts against total steps: learning curves, held-out success, and runs that have finished."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ..compare.outcome import Outcome
from ..compare.statistics import Array
from .chart import (
    Arms,
    Chart,
    Subject,
    add_arms_legend,
    format_share,
    format_steps,
    look,
    new_panels,
    plot_band,
)

Points = Sequence[Sequence[float]]
"""A step and a value, for each point of a curve."""

STEPS = "Total steps, sources counted"

_POINTS = 300
_LOG_RATIO = 15
"""If one arm takes this many times the steps of another, the axis of steps is logarithmic."""
_MAX_PANELS = 12
_BAND = "The mean over seeds, in its 95% band."
_ENDING = (
    " A run that has ended keeps its last value. A dot marks where half of the runs have ended; "
    "from there the line is faint, and it stops with the last run."
)
_DIPS = " Brief dips run below the axis."


def learning_curves(subject: Subject) -> Chart | None:
    """The evaluated return on each target."""
    arms = {arm: [run for run in runs if run.curve] for arm, runs in subject.arms.items()}
    if not (arms := {arm: runs for arm, runs in arms.items() if runs}):
        return None
    if any(sum(run.curve[0][:2]) > 0 for runs in arms.values() for run in runs):
        return _with_thresholds(subject, _offset_curves(subject, arms), [""])
    names = _names(name for runs in arms.values() for run in runs for name in run.targets)

    def points(run: Outcome, name: str) -> Points:
        if name:
            return run.targets[name].curve if name in run.targets else []
        return [(on_target + on_sources, earned) for on_target, on_sources, earned in run.curve]

    panels = names if len(names) > 1 else [""]
    chart = _curves(subject, "Learning curves", "Evaluated return on the target", panels, points)
    return chart and _with_thresholds(subject, chart, panels)


def test_curves(subject: Subject) -> Chart | None:
    """The success on each held-out test."""

    def points(run: Outcome, name: str) -> Points:
        return [(step, won) for step, _, won in run.tests[name].curve] if name in run.tests else []

    names = _names(name for runs in subject.arms.values() for run in runs for name in run.tests)
    label = "Held-out episodes won"
    return _curves(subject, "Held-out success", label, names, points, True) if names else None


def training_curves(subject: Subject) -> Chart | None:
    """The return earned in training, where there is no threshold."""
    label = "Return of a training episode, on any task"
    return _curves(subject, "Return in training", label, [""], lambda run, _: run.training)


def share_reached(subject: Subject) -> Chart | None:
    """The share of each arm's runs that have reached the threshold."""
    arms = subject.arms
    if next(iter(arms.values()))[0].reached is None or len(subject.findings.seeds) == 1:
        return None
    figure, [axes] = new_panels([""], STEPS, "Runs that have reached the threshold")
    for arm, runs in arms.items():
        steps = sorted(run.steps for run in runs if run.reached)
        shares = np.array([*range(len(steps) + 1), len(steps)]) / len(runs)
        end = max(run.steps for run in runs)
        axes.step([0, *steps, end], shares, where="post", **look(arms, arm))
    format_share(axes)
    _scale_steps(axes, [max(run.steps for run in runs) for runs in arms.values()])
    add_arms_legend(figure, arms, arms)
    caption = "Every run counts. A line that ends below 100% has runs that missed."
    return Chart("Runs that have finished", caption, figure)


def offset_curve(runs: Sequence[Outcome]) -> tuple[Array, Array]:
    """Total steps, and each run's return, at the same numbers of steps on the target."""
    end = max(run.steps - run.source_steps for run in runs)
    on_target = np.linspace(0, max(1, end), _POINTS)
    held = np.array([_held(run.curve, on_target) for run in runs])
    return on_target + held[:, :, 1].mean(axis=0), held[:, :, 2]


def _curves(
    subject: Subject,
    title: str,
    label: str,
    panels: list[str],
    points: Callable[[Outcome, str], Points],
    is_share: bool = False,
) -> Chart | None:
    """A panel for each name in `panels`, with the mean of each arm's `points`."""
    drawn = {
        arm: [run for run in runs if any(points(run, name) for name in panels)]
        for arm, runs in subject.arms.items()
    }
    if not (drawn := {arm: runs for arm, runs in drawn.items() if runs}):
        return None
    figure, grid = new_panels(panels, STEPS, label, 2.4, sharey=is_share)
    ends = {arm: max(run.steps for run in runs) for arm, runs in drawn.items()}
    held = subject.findings.earlier_rules  # those runs kept only the points of change
    for axes, name in zip(grid, panels, strict=True):
        for arm, runs in drawn.items():
            if curves := [curve for run in runs if (curve := points(run, name))]:
                steps = _steps_to(ends[arm])
                values = np.array([_at(steps, curve, held) for curve in curves])
                limits = (0, 1) if is_share else None
                _plot_runs(axes, steps, values, runs, limits, look(subject.arms, arm))
        _scale_steps(axes, [_shown_to(runs) for runs in drawn.values()])
        if is_share:
            format_share(axes)
    add_arms_legend(figure, subject.arms, drawn)
    dips = [_cut_dips(axes) for axes in grid if not is_share]
    return Chart(title, _BAND + _ENDING * _end_apart(drawn) + _DIPS * any(dips), figure)


def _offset_curves(subject: Subject, arms: Arms) -> Chart:
    """The curriculum paper's figure, for runs that were evaluated only on the target."""
    figure, [axes] = new_panels([""], STEPS, "Evaluated return on the target")
    for arm, runs in arms.items():
        steps, returns = offset_curve(runs)
        _plot_runs(axes, steps, returns, runs, None, look(subject.arms, arm))
    _scale_steps(axes, [_shown_to(runs) for runs in arms.values()])
    add_arms_legend(figure, subject.arms, arms)
    caption = (
        f"{_BAND} Runs were evaluated only while they trained on the target, so each curve is "
        "offset by the mean steps on sources, and leaves out any run that never got there."
    )
    caption += _ENDING * _end_apart(arms) + _DIPS * _cut_dips(axes)
    return Chart("Learning curves", caption, figure)


def _with_thresholds(subject: Subject, chart: Chart, panels: list[str]) -> Chart:
    """`chart`, with a line at the return that the target of each panel must reach."""
    if not (subject.graphs and subject.graphs.thresholds):
        return chart
    note = ""
    for axes, name in zip(chart.figure.axes, panels, strict=True):
        goal = subject.graphs.thresholds.get(name or subject.graphs.own["target"], np.inf)
        low, high = axes.get_ylim()
        if low < goal < high + 3 * max(high - low, abs(high), 1):  # or it would flatten the curves
            axes.set_ylim(low, max(high, goal + 0.05 * (goal - low)))
            axes.axhline(goal, color="0.3", linestyle=":", linewidth=1)
            note = " The dotted line is the threshold."
    return chart._replace(caption=chart.caption + note)


def _plot_runs(
    axes: Axes,
    steps: Array,
    values: Array,
    runs: Sequence[Outcome],
    limits: Sequence[float] | None,
    style: dict[str, Any],
) -> None:
    """A mean curve that fades once half of its runs have ended, as it then changes little."""
    half_ended = min(len(steps) - 1, np.searchsorted(steps, np.median([r.steps for r in runs])))
    plot_band(axes, steps, values, limits, **style, alpha=0.5)
    mean = values.mean(axis=0)
    axes.plot(steps[: half_ended + 1], mean[: half_ended + 1], **style)
    if any(run.reached for run in runs) and len(runs) > 1:
        axes.plot(steps[half_ended], mean[half_ended], "o", color=style["color"])


def _shown_to(runs: Sequence[Outcome]) -> float:
    """The steps that the axis must reach. It does not stretch for a few very slow runs."""
    steps = [run.steps for run in runs]
    return min(max(steps), 1.5 * np.quantile(steps, 0.9))


def _cut_dips(axes: Axes) -> bool:
    """Keep a few very low returns from flattening every curve, and say whether there were any."""
    means = [np.asarray(line.get_ydata(), dtype=float) for line in axes.lines]
    means = [mean for mean in means if np.isfinite(mean).any()]
    # The return at step 0 always shows. A curve of training has none.
    low = min((np.fmin(np.nanquantile(mean, 0.05), mean[0]) for mean in means), default=0)
    high = axes.dataLim.y1
    if deep := bool(high > low and axes.dataLim.y0 < low - (high - low)):
        axes.set_ylim(low - 0.15 * (high - low), high + 0.05 * (high - low))
    return deep


def _end_apart(arms: Arms) -> bool:
    return any(len(runs) > 1 and any(run.reached for run in runs) for runs in arms.values())


def _scale_steps(axes: Axes, ends: Sequence[float]) -> None:
    shortest, longest = max(1, min(ends)), max(1, *ends)
    if longest > _LOG_RATIO * shortest > _LOG_RATIO:
        axes.set_xscale("log")
        axes.set_xlim(shortest / 20, 1.1 * longest)
    else:
        axes.set_xlim(0, 1.03 * longest)
    format_steps(axes)


def _steps_to(end: float) -> Array:
    """Steps from 0 to `end`, close enough together for a linear axis and a logarithmic one."""
    end = max(1.0, end)
    return np.union1d(np.linspace(0, end, _POINTS), np.geomspace(end / 1000, end, _POINTS // 3))


def _names(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(names))[:_MAX_PANELS]


def _at(steps: Array, points: Points, held: bool) -> Array:
    """A curve's value at each of `steps`, with its points joined by lines unless they are held."""
    if held:
        return _held(points, steps)[:, 1]
    table = np.array(points, dtype=float)
    return np.interp(steps, table[:, 0], table[:, 1], left=np.nan)


def _held(points: Points, steps: Array) -> Array:
    """The last of `points`, whose first number is a step, at each of `steps`; NaN before any."""
    table = np.array([[np.nan] * len(points[0]), *points], dtype=float)
    return table[np.searchsorted(table[1:, 0], steps, side="right")]
