"""Charts of the figures in the main table, each as a point on its interval."""

from typing import Any

import numpy as np
from matplotlib import ticker
from matplotlib.axes import Axes

from ..compare.summary import Measure, Summary
from .chart import Chart, Subject, add_arms_legend, look, new_figure, short

_SCENARIOS_LISTED = 100
_MAX_INCHES = 40
_LABELS: dict[Measure, tuple[str, str]] = {
    "test_success": ("Held-out episodes won at the end", "test_success_ci"),
    "mean_steps": ("Speed-up over the baseline", "speedup_ci"),
    "final_return": ("Evaluated return on the target at the end", "final_return_ci"),
    "mean_return": ("Mean return of a training episode", "return_ci"),
}
"""What the axis shows for each measure, and the field that holds its interval."""
_MARKERS = {None: "o", "lower": ">", "upper": "<", "neither": "x"}
_OPEN_SIDES: dict[str | None, tuple[int, ...]] = {"lower": (1,), "upper": (0,), "neither": (0, 1)}
_BOUNDS = (
    " Some runs missed the threshold: a triangle is a bound, and points to where the true speed-up "
    "lies, so its interval has no end on that side."
)
_NO_BOUND = " A cross is no bound, because both the arm and the baseline missed."


def ranking(subject: Subject) -> Chart | None:
    """The arms from the best to the worst."""
    found = subject.findings
    if len(found.arms) == 1:
        return None
    figure = new_figure(0.8 + 0.26 * len(found.arms))
    axes = figure.add_subplot()
    for place, arm in enumerate(found.ranking):
        _plot(axes, place, found.arms[arm], found.ranked_by, look(found.arms, arm)["color"])
    _label(axes, found.ranked_by, found.ranking)
    return Chart("The arms in order", _caption(subject), figure)


def by_scenario(subject: Subject) -> Chart | None:
    """Each arm on each of several scenarios."""
    found = subject.findings
    if len(found.scenarios) == 1:
        return None
    names = list(found.scenarios)[:_SCENARIOS_LISTED]
    rows = [*(found.scenarios[name] for name in names), found.arms]
    rivals = [arm for arm, baseline in found.baselines.items() if arm != baseline]
    arms = rivals if rivals and found.ranked_by == "mean_steps" else list(found.arms)
    figure = new_figure(min(_MAX_INCHES, 0.8 + len(rows) * (0.15 + 0.07 * len(arms))))
    axes = figure.add_subplot()
    for arm, shift in zip(arms, np.linspace(-0.5, 0.5, len(arms) + 2)[1:-1], strict=True):
        for place, row in enumerate(rows):
            _plot(axes, place + shift, row[arm], found.ranked_by, look(found.arms, arm)["color"])
    _label(axes, found.ranked_by, [*names, "All"])
    axes.get_yticklabels()[-1].set_fontweight("bold")
    add_arms_legend(figure, found.arms, arms)
    return Chart("Each scenario", _caption(subject), figure)


def _plot(axes: Axes, place: float, arm: Summary, measure: Measure, colour: Any) -> None:
    is_speedup = measure == "mean_steps"
    value = arm.speedup if is_speedup else getattr(arm, measure)
    ends = getattr(arm, _LABELS[measure][1]) or ()
    bound = arm.speedup_bound if is_speedup else None
    marker = _MARKERS[bound]
    axes.plot(ends, [place] * len(ends), color=colour, linestyle="-")
    for edge in _OPEN_SIDES.get(bound, ()) if value else ():
        style = {"arrowstyle": "-", "color": colour, "linestyle": ":"}
        axes.annotate(
            "",
            (value, place),
            (edge, place),
            textcoords=("axes fraction", "data"),
            arrowprops=style,
        )
    axes.plot(np.array([value], float), place, marker, color=colour, markersize=5.5, clip_on=False)


def _label(axes: Axes, measure: Measure, rows: list[str]) -> None:
    axes.set_xlabel(_LABELS[measure][0])
    axes.set_yticks(range(len(rows)), list(map(short, rows)))
    axes.set_ylim(len(rows) - 0.5, -0.5)
    if measure == "test_success":
        axes.set_xlim(-0.02, 1.02)
        axes.xaxis.set_major_formatter(ticker.PercentFormatter(1, decimals=0))
    elif measure == "mean_steps":
        axes.axvline(1, color="0.4", linewidth=0.8, zorder=1)
        if (limits := axes.dataLim).x1 > 4 * limits.x0:
            axes.set_xscale("log")
            axes.xaxis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5)))
            axes.xaxis.set_minor_formatter(ticker.NullFormatter())
        axes.xaxis.set_major_formatter(ticker.StrMethodFormatter("{x:g}×"))


def _caption(subject: Subject) -> str:
    found = subject.findings
    bounds = {arm.speedup_bound for arm in found.arms.values() if found.ranked_by == "mean_steps"}
    notes = _BOUNDS * bool(bounds & {"lower", "upper"}) + _NO_BOUND * ("neither" in bounds)
    return "Lines are 95% intervals." + notes
