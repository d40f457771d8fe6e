"""Curves against steps, in braille."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..text.wording import short
from .canvas import Canvas, Drawing, Span, Spot, polyline, width_of

_AXIS = 7
_ROWS_A_LEGEND_LINE = 6
_OUTLIERS = 0.05
"""The share of lowest points that may lie on the floor, so that they do not flatten the rest."""


class Series(NamedTuple):
    """One curve. Without a name, the legend leaves it out."""

    name: str
    colour: str
    points: Sequence[tuple[int, float]]
    end: str = "●"
    """The mark on its last point."""


class Plot(NamedTuple):
    """All that a chart shows."""

    series: Sequence[Series] = ()
    """The last is drawn on top."""
    steps: int = 0
    """How far the horizontal axis must reach."""
    threshold: float | None = None
    switches: Sequence[int] = ()
    changes: Sequence[tuple[int, str]] = ()
    """The steps at which a user changed something, each with a label."""
    shares: bool = False
    """Whether the values go from 0 to 1, and are shown as percentages."""
    waiting: str = "No episode has ended yet"


class Chart(Drawing):
    """A chart whose horizontal axis is steps."""

    plot = Plot()

    def show(self, plot: Plot) -> None:
        """Draw `plot`."""
        self.plot = plot
        self.redraw()

    def has_room_for(self, names: Sequence[str]) -> bool:
        """Whether the legend could name all these curves."""
        width, height = self.size
        keys = [len(name) + len("●   ") for name in names]
        lines = 1 + height // _ROWS_A_LEGEND_LINE
        return sum(keys) + len("100k steps") + (lines - 1) * max(keys) // 2 <= width * lines

    def draw(self, canvas: Canvas) -> None:
        plot, muted = self.plot, self.palette.muted
        last = _round_up(plot.steps)
        reach = short(last) + " steps"
        legend = self._legend(canvas.width - len(reach) - 1, canvas)
        columns, rows = canvas.width - _AXIS, canvas.height - 1 - len(legend)
        finite = [
            (s, [p for p in s.points if p[0] <= last and math.isfinite(p[1])]) for s in plot.series
        ]
        curves = [(s, _binned(points, last, columns)) for s, points in finite if points]
        if not curves or columns < 8 or rows < 1:
            canvas.centre(canvas.height // 2, plot.waiting, muted)
            return
        low, high = (
            (0.0, 1.0)
            if plot.shares
            else _span([values for _, (_, values) in curves], plot.threshold)
        )

        def height_of(value: float) -> int:
            return round((4 * rows - 1) * min(1, (high - value) / (high - low)))

        self._draw_axes(canvas, rows, last)
        canvas.write(canvas.width - len(reach), rows + 1, reach, muted)
        for y, keys in enumerate(legend, rows + 1):
            canvas.spans(0, y, keys)
        labels = {rows - 1: (low, muted), 0: (high, muted)}
        if rows > 6 and not plot.shares:
            labels[rows // 2] = (
                high - (high - low) * (4 * (rows // 2) + 1.5) / (4 * rows - 1),
                muted,
            )
        if plot.threshold is not None:
            y = height_of(plot.threshold)
            dashes = [(x, y) for x in range(2 * _AXIS, 2 * canvas.width) if x % 4 < 2]
            canvas.stroke(dashes, self.palette.good)
            labels[y // 4] = plot.threshold, self.palette.good
        for row, (value, style) in labels.items():
            shown = f"{value:.0%}" if plot.shares else short(value)
            canvas.write(0, row, shown.rjust(_AXIS - 1), style)
        ends, taken = [], set[Spot]()
        for series, (xs, values) in curves:
            spots: list[Spot] = [
                (2 * (_AXIS + x), height_of(value))
                for x, value in zip(xs.tolist(), values.tolist(), strict=True)
            ]
            dots = list(polyline([spots[0], *spots]))
            # Where two curves share cells, they take turns, so that neither hides the other.
            visible = [(x, y) for x, y in dots if x // 4 % 2 or (x // 2, y // 4) not in taken]
            canvas.stroke(visible, series.colour)
            taken |= {(x // 2, y // 4) for x, y in dots if series.colour != self.palette.faint}
            ends.append((spots[-1], series))
        for (x, y), series in ends:
            canvas.write(x // 2, y // 4, series.end, f"bold {series.colour}")
        for step, label in plot.changes:
            x = _AXIS + step * (columns - 1) // last
            start = x + 1 if x + 1 + len(label) <= canvas.width else x - len(label)
            canvas.write(start, rows, label, self.palette.target)
            canvas.write(x, rows, "▲", self.palette.target)

    def _draw_axes(self, canvas: Canvas, rows: int, last: int) -> None:
        palette, columns = self.palette, canvas.width - _AXIS
        for y in range(rows):
            canvas.write(_AXIS - 1, y, "│", palette.faint)
        canvas.write(_AXIS - 1, rows, "└" + "─" * columns, palette.faint)
        for x in {step * (columns - 1) // last for step in self.plot.switches}:
            canvas.write(_AXIS + x, rows, "┴", palette.trail)

    def _legend(self, room: int, canvas: Canvas) -> list[list[Span]]:
        """Its lines, of which the first has `room` columns. A low chart has only that one."""
        plot, palette = self.plot, self.palette
        keys = [
            (f"{s.end or '⠒'} {s.name}", palette.muted if s.colour == palette.faint else s.colour)
            for s in reversed(plot.series)
            if s.name
        ]
        named = len(keys)
        keys += [("┴ switch", palette.trail)] * bool(plot.switches)
        keys += [("╌ threshold", palette.good)] * (plot.threshold is not None)
        lines: list[list[Span]] = [[]]
        for place, key in enumerate(keys):
            full = width_of([*lines[-1], key]) > room
            if full and place < named and len(lines) <= canvas.height // _ROWS_A_LEGEND_LINE:
                lines.append([])
                room = canvas.width
            if width_of([*lines[-1], key]) <= room:
                lines[-1] += [key, ("  ", "")]
        return [line[:-1] for line in lines]


def _round_up(steps: int) -> int:
    """A round number for the axis to end at, so that it grows in a few jumps."""
    unit = 10 ** (len(str(max(steps, 100))) - 2)
    return next(
        unit * n for n in (10, 12, 15, 20, 25, 30, 40, 50, 60, 80, 100) if unit * n >= steps
    )


def _binned(
    points: Sequence[tuple[int, float]], last: int, bins: int
) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """The mean of the points in each column. The latest point stays as it is."""
    steps, values = np.array(points, dtype=float).T
    where = (np.minimum(steps / last, 1) * (bins - 1)).astype(np.int64)
    xs, index = np.unique(where, return_inverse=True)
    means = np.bincount(index, values) / np.bincount(index)
    return np.append(xs, xs[-1]), np.append(means, values[-1])


def _span(curves: list[NDArray[np.float64]], threshold: float | None) -> tuple[float, float]:
    ends = [float(np.quantile(np.concatenate(curves), _OUTLIERS, method="lower"))]
    ends += [float(values.max()) for values in curves] + [float(values[-1]) for values in curves]
    ends += [] if threshold is None else [threshold]
    low, high = min(ends), max(ends)
    return (low, high) if low < high else (low - (abs(low) / 10 or 1), high + (abs(low) / 10 or 1))
