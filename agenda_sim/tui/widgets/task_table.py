"""What the graph and the heat map have in common: labels around a layout, and notes below it."""

from typing import NamedTuple

from ...graph.task_graph import TaskGraph
from ...tasks.task import Task
from .canvas import Canvas, Span, Spot, clipped, width_of
from .diagram import Diagram
from .layout import Layout, window
from .marks import Marks
from .shading import UNTRIED, win_mark

_WIDTH_FOR_LANE_LABELS = 50
_MAIN_SHARE = 0.05
"""The share of a mix from which a place gets the large mark."""


class Frame(NamedTuple):
    """The part of a layout that fits on a canvas, and the size of its cells."""

    columns: range
    rows: range
    left: int
    top: int
    wide: int
    tall: int
    captioned: bool

    def corners(self) -> dict[Spot, Spot]:
        """Where each cell starts on the canvas."""
        return {
            (column, row): (self.left + i * self.wide, self.top + j * self.tall)
            for i, column in enumerate(self.columns)
            for j, row in enumerate(self.rows)
        }


class TaskTable(Diagram):
    """A layout of tasks. One that is too large shows the part around the agent."""

    HEADING = ""
    MAX_CELL = 16, 5

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id)
        self._shown: tuple[TaskGraph, Layout] | None = None
        self.marks = Marks()

    def show(self, graph: TaskGraph, layout: Layout, marks: Marks | None = None) -> None:
        """Draw the tasks, with the marks of a run if there is one."""
        self._shown, self.marks = (graph, layout), marks or Marks()
        self.redraw()

    def clear(self) -> None:
        """Draw nothing."""
        self._shown = None
        self.redraw()

    def least_cell(self, layout: Layout) -> Spot:
        """The smallest width and height in which a cell can be read."""
        raise NotImplementedError

    def draw_cells(self, canvas: Canvas, graph: TaskGraph, layout: Layout, frame: Frame) -> None:
        """Draw the part of the layout that `frame` holds."""
        raise NotImplementedError

    def legend(self) -> list[list[Span]]:
        """What the view's own marks mean."""
        return []

    def draw(self, canvas: Canvas) -> None:
        self.owners = {}
        if self._shown is None:
            return
        graph, layout = self._shown
        room = self._draw_legend(canvas)
        room = self._draw_frontiers(canvas, layout, room)
        room = self._draw_added(canvas, layout, room)
        frame = self._frame(canvas, graph, layout, room)
        self.draw_cells(canvas, graph, layout, frame)
        shown = sum(spot in layout.tasks for spot in frame.corners())
        parts = [self.HEADING]
        if not layout.bins and shown < len(graph.tasks):
            parts.append(f"{shown} of {len(graph.tasks):,} tasks")
        if not (frame.captioned or layout.named):
            parts = [*layout.captions, *parts[1:]]
        self.entitle(" · ".join(parts))

    def training_mark(self, layout: Layout, place: Spot | str) -> str:
        """The mark of a place where the agent trains now, if it does."""
        marks = self.marks
        if place in marks.mix:
            return "◉" if marks.mix[place] >= _MAIN_SHARE else "•"
        return "◉" * bool(marks.here and layout.place_of(marks.here) == place)

    def _frame(self, canvas: Canvas, graph: TaskGraph, layout: Layout, room: int) -> Frame:
        """Fit the layout into the top `room` rows, and label it."""
        marks, muted, (least_wide, least_tall) = (
            self.marks,
            self.palette.muted,
            self.least_cell(layout),
        )
        wanted = [marks.selected, *reversed(marks.trail), graph.target]
        x, y = next(spot for t in wanted if t and isinstance(spot := layout.place_of(t), tuple))
        spare = room - least_tall * min(len(layout.rows), 6)
        labelled = any(layout.columns) and spare > 0
        captioned = bool(layout.captions) and spare > labelled
        room -= labelled + captioned
        rows = window(y, len(layout.rows), room // least_tall)
        margin = min(canvas.width // 3, max(len(layout.rows[row]) for row in rows) + 1)
        margin *= margin > 1 and (not layout.named or canvas.width >= _WIDTH_FOR_LANE_LABELS)
        columns = window(x, len(layout.columns), (canvas.width - margin) // least_wide)
        wide = min(self.MAX_CELL[0], (canvas.width - margin) // len(columns))
        tall = max(1, min(self.MAX_CELL[1], room // len(rows)))
        left = (canvas.width + margin - wide * len(columns)) // 2
        top = labelled + captioned + max(0, room - tall * len(rows)) // 2

        if captioned:
            canvas.legend(top - 1 - labelled, [[(caption, muted)] for caption in layout.captions])
        free_from = 0
        for i, column in enumerate(columns if labelled else ()):
            label = clipped(layout.columns[column], max(wide - 1, 6))
            if (start := left + i * wide + (wide - len(label)) // 2) >= free_from:
                free_from = canvas.write(start, top - 1, label, muted) + 1
        for j, row in enumerate(rows if margin else ()):
            label = clipped(layout.rows[row], margin - 1)
            canvas.write(left - 1 - len(label), top + j * tall + (tall - 1) // 2, label, muted)
        return Frame(columns, rows, left, top, wide, tall, captioned)

    def _draw_legend(self, canvas: Canvas) -> int:
        """Fill the last row, or two if the panel is tall. Return the rows left above."""
        marks, palette = self.marks, self.palette
        own = [[("★", palette.target), (" target", palette.muted)], *self.legend()]
        if not marks.trail:
            canvas.legend(canvas.height - 1, own)
            return canvas.height - 1
        symbol, word = (
            ("◉•", " in the mix" if canvas.width > 44 else " mix") if marks.mix else ("◉", " agent")
        )
        own.insert(0, [(symbol, palette.agent), (word, palette.muted)])
        shades = marks.progress.shading.legend(palette, canvas.width)
        lines = [shades, own] if canvas.height >= 13 else [[*shades[:-1], *own, shades[-1]]]
        for y, entries in enumerate(lines, canvas.height - len(lines)):
            canvas.legend(y, entries)
        return canvas.height - len(lines)

    def _draw_frontiers(self, canvas: Canvas, layout: Layout, room: int) -> int:
        """The wins along each further axis of an open space, in a row if there is one to spare."""
        muted, entries = self.palette.muted, []
        for bins in layout.bins[2:] if self.marks.trail else ():
            won = self.marks.progress.frontiers.get(bins.feature, {})
            parts = [
                win_mark(won[part], self.palette) if part in won else (UNTRIED, muted)
                for part in range(len(bins.labels))
            ]
            entries.append(
                [
                    (f"{bins.feature} {bins.labels[0]} ", muted),
                    *parts,
                    (f" {bins.labels[-1]}", muted),
                ]
            )
        while entries and room > len(layout.rows) + 2:
            room, line = room - 1, [entries.pop(0)]
            while entries and sum(width_of(e) + 2 for e in [*line, entries[0]]) <= canvas.width:
                line.append(entries.pop(0))
            canvas.legend(room, line)
        return room

    def _draw_added(self, canvas: Canvas, layout: Layout, room: int) -> int:
        """A mark for each of the newest added tasks, oldest first, in rows below the layout."""
        marks, palette = self.marks, self.palette
        if not marks.added:
            return room
        heading = "added "
        per_row = max(1, (canvas.width - len(heading) - 1) // 2)
        count = min(-(-len(marks.added) // per_row), max(1, room - 2 * len(layout.rows) - 2))
        added: list[Task] = list(marks.added[-count * per_row :])
        for wanted in marks.selected, marks.here:
            if wanted and wanted not in layout.spots and wanted not in added:
                added = [wanted, *added[1:]]
        canvas.write(1, room - count, heading, palette.muted)
        for number, task in enumerate(added):
            x, y = 1 + len(heading) + 2 * (number % per_row), room - count + number // per_row
            mark, style = marks.progress.shading.mark(task.name, palette)
            if training := self.training_mark(layout, task.name):
                mark, style = training, f"bold {palette.agent}"
            canvas.write(x, y, mark, style + " reverse" * (task is marks.selected))
            self.owners[x, y] = task
        return room - count
