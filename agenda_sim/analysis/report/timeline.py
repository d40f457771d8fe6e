"""Charts of what each arm trained on as its runs went by."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.collections import QuadMesh
from matplotlib.patches import Patch
from msgspec.structs import replace

from ..compare.course import MAX_TASKS, PARTS, Course
from ..compare.statistics import Array
from .chart import (
    Chart,
    Subject,
    add_arms_legend,
    add_legend,
    format_share,
    format_steps,
    in_order,
    look,
    new_panels,
    plot_band,
    short,
)

Courses = Mapping[str, Sequence[Course]]
Row = tuple[str, Any]
"""A feature and one of its values; or with no feature, the name of a task."""

_OTHERS, _ADDED = "other tasks", "added tasks"
_TARGET_COLOUR = "#d55e00"
_ROW_INCHES = 0.125


def time_on_tasks(subject: Subject) -> Chart | None:
    """Each task's share of the training over the run; in a large space, each feature's mean."""
    if not (courses := _courses(subject)):
        return None
    if any(course.features for runs in courses.values() for course in runs):
        return _mean_features(subject, courses)
    rows = _rows(subject, courses)
    label, end = _time_axis(courses)
    figure, grid = new_panels(list(courses), label, "Share of the training", 1.6)
    marked = bool(subject.graphs and rows[-1][1] == subject.graphs.own["target"])
    shades = mpl.colormaps[mpl.rcParams["image.cmap"]](np.linspace(1, 0, len(rows) - marked))
    colours = [*shades, *[_TARGET_COLOUR] * marked, "0.85"]
    edges, others = np.linspace(0, end, PARTS + 1), 0.0
    for axes, runs in zip(grid, courses.values(), strict=True):
        shares = _mean_shares(runs, rows)
        shares = np.vstack([shares, np.maximum(0, 1 - shares.sum(axis=0))])
        others = max(others, shares[-1].max())
        padded = np.hstack([shares, shares[:, -1:]])
        axes.stackplot(edges, padded, colors=colours, step="post", edgecolor="white", linewidth=0.3)
        format_share(axes)
        axes.set_ylim(0, 1)
        _format_time(axes, end)
    names = [name for _, name in rows] + [_OTHERS] * bool(others > 0.01)
    add_legend(figure, {name: Patch(color=c) for name, c in zip(names, colours, strict=False)})
    return Chart("Time on each task", "The mean over seeds.", figure)


def task_matrix(subject: Subject) -> Chart | None:
    """A row for each task, or for each value of each feature, against time."""
    if not (courses := _courses(subject)):
        return None
    rows = _rows(subject, courses)
    label, end = _time_axis(courses)
    inches = 0.45 + max(0.9, _ROW_INCHES * len(rows))
    figure, grid = new_panels(list(courses), label, "", inches, 5 if len(courses) > 4 else 4)
    for axes, runs in zip(grid, courses.values(), strict=True):
        mesh = _plot_matrix(axes, runs, rows, end)
        _format_time(axes, end)
    percent = ticker.PercentFormatter(1, decimals=0)
    figure.colorbar(
        mesh, ax=grid, label="Share of the training", format=percent, aspect=12 + 3 * len(grid)
    )
    by_task = not rows[0][0]
    caption = (
        f"The mean over seeds, for the {len(rows)} most-trained tasks."
        if by_task
        else "The mean over seeds. A task counts for the nearest value of each of its features."
    )
    return Chart("Tasks against time", caption, figure)


def _plot_matrix(axes: Axes, runs: Sequence[Course], rows: list[Row], end: float) -> QuadMesh:
    shares = np.ma.masked_equal(_mean_shares(runs, rows), 0)
    edges = np.linspace(0, end, PARTS + 1), np.arange(len(rows) + 1) - 0.5
    scale = mpl.colors.PowerNorm(0.5, 0, 1)  # so that a small share still shows
    mesh = axes.pcolormesh(
        *edges, shares, cmap="Blues", norm=scale, linewidth=0.1, edgecolor="face"
    )
    labels = [short(f"{feature} {value}".strip()) for feature, value in rows]
    axes.set_yticks(range(len(rows)), labels, fontsize="small")
    axes.tick_params("y", length=0)
    axes.grid(False)
    for place in range(1, len(rows)):
        if rows[place][0] != rows[place - 1][0]:
            axes.axhline(place - 0.5, color="0.2", linewidth=0.6)
    return mesh


def _mean_features(subject: Subject, courses: Courses) -> Chart | None:
    rows = _rows(subject, courses)
    textual = {feature for feature, value in rows if isinstance(value, str)}
    if not (features := [f for f in dict.fromkeys(f for f, _ in rows) if f not in textual]):
        return None
    label, end = _time_axis(courses)
    figure, grid = new_panels(features, label, "Mean in training", 1.7, 2, sharey=False)
    middles = (np.arange(PARTS) + 0.5) * end / PARTS
    for axes, feature in zip(grid, features, strict=True):
        levels = [row for row in rows if row[0] == feature]
        for arm, runs in courses.items():
            shares = np.array([_mean_shares([run], levels) for run in runs])
            totals = np.where(shares.sum(axis=1) > 0, shares.sum(axis=1), np.nan)
            means = np.dot([value for _, value in levels], shares) / totals
            plot_band(axes, middles, means, **look(subject.arms, arm))
        if subject.graphs:
            graph = subject.graphs.own
            goal = graph["tasks"][graph["target"]]["descriptor"][feature]
            axes.axhline(float(goal), color="0.3", linestyle=":", linewidth=1)
        _format_time(axes, end)
    add_arms_legend(figure, subject.arms, courses)
    caption = "The mean over seeds, in its 95% band. The dotted line is the target's value."
    return Chart("The tasks over the run", caption, figure)


def _courses(subject: Subject) -> Courses:
    """Those of the arms that trained on more than one task."""
    courses = {
        arm: [run.course for run in runs if run.course.tasks or run.course.features]
        for arm, runs in subject.arms.items()
        if len({name for run in runs for name in run.tasks}) > 1
    }
    courses = {arm: runs for arm, runs in courses.items() if runs}
    if not (graphs := subject.graphs):
        return courses
    given = {name for arm in courses for name in graphs.of(arm)["tasks"]}
    trained = {name for runs in courses.values() for course in runs for name in course.tasks}
    if trained & given <= set(graphs.own.get("targets", ())):
        return courses
    return {arm: [_merged(course, given) for course in runs] for arm, runs in courses.items()}


def _merged(course: Course, given: set[str]) -> Course:
    """`course` with one row for the tasks that its policy added, as other arms have none."""
    tasks = {name: shares for name, shares in course.tasks.items() if name in given}
    if added := [shares for name, shares in course.tasks.items() if name not in given]:
        tasks[_ADDED] = np.sum(added, axis=0).tolist()
    return replace(course, tasks=tasks)


def _shares(course: Course) -> Iterable[tuple[Row, list[float]]]:
    yield from ((("", name), shares) for name, shares in course.tasks.items())
    for feature, levels in course.features.items():
        yield from (((feature, value), shares) for value, shares in levels)


def _mean_shares(runs: Sequence[Course], rows: list[Row]) -> Array:
    tables = [dict(_shares(run)) for run in runs]
    return np.mean([[table.get(row, [0] * PARTS) for row in rows] for table in tables], axis=0)


def _rows(subject: Subject, courses: Courses) -> list[Row]:
    """Every value of every feature; or else the most-trained tasks, from small or early to late."""
    totals: dict[Row, Array] = {}
    for runs in courses.values():
        for row, shares in (each for run in runs for each in _shares(run)):
            totals[row] = totals.get(row, 0) + np.array(shares) / len(runs)
    if levels := [row for row in totals if row[0]]:
        return sorted(levels, key=lambda row: (row[0], in_order(row[1])))
    kept = sorted(totals, key=lambda row: -totals[row].sum())[:MAX_TASKS]
    graphs = [subject.graphs.of(arm) for arm in courses] if subject.graphs else []
    targets = {name for graph in graphs for name in graph.get("targets", ())}
    sizes = {name: task["states"] for graph in graphs for name, task in graph["tasks"].items()}

    def place(row: Row) -> tuple[bool, float, float]:
        when = np.average(np.arange(PARTS), weights=totals[row] + 1e-9)
        return row[1] in targets, sizes.get(row[1]) or 0, when

    return sorted(kept, key=place)


def _time_axis(courses: Courses) -> tuple[str, float]:
    """The label and the end of the time axis. It is in steps if every run took as many."""
    lengths = {course.steps for runs in courses.values() for course in runs}
    return ("Total steps", lengths.pop()) if len(lengths) == 1 else ("Share of the run", 1)


def _format_time(axes: Axes, end: float) -> None:
    axes.set_xlim(0, end)
    if end == 1:
        axes.set_xticks([0, 0.5, 1], ["0", "½", "1"])
    else:
        axes.xaxis.set_major_locator(ticker.MaxNLocator("auto", prune="upper"))
        format_steps(axes)
