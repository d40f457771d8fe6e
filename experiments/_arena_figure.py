"""The three panels of the agenda paper's Figure 1."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import product

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import EngFormatter

from agenda_sim.analysis.compare.comparison import Comparison
from agenda_sim.analysis.compare.outcome import Outcome
from agenda_sim.files import replacing

from ._niches import Search
from ._results import ROOT

_LEVELS = range(3)
_COLOURS = {"runner": "#1b9e50", "fighter": "#d62728", "walk": "#1f77b4", "scratch": "#ff7f0e"}


def draw(name: str, searches: Mapping[str, Sequence[Search]], apple: Comparison) -> None:
    """Write the figure to `docs/figures`."""
    figure = Figure(figsize=(12, 4), layout="constrained")
    panels = figure.subplot_mosaic(
        [[agent, "distance", "apple"] for agent in searches], width_ratios=[1.15, 1, 1.1]
    )
    for agent, runs in searches.items():
        _task_space(panels[agent], agent, runs)
        _by_distance(panels["distance"], agent, runs)
    panels[agent].set_xlabel("lava, distance")
    (arms,) = apple.outcomes.values()
    _agenda(panels["apple"], arms)
    for panel in panels["distance"], panels["apple"]:
        panel.spines[["top", "right"]].set_visible(False)
        panel.set_ylim(bottom=0)
        panel.legend(frameon=False)
    with replacing(ROOT / "docs" / "figures" / f"{name}.png") as file:
        figure.savefig(file, format="png", dpi=90)


def _task_space(panel: Axes, agent: str, runs: Sequence[Search]) -> None:
    columns = [(lava, distance) for distance, lava in product(_LEVELS, _LEVELS)]
    returns = np.array(
        [
            [np.mean([r.returns[*each, zombies] for r in runs]) for each in columns]
            for zombies in _LEVELS
        ]
    )
    shades = LinearSegmentedColormap.from_list(agent, ["black", _COLOURS[agent]])
    panel.imshow(returns, shades, origin="lower", aspect="auto")
    for (row, column), earned in np.ndenumerate(returns):
        panel.text(column, row, f"{earned:.1f}", color="white", ha="center", va="center", size=9)
    *column, row = Counter(run.preferred for run in runs).most_common(1)[0][0]
    corner = columns.index(tuple(column)) - 0.5, row - 0.5
    panel.add_patch(
        Rectangle(corner, 1, 1, fill=False, color="gold", lw=3, clip_on=False, zorder=3)
    )
    panel.set_xticks(range(len(columns)), [f"{lava},{distance}" for lava, distance in columns])
    panel.set(yticks=_LEVELS, ylabel="zombies", title=f"The {agent}'s return (boxed: most trained)")


def _by_distance(panel: Axes, agent: str, runs: Sequence[Search]) -> None:
    found = np.array([(r.edges_away[task], r.returns[task]) for r in runs for task in r.returns])
    edges = np.unique(found[:, 0])
    _band(panel, agent, edges, [found[found[:, 0] == away, 1] for away in edges])
    panel.set(title="Search", xlabel="edges from the most-trained task", ylabel="return")


def _agenda(panel: Axes, arms: Mapping[str, Sequence[Outcome]]) -> None:
    """A run keeps its last return once it has reached the threshold."""
    end = max(np.quantile([run.steps for run in runs], 0.75) for runs in arms.values())
    steps = np.linspace(0, end, 150)
    for arm, runs in arms.items():
        start = np.median([run.curve[0][1] for run in runs if run.curve])
        shown = steps[steps >= start]
        _band(panel, arm, shown, list(np.array([_held(run, shown) for run in runs]).T))
    panel.xaxis.set_major_formatter(EngFormatter(sep=""))
    panel.set(title="Agenda", xlabel="steps, sources counted", ylabel="return on the target")


def _held(run: Outcome, steps: np.ndarray) -> np.ndarray:
    """The return at each of `steps`; 0 until the first check."""
    checked = [on_target + on_sources for on_target, on_sources, _ in run.curve]
    returns = np.array([0, *(earned for _, _, earned in run.curve)])
    return returns[np.searchsorted(checked, steps, side="right")]


def _band(panel: Axes, label: str, x: np.ndarray, samples: Sequence[np.ndarray]) -> None:
    """The mean, and the middle half of the samples."""
    low, high = np.array([np.quantile(each, [0.25, 0.75]) for each in samples]).T
    panel.plot(x, [each.mean() for each in samples], color=_COLOURS[label], label=label)
    panel.fill_between(x, low, high, color=_COLOURS[label], alpha=0.15, lw=0)
