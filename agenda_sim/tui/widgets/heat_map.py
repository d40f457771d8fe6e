"""The task space as a heat map, after Figure 1 of the agenda paper."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from ...graph.task_graph import TaskGraph
from ...tasks.task import Task
from ..text.wording import short
from .canvas import Canvas, Spot, clipped, width_of
from .diagram import TaskPicker
from .graph_view import Marks

_CELL_WIDTHS = 7, 16
_MAX_CELL_HEIGHT = 5
_MIN_FILL = 1 / 3


class Grid(NamedTuple):
    places: dict[Task, Spot]
    columns: list[str]
    rows: list[str]
    axes: list[str]
    """What runs across and up; nothing if the tasks are just in order."""


def grid_of(tasks: Sequence[Task]) -> Grid:
    """One feature across and the rest up; or where that is mostly holes, the tasks in order."""
    counts = {f: len({task.descriptor[f] for task in tasks}) for f in tasks[0].descriptor}
    varying = sorted((f for f in counts if counts[f] > 1), key=lambda f: -counts[f])
    (xs, columns), (ys, rows) = _axis(tasks, varying[:1]), _axis(tasks, varying[1:])
    spots = [(x, len(rows) - 1 - y) for x, y in zip(xs, ys, strict=True)]
    if len(set(spots)) == len(tasks) > _MIN_FILL * len(columns) * len(rows):
        parts = ("→", varying[:1]), ("↑", varying[1:])
        axes = [f"{arrow} {', '.join(features)}" for arrow, features in parts if features]
        return Grid(dict(zip(tasks, spots, strict=True)), columns, rows[::-1], axes)
    wide = min(5, math.ceil(math.sqrt(len(tasks))))
    places = {task: (i % wide, i // wide) for i, task in enumerate(tasks)}
    return Grid(places, [""] * wide, [""] * math.ceil(len(tasks) / wide), [])


class HeatMap(TaskPicker):
    def __init__(self, graph: TaskGraph) -> None:
        super().__init__()
        self._target, self._grid, self._marks = graph.target, grid_of(graph.tasks), Marks()
        self._tasks = {spot: task for task, spot in self._grid.places.items()}

    def show(self, marks: Marks) -> None:
        self._marks = marks
        self.redraw()

    def draw(self, canvas: Canvas) -> None:
        grid, marks, muted = self._grid, self._marks, self.palette.muted
        x, y = grid.places[marks.selected or marks.here or self._target]
        header = 2 * bool(grid.axes)
        room = max(2, canvas.height - header - 1)
        rows = _window(y, len(grid.rows), room if grid.axes else room // 2)
        margin = min(canvas.width // 3, max(len(grid.rows[r]) for r in rows) + 1)
        columns = _window(x, len(grid.columns), (canvas.width - margin) // _CELL_WIDTHS[0])
        wide = min(_CELL_WIDTHS[1], (canvas.width - margin) // len(columns))
        tall = min(_MAX_CELL_HEIGHT, room // len(rows))
        left = (canvas.width + margin - wide * len(columns)) // 2
        top = header + (room - tall * len(rows)) // 2

        canvas.legend(top - 2, [[(axis, muted)] for axis in grid.axes])
        for i, c in enumerate(columns):
            canvas.write(left + i * wide, top - 1, _fit(grid.columns[c], wide - 1), muted)
        self.owners, shown = {}, 0
        for j, r in enumerate(rows):
            label = clipped(grid.rows[r], margin - 1)
            canvas.write(left - 1 - len(label), top + j * tall + (tall - 1) // 2, label, muted)
            for i, c in enumerate(columns):
                if task := self._tasks.get((c, r)):
                    self._draw_cell(canvas, task, left + i * wide, top + j * tall, wide - 1, tall)
                    shown += 1
        keys = [marks.shading.legend(self.palette), [("◉ agent", muted)], [("★ target", muted)]]
        canvas.legend(canvas.height - 1, keys)
        part = f" · {shown} of {len(self._tasks):,} tasks" * (shown < len(self._tasks))
        self.entitle(f"Task space{part}")

    def _draw_cell(self, canvas: Canvas, task: Task, x: int, y: int, wide: int, tall: int) -> None:
        palette, marks = self.palette, self._marks
        value = marks.shading.values.get(task.name)
        shade = palette.faint if value is None else marks.shading.mark(task.name, palette)[1]
        text = "◉" * (task is marks.here) + "★" * (task is self._target)
        text += "·" * (not text) if value is None else short(value)
        lines = [task.name] * (not self._grid.axes) + [
            f"‹{text}›" if task is marks.selected else text
        ]
        filled = tall - (tall > len(lines))
        lines = [""] * ((filled - len(lines) + 1) // 2) + lines + [""] * filled
        for row in range(filled):
            canvas.write(x, y + row, _fit(lines[row], wide), f"{palette.on(shade)} on {shade}")
            self.owners |= {(x + column, y + row): task for column in range(wide)}
        canvas.write(x, y + filled, "▀" * wide * (filled < tall), shade)


def _axis(tasks: Sequence[Task], features: Sequence[str]) -> tuple[list[int], list[str]]:
    """Each task's place along it, and each place's label."""
    keys = [tuple(task.descriptor[feature] for feature in features) for task in tasks]
    order = sorted(set(keys), key=lambda key: [(isinstance(f, str), f) for f in key])
    place = {key: i for i, key in enumerate(order)}
    labels = [", ".join(f if isinstance(f, str) else f"{f:g}" for f in key) for key in order]
    return [place[key] for key in keys], labels


def _window(around: int, total: int, room: int) -> range:
    room = max(1, room)
    first = max(0, min(around - room // 2, total - room))
    return range(first, min(total, first + room))


def _fit(text: str, width: int) -> str:
    text = clipped(text, width)
    spare = width - width_of([(text, "")])
    return " " * (spare // 2) + text + " " * (spare - spare // 2)
