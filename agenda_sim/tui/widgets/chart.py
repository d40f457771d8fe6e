"""Curves of return against steps, in braille."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..text.wording import short
from .canvas import Canvas, Drawing, Span, Spot, polyline

_AXIS = 7
_OUTLIERS = 0.05
"""The share of lowest points that may lie on the floor, so that they do not flatten the rest."""


class Series(NamedTuple):
    name: str
    colour: str
    points: Sequence[tuple[int, float]]


class Plot(NamedTuple):
    series: Sequence[Series] = ()
    """The last is drawn on top."""
    steps: int = 0
    """How far the horizontal axis must reach."""
    threshold: float | None = None
    switches: Sequence[int] = ()
    waiting: str = "No episode has ended yet"


class Chart(Drawing):
    plot = Plot()

    def show(self, plot: Plot) -> None:
        self.plot = plot
        self.redraw()

    def draw(self, canvas: Canvas) -> None:
        plot, muted = self.plot, self.palette.muted
        columns, rows = canvas.width - _AXIS, canvas.height - 2
        last = _round_up(plot.steps)
        finite = [(s, [p for p in s.points if math.isfinite(p[1])]) for s in plot.series]
        curves = [(s, _binned(points, last, columns)) for s, points in finite if points]
        if not curves or columns < 8 or rows < 1:
            canvas.centre(canvas.height // 2, plot.waiting, muted)
            return
        low, high = _span([values for _, (_, values) in curves], plot.threshold)

        def height_of(value: float) -> int:
            return round((4 * rows - 1) * min(1, (high - value) / (high - low)))

        self._draw_axes(canvas, rows, last)
        labels = {rows - 1: (low, muted), 0: (high, muted)}
        if rows > 6:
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
            canvas.write(0, row, short(value).rjust(_AXIS - 1), style)
        for series, (xs, values) in curves:
            spots: list[Spot] = [
                (2 * (_AXIS + x), height_of(value))
                for x, value in zip(xs.tolist(), values.tolist(), strict=True)
            ]
            canvas.stroke(polyline([spots[0], *spots]), series.colour)
            if series is plot.series[-1]:
                canvas.write(spots[-1][0] // 2, spots[-1][1] // 4, "●", series.colour)

    def _draw_axes(self, canvas: Canvas, rows: int, last: int) -> None:
        palette, columns = self.palette, canvas.width - _AXIS
        for y in range(rows):
            canvas.write(_AXIS - 1, y, "│", palette.faint)
        canvas.write(_AXIS - 1, rows, "└" + "─" * columns, palette.faint)
        for x in {step * (columns - 1) // last for step in self.plot.switches}:
            canvas.write(_AXIS + x, rows, "┴", palette.trail)
        reach = short(last) + " steps" * (canvas.width > 30)
        end = canvas.width - len(reach)
        canvas.write(end, rows + 1, reach, palette.muted)
        keys: list[Span] = [(s.name, s.colour) for s in reversed(self.plot.series) if s.name]
        keys += [("┴ switch", palette.trail)] * bool(self.plot.switches)
        keys += [("╌ threshold", palette.good)] * (self.plot.threshold is not None)
        x = 0
        for text, style in keys:
            if x + len(text) <= end - 1:
                x = canvas.write(x, rows + 1, text, style) + 2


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
    ends = [float(np.quantile(values, _OUTLIERS, method="lower")) for values in curves]
    ends += [float(values.max()) for values in curves] + [float(values[-1]) for values in curves]
    ends += [] if threshold is None else [threshold]
    low, high = min(ends), max(ends)
    return (low, high) if low < high else (low - (abs(low) / 10 or 1), high + (abs(low) / 10 or 1))
