"""What all of a report's figures share."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ..compare.outcome import Outcome
from ..compare.statistics import Array

Arms = Mapping[str, Sequence[Outcome]]

WIDTH_INCHES = 7
STYLE: Any = {
    "axes.spines.right": False,
    "axes.spines.top": False,
    "figure.constrained_layout.use": True,
    "font.size": 9,
    "legend.frameon": False,
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
    "svg.hashsalt": "agenda-sim",
    "text.parse_math": False,  # a $ in a name is a $
    "text.usetex": False,
}

_COLOURS = "#555555", "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"
"""Okabe and Ito's, which colour-blind readers can tell apart."""
_DASHES = "-", "--", ":", "-."
_NAME_LENGTH = 48
_NORMAL_95 = 1.96


class Chart(NamedTuple):
    name: str
    title: str
    caption: str
    figure: Figure


def look(arms: Mapping[str, Any], arm: str) -> dict[str, Any]:
    """The same colour for an arm in every figure."""
    lap, place = divmod(list(arms).index(arm), len(_COLOURS))
    return {"color": _COLOURS[place], "linestyle": _DASHES[lap % len(_DASHES)]}


def new_plot(x: str, y: str, inches: float = 3.4) -> tuple[Figure, Axes]:
    figure = Figure((WIDTH_INCHES, inches))
    axes = figure.add_subplot(xlabel=x, ylabel=y)
    axes.grid(color="#e6e6e6", linewidth=0.6)
    axes.set_axisbelow(True)
    return figure, axes


def plot_band(axes: Axes, x: Array, samples: Array, **style: Any) -> None:
    """The mean of `samples`, a row a seed and NaN where unknown, in its 95% band."""
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        mean = np.nanmean(samples, axis=0)
        error = np.nanstd(samples, axis=0, ddof=1) / np.sqrt(np.isfinite(samples).sum(axis=0))
    half = _NORMAL_95 * error
    axes.fill_between(x, mean - half, mean + half, color=style["color"], alpha=0.2, linewidth=0)
    axes.plot(x, mean, linewidth=1.4, **style)


def add_legend(figure: Figure, arms: Mapping[str, Any], shown: Sequence[str]) -> None:
    lines = [Line2D([], [], **look(arms, arm)) for arm in shown]
    # Matplotlib hides a label that starts with an underscore.
    labels = [f" {short(arm)}" for arm in shown]
    columns = max(1, min(4, 100 // (8 + max(map(len, labels)))))
    figure.legend(lines, labels, loc="outside upper center", ncols=columns)
    figure.set_figheight(figure.get_figheight() + 0.2 * len(shown) / columns)


def count_ticks(axes: Axes) -> None:
    axes.xaxis.set_major_formatter(mpl.ticker.StrMethodFormatter("{x:,.0f}"))
    axes.locator_params("x", nbins=7)


def short(name: str) -> str:
    half = _NAME_LENGTH // 2
    return name if len(name) <= _NAME_LENGTH else f"{name[: half - 1]}…{name[-half:]}"
