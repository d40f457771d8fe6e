"""Tasks as marks with names, and edges between them. The graph and the generator both use it."""

import math
from collections.abc import Iterable, Mapping

from textual import events
from textual.message import Message

from ...tasks.task import Task
from .canvas import Canvas, Drawing, Span, Spot, clipped, width_of
from .layout import route

_NAME_WIDTH = 18
_CLICK_REACH = 4


class TaskPicker(Drawing):
    """A drawing in which a click picks the nearest task."""

    class Picked(Message):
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
    def __init__(self, id: str | None = None) -> None:
        super().__init__(id)
        self.spots: Mapping[Task, Spot] = {}
        self._routes: dict[tuple[Spot, Spot], list[Spot]] = {}

    def settle(self, spots: Mapping[Task, Spot]) -> None:
        self.spots, self._routes = spots, {}

    def draw_edges(self, canvas: Canvas, pairs: Iterable[tuple[Task, Task]], style: str) -> None:
        for a, b in pairs:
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
        self, canvas: Canvas, marks: Mapping[Task, Span], names: Mapping[Task, Span], rows: int
    ) -> None:
        """Each mark, then each name in turn wherever it hides no other, within the top `rows`."""
        self.owners = {spot: task for task, spot in self.spots.items()}
        for task, (mark, style) in marks.items():
            canvas.write(*self.spots[task], mark, style)
        for task, (name, style) in names.items():
            name = clipped(name, _NAME_WIDTH)
            if cells := self._room_for(canvas, task, width_of([(name, "")]), rows):
                canvas.write(*cells[0], name, style)
                self.owners |= dict.fromkeys(cells, task)

    def _room_for(self, canvas: Canvas, task: Task, width: int, rows: int) -> list[Spot]:
        """The free place beside a task that hides least of the edges."""
        x, y = self.spots[task]
        middle = max(0, min(x - width // 2, canvas.width - width))
        places = [
            [(column, row) for column in range(start, start + width)]
            for start, row in ((middle, y + 1), (middle, y - 1), (x + 2, y), (x - width - 1, y))
            if 0 <= start <= canvas.width - width and 0 <= row < rows
            if row == y or self._nearest(start + width // 2, row) is task
            if all(
                self.owners.get((column, row), task) is task
                for column in range(start - 1, start + width + 1)
            )
        ]

        def hidden(cells: list[Spot]) -> int:
            marks = [canvas.rows[row][column][0] for column, row in cells]
            return sum(0 if mark == " " else 1 if "⠀" <= mark <= "⣿" else 9 for mark in marks)

        return min(places, key=hidden, default=[])

    def _nearest(self, x: int, y: int) -> Task | None:
        """The task that a name here would seem to belong to, if that is clear."""
        gaps = {task: math.hypot(x - at, 2 * (y - row)) for task, (at, row) in self.spots.items()}
        first, *others = sorted(gaps, key=gaps.__getitem__)
        return None if others and gaps[others[0]] < gaps[first] + 1 else first

    def _dots(self, canvas: Canvas, a: Task, b: Task) -> list[Spot]:
        if a not in self.spots or b not in self.spots:
            return []
        ends = self.spots[a], self.spots[b]
        first, last = sorted(ends)
        if (first, last) not in self._routes:
            size = canvas.width, canvas.height - 1
            self._routes[first, last] = route(first, last, list(self.spots.values()), size)
        return self._routes[first, last][:: 1 if ends[0] == first else -1]
