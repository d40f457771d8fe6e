"""The task space as a heat map, after Figure 1 of the agenda paper."""

from textual.color import Color

from ...graph.task_graph import TaskGraph
from .canvas import Canvas, Spot, clipped, width_of
from .layout import Layout
from .shading import WINS
from .task_table import Frame, TaskTable

_WIDTH_FOR_NUMBERS = 6
_CALM = 0.55
"""How far the colours of wins fade into the paper, so that the marks on them stand out."""


class HeatMap(TaskTable):
    """Tasks as coloured cells. In an open space, a cell stands for all the tasks in its part."""

    HEADING = "Task space"

    def least_cell(self, layout: Layout) -> Spot:
        return (2, 1) if layout.bins else (7, 2) if layout.named else (3, 1)

    def draw_cells(self, canvas: Canvas, graph: TaskGraph, layout: Layout, frame: Frame) -> None:
        marks, palette, shading = self.marks, self.palette, self.marks.progress.shading
        chosen = marks.selected and layout.place_of(marks.selected)
        wide = frame.wide - (frame.wide > 3)
        for cell, (x, y) in frame.corners().items():
            task = layout.tasks.get(cell) or marks.progress.latest.get(cell)
            if not (task or layout.bins):
                continue
            mark, colour = shading.mark(cell, palette)
            shade = self._shade(cell, colour)
            signs = self.training_mark(layout, cell) + "★" * bool(task and graph.is_target(task))
            if wide >= _WIDTH_FOR_NUMBERS and (number := shading.number(cell)):
                text = f"{signs} {number}".strip()
            else:
                text = signs or (mark if cell in shading.values else "·")
            ink = palette.on(shade)
            if not signs and text in (mark, "·"):
                ink = Color.parse(shade).blend(Color.parse(ink), 0.35).hex
            lines = [task.name] if task and layout.named else []
            lines.append(f"‹{text}›" if cell == chosen and wide > 2 else text)
            style = f"{ink} on {shade}" + " bold" * bool(signs) + " reverse" * (cell == chosen)
            filled = frame.tall - (frame.tall > len(lines))
            lines = [""] * ((filled - len(lines) + 1) // 2) + lines + [""] * filled
            for row in range(filled):
                canvas.write(x, y + row, _centred(lines[row], wide), style)
                if task:
                    self.owners |= {(x + column, y + row): task for column in range(wide)}
            canvas.write(x, y + filled, "▀" * wide * (filled < frame.tall), shade)

    def _shade(self, cell: Spot, colour: str) -> str:
        shading, palette = self.marks.progress.shading, self.palette
        if shading.values.get(cell) is None:
            colour = palette.muted if cell in shading.values else palette.faint
        elif shading.measure != WINS:
            return colour
        return Color.parse(colour).blend(Color.parse(palette.paper), _CALM).hex


def _centred(text: str, width: int) -> str:
    text = clipped(text, width)
    spare = width - width_of([(text, "")])
    return " " * (spare // 2) + text + " " * (spare - spare // 2)
