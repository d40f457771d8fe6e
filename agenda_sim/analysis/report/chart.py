"""What all the charts share: their subject, their panels, and how an arm looks in them."""

import math
import textwrap
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import matplotlib as mpl
import numpy as np
from matplotlib import ticker
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from scipy import special

from ..compare.findings import Findings
from ..compare.graphs import Graphs
from ..compare.outcome import Outcome
from ..compare.statistics import Array
from .style import StyledFigure

Arms = Mapping[str, Sequence[Outcome]]

_DASHES = "-", "--", "-."
_NAME_LENGTH = 48
_MANY_SEEDS = 10
_LETTER_WIDTH = 0.58 / 72
"""The width of a letter in inches, for each point of the font's size."""


@dataclass(frozen=True)
class Subject:
    """What a chart is about: the runs on one scenario of a comparison."""

    findings: Findings
    scenario: str

    @property
    def arms(self) -> Arms:
        """Each arm's runs."""
        return self.findings.outcomes[self.scenario]

    @cached_property
    def graphs(self) -> Graphs | None:
        """The task graphs, unless this scenario's were not kept."""
        find = self.findings.graphs.get(self.scenario)
        return find() if find else None


class Chart(NamedTuple):
    """A figure, with the title and the caption that a page gives it."""

    title: str
    caption: str
    figure: Figure


Drawer = Callable[[Subject], Chart | None]
"""A function that draws a kind of chart, or gives None if its subject has nothing to show."""


def look(arms: Iterable[str], arm: str) -> dict[str, Any]:
    """The colour and the dashes of an arm, which are the same in every figure."""
    colours = mpl.rcParams["axes.prop_cycle"].by_key().get("color", ["black"])
    lap, place = divmod(list(arms).index(arm), len(colours))
    return {"color": colours[place], "linestyle": _DASHES[lap % len(_DASHES)]}


def new_figure(inches: float | None = None) -> Figure:
    """An empty figure of the style's width, and of its height unless another is given."""
    width, height = mpl.rcParams["figure.figsize"]
    return StyledFigure((width, inches or height), layout="constrained")


def new_panels(
    titles: Sequence[str],
    x: str,
    y: str,
    row_inches: float = 2.0,
    most_columns: int = 3,
    **shared: bool,
) -> tuple[Figure, list[Axes]]:
    """A figure with a panel for each title. They share both axes, unless `shared` says not."""
    rows = math.ceil(len(titles) / most_columns)
    columns = math.ceil(len(titles) / rows)
    figure = new_figure(None if titles == [""] else 0.7 + rows * row_inches)
    sharing: Any = {"sharex": True, "sharey": True} | shared
    panels = list(figure.subplots(rows, columns, squeeze=False, **sharing).flat)
    for place in range(len(titles), len(panels)):
        panels[place].remove()
        panels[place - columns].tick_params(labelbottom=True)
    room = int(letters_in(figure.get_figwidth() - 1.5) / columns)
    for axes, title in zip(panels, titles, strict=False):
        axes.set_title("\n".join(textwrap.wrap(short(title), max(8, room), break_on_hyphens=False)))
    if len(titles) == 1:
        panels[0].set(xlabel=x, ylabel=y)
    else:
        figure.supxlabel(x)
        figure.supylabel(y)
    return figure, panels[: len(titles)]


def plot_band(
    axes: Axes, x: Array, samples: Array, limits: Sequence[float] | None = None, **style: Any
) -> None:
    """Draw the mean of `samples`, a row for each seed, in its 95% band.

    The band stays within `limits`, or else within the range of the samples: with many seeds, their
    range at that step. A NaN leaves a gap in the line, whereas a masked sample is only left out.
    """
    mean, seeds = samples.mean(axis=0), np.ma.count(samples, axis=0)
    if len(samples) > 1 and np.isfinite(mean).any():
        freedom = np.where(seeds > 1, seeds - 1, np.nan)
        half = special.stdtrit(freedom, 0.975) * samples.std(axis=0) / np.sqrt(freedom)
        low, high = limits or (np.nanmin(samples), np.nanmax(samples))
        if not limits and len(samples) >= _MANY_SEEDS:  # one deep dip must not raise the band
            low, high = samples.min(axis=0), samples.max(axis=0)
        ends = np.clip(mean - half, low, high), np.clip(mean + half, low, high)
        axes.fill_between(x, *ends, color=style["color"], linewidth=0)
        for band in axes.collections:  # many bands would hide the lines
            band.set_alpha(min(0.18, 0.6 / len(axes.collections)))
    axes.plot(x, mean, **style)


def add_legend(figure: Figure, entries: Mapping[str, Artist]) -> None:
    """Put a legend above the panels, and make the figure taller by as much."""
    labels = [f" {short(name)}" for name in entries]  # Matplotlib hides one that starts with _
    fitting = max(1, int(letters_in(figure.get_figwidth()) // (8 + max(map(len, labels)))))
    rows = math.ceil(len(labels) / fitting)
    columns = math.ceil(len(labels) / rows)
    figure.legend(list(entries.values()), labels, loc="outside upper center", ncols=columns)
    figure.set_figheight(figure.get_figheight() + 0.022 * mpl.rcParams["font.size"] * rows)


def add_arms_legend(figure: Figure, arms: Iterable[str], shown: Iterable[str]) -> None:
    """Put a legend of the arms that are `shown` above the panels."""
    add_legend(figure, {arm: Line2D([], [], **look(arms, arm)) for arm in shown})


def format_steps(axes: Axes) -> None:
    """Label the x axis with steps, as in 20k and 1.5M."""
    axes.xaxis.set_major_formatter(ticker.EngFormatter(sep=""))
    axes.xaxis.set_minor_formatter(ticker.NullFormatter())


def format_share(axes: Axes) -> None:
    """Make the y axis run from 0% to 100%."""
    axes.set_ylim(-0.02, 1.02)
    axes.yaxis.set_major_formatter(ticker.PercentFormatter(1, decimals=0))


def letters_in(inches: float) -> float:
    """About how many letters fit in that width."""
    return inches / (_LETTER_WIDTH * mpl.rcParams["font.size"])


def short(name: str) -> str:
    """`name`, with its middle left out if it is long."""
    half = _NAME_LENGTH // 2
    return name if len(name) <= _NAME_LENGTH else f"{name[: half - 1]}…{name[-half:]}"


def in_order(value: Any) -> tuple[bool, Any]:
    """A sort key for the values of a feature, which may be numbers or text."""
    return isinstance(value, str), value
