"""Tasks as marks with names, and edges between them. The graph and the generator both use it."""

import math
from collections.abc import Iterable, Mapping

from textual import events
from textual.message import Message

from ...tasks.task import Task
from .canvas import Canvas, Drawing, Span, Spot, clipped, polyline, width_of
from .routing import route

_NAME_WIDTH = 18
_CLICK_REACH = 4


class TaskPicker(Drawing):
    """A drawing in which a click picks the nearest task."""

    class Picked(Message):
        """A task was clicked."""

        def __init__(self, task: Task) -> None:
            super().__init__()
            self.task = task

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id)
        self.owners: dict[Spot, Task] = {}
        """The task that each cell shows."""

    def on_click(self, click: events.Click) -> None:
        x, y = click.get_content_offset_capture(self)
        gaps = {spot: math.hypot(spot[0] - x, 2 * (spot[1] - y)) for spot in self.owners}
        nearest = min(gaps, key=gaps.__getitem__, default=None)
        if nearest and gaps[nearest] <= _CLICK_REACH:
            self.post_message(self.Picked(self.owners[nearest]))


class Diagram(TaskPicker):
    """A drawing of tasks at given cells, which finds room for their names and edges."""

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id)
        self.spots: Mapping[Task, Spot] = {}
        self._own_rows = range(0)
        self._routes: dict[tuple[Spot, Spot], list[Spot]] = {}

    def settle(self, spots: Mapping[Task, Spot], rows: range) -> None:
        """Put the tasks at these cells. Their names and edges keep within `rows`."""
        if (spots, rows) != (self.spots, self._own_rows):
            self.spots, self._own_rows, self._routes = spots, rows, {}

    def draw_edges(
        self, canvas: Canvas, pairs: Iterable[tuple[Task, Task]], style: str, heavy: bool = False
    ) -> None:
        """A solid line where it can run straight across or down, and otherwise a dotted curve."""
        taken = set(self.spots.values())
        for a, b in pairs:
            if a in self.spots and b in self.spots:
                (x0, y0), (x1, y1) = ends = self.spots[a], self.spots[b]
                between = list(polyline(ends))[1:-1]
                if (x0 == x1 or y0 == y1) and taken.isdisjoint(between):
                    for x, y in between:
                        canvas.write(x, y, ("━┃" if heavy else "─│")[x0 == x1], style)
                else:
                    canvas.stroke(self._dots(canvas, a, b), style)

    def draw_heads(self, canvas: Canvas, pairs: Iterable[tuple[Task, Task]], style: str) -> None:
        """An arrowhead on each edge, short of its end, where many would hide each other."""
        for a, b in pairs:
            if len(dots := self._dots(canvas, a, b)) > 6:
                at = max(len(dots) // 2, len(dots) - 12)
                (x0, y0), (x, y), (x1, y1) = dots[at - 3], dots[at], dots[at + 3]
                octant = round(math.atan2(y1 - y0, x1 - x0) * 4 / math.pi) % 8
                canvas.write(x // 2, y // 4, "→↘↓↙←↖↑↗"[octant], f"bold {style}")

    def draw_tasks(
        self, canvas: Canvas, marks: Mapping[Task, Span], names: Mapping[Task, Span]
    ) -> None:
        """Each mark, then each name in turn wherever it hides no other."""
        self.owners |= {spot: task for task, spot in self.spots.items()}
        for task, (mark, style) in marks.items():
            x, y = self.spots[task]
            canvas.write(x - len(mark) // 2, y, mark, style)
        for task, (name, style) in names.items():
            name = clipped(name, _NAME_WIDTH)
            places = self._places(canvas, task, width_of([(name, "")]))
            if "bold" not in style:  # a name that stands out is not mistaken for another's
                places = [cells for cells in places if self._seems_of(task, cells)]
            if places:
                cells = min(places, key=lambda cells: _hidden(canvas, cells))
                canvas.write(*cells[0], name, style)
                self.owners |= dict.fromkeys(cells, task)

    def _places(self, canvas: Canvas, task: Task, width: int) -> list[list[Spot]]:
        """The runs of cells beside a task that no other task or name is using."""
        x, y = self.spots[task]
        middle = max(0, min(x - width // 2, canvas.width - width))
        return [
            [(column, row) for column in range(start, start + width)]
            for start, row in ((middle, y + 1), (middle, y - 1), (x + 2, y), (x - width - 1, y))
            if 0 <= start <= canvas.width - width and row in self._own_rows
            if all(
                self.owners.get((column, row), task) is task
                for column in range(start - 1, start + width + 1)
            )
        ]

    def _seems_of(self, task: Task, cells: list[Spot]) -> bool:
        """Whether a name in `cells` is clearly nearer to `task` than to any other."""
        x, y = cells[len(cells) // 2]
        gaps = {each: math.hypot(x - at, 2 * (y - row)) for each, (at, row) in self.spots.items()}
        own = gaps.pop(task)
        return y == self.spots[task][1] or all(gap >= own + 1 for gap in gaps.values())

    def _dots(self, canvas: Canvas, a: Task, b: Task) -> list[Spot]:
        if a not in self.spots or b not in self.spots:
            return []
        ends = self.spots[a], self.spots[b]
        first, last = sorted(ends)
        if (first, last) not in self._routes:
            others = list(self.spots.values())
            self._routes[first, last] = route(first, last, others, canvas.width, self._own_rows)
        return self._routes[first, last][:: 1 if ends[0] == first else -1]


def _hidden(canvas: Canvas, cells: list[Spot]) -> int:
    """What writing in `cells` would cost: a little for an edge, and more for an arrowhead."""
    marks = [canvas.rows[row][column][0] for column, row in cells]
    return sum(
        0 if mark == " " else 1 if "⠀" <= mark <= "⣿" or mark == "│" else 9 for mark in marks
    )
