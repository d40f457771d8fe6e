"""The task space as a heat map, after Figure 1 of the agenda paper."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ...graph.task_graph import TaskGraph
from ...tasks.task import Feature, Task
from ..wording import short
from .canvas import Canvas, clipped
from .diagram import TaskPicker
from .graph_view import Marks

Key = tuple[Feature, ...]

_CELL_WIDTHS = 7, 14
_MAX_CELL_HEIGHT = 4


class Axis(NamedTuple):
    features: Sequence[str]
    keys: list[Key]

    def key(self, task: Task) -> Key:
        return tuple(task.descriptor[feature] for feature in self.features)

    def window(self, around: Task, count: int) -> list[Key]:
        first = min(self.keys.index(self.key(around)) - count // 2, len(self.keys) - count)
        return self.keys[max(0, first) :][:count]


class HeatMap(TaskPicker):
    """One feature runs across. The rows are the combinations of the others that some task has."""

    def __init__(self, graph: TaskGraph, id: str | None = None) -> None:
        super().__init__(id)
        self._target = graph.target
        self._marks = Marks()
        counts = {f: len({t.descriptor[f] for t in graph.tasks}) for f in graph.target.descriptor}
        varying = sorted((f for f in counts if counts[f] > 1), key=lambda f: -counts[f])
        self._across, self._down = _axis(graph.tasks, varying[:1]), _axis(graph.tasks, varying[1:])
        self._cells: dict[tuple[Key, Key], list[Task]] = defaultdict(list)
        for task in graph.tasks:
            self._cells[self._across.key(task), self._down.key(task)].append(task)
        self.entitle("Task space")

    def show(self, marks: Marks) -> None:
        self._marks = marks
        self.redraw()

    def draw(self, canvas: Canvas) -> None:
        muted, focus = self.palette.muted, self._marks.selected or self._marks.here or self._target
        room = max(1, canvas.height - 3)
        rows = self._down.window(focus, room)
        margin = min(canvas.width // 3, max(len(_label(key)) for key in rows) + 1)
        columns = self._across.window(focus, max(1, (canvas.width - margin) // _CELL_WIDTHS[0]))
        wide = min(_CELL_WIDTHS[1], (canvas.width - margin) // len(columns))
        tall = min(_MAX_CELL_HEIGHT, room // len(rows))
        left = (canvas.width + margin - wide * len(columns)) // 2
        top = 2 + (room - tall * len(rows)) // 2

        axes = (self._across, "→", columns), (self._down, "↓", rows)
        canvas.legend(top - 2, [[(_heading(*axis), muted)] for axis in axes if axis[0].features])
        self.owners = {}
        for c, across in enumerate(columns):
            canvas.write(left + c * wide, top - 1, _fit(_label(across), wide - 1), muted)
        for r, down in enumerate(rows):
            y, label = top + r * tall, clipped(_label(down), margin - 1)
            canvas.write(left - 1 - len(label), y + (tall - 1) // 2, label, muted)
            for c, across in enumerate(columns):
                if tasks := self._cells.get((across, down)):
                    task = focus if focus in tasks else tasks[-1]
                    self._draw_cell(canvas, task, left + c * wide, y, wide - 1, tall)
        agent, target = [("◉ agent", muted)], [("★ target", muted)]
        canvas.legend(canvas.height - 1, [self._marks.shading.legend(self.palette), agent, target])

    def _draw_cell(self, canvas: Canvas, task: Task, x: int, y: int, wide: int, tall: int) -> None:
        palette, marks = self.palette, self._marks
        value = marks.shading.values.get(task.name)
        shade = palette.faint if value is None else marks.shading.mark(task.name, palette)[1]
        text = "◉" * (task is marks.here) + "★" * (task is self._target)
        text += "·" * (not text) if value is None else short(value)
        text = f"‹{text}›" if task is marks.selected else text
        for line in range(tall):
            if line == tall - 1 > 0:
                canvas.write(x, y + line, "▀" * wide, shade)
            else:
                shown = _fit(text if line == (tall - 1) // 2 else "", wide)
                canvas.write(x, y + line, shown, f"bold {palette.on(shade)} on {shade}")
            self.owners |= {(x + column, y + line): task for column in range(wide)}


def _axis(tasks: Sequence[Task], features: Sequence[str]) -> Axis:
    keys = {Axis(features, []).key(task) for task in tasks}
    return Axis(features, sorted(keys, key=lambda key: [(isinstance(f, str), f) for f in key]))


def _heading(axis: Axis, arrow: str, shown: list[Key]) -> str:
    part = f" ({len(shown)} of {len(axis.keys):,})" * (len(shown) < len(axis.keys))
    return f"{arrow} {', '.join(axis.features)}{part}"


def _label(key: Key) -> str:
    return ", ".join(f if isinstance(f, str) else f"{f:g}" for f in key)


def _fit(text: str, width: int) -> str:
    return clipped(text, width).center(width)
