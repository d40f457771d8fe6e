"""The tasks of a run, as a graph or as a heat map."""

import time

from textual.app import ComposeResult
from textual.containers import Container

from ...graph.task_graph import TaskGraph
from ...tasks.task import Task
from ..playing.run_view import RunView
from .graph_view import GraphView
from .heat_map import HeatMap
from .layout import MAX_BINS, layout_of
from .marks import Progress, marks_of, progress_of
from .shading import MEASURES, RETURN, WINS

_FEW_TASKS = 500
_TASKS_A_SECOND = 10_000
"""While a run moves, its colours are worked out less often the more tasks it has trained on."""


class TaskPanel(Container):
    """A panel that shows where a run trains, and how it does on each task.

    It opens on wins if `by_wins` is set. An open space opens on wins, and as a heat map.
    """

    def __init__(self, graph: TaskGraph, id: str | None = None, by_wins: bool = False) -> None:
        super().__init__(id=id)
        self._graph, self._table = graph, layout_of(graph)
        self._measure = WINS if by_wins or self._table.bins else RETURN
        self._views = GraphView(), HeatMap()
        self._progress, self._fresh_until = Progress(), 0.0
        self._seen: tuple[RunView, int] | None = None
        self._selected: Task | None = None
        self.set_class(bool(self._table.bins), "-heat-map")

    def compose(self) -> ComposeResult:
        yield from self._views

    def on_resize(self) -> None:
        """Cut an open space into no more rows than fit, so that all of it stays in view."""
        if self._table.bins:
            rows = self.size.height - (4 if self.size.height < 15 else 7)  # borders and legends
            self._table = layout_of(self._graph, max(3, min(rows, MAX_BINS)))
            if seen := self._seen:
                self._seen = None
                self.show(*seen, self._selected)

    def show(self, run_view: RunView, now: int, selected: Task | None = None) -> None:
        """Draw the run as it is at step `now`."""
        moving = (
            self._seen and self._seen[0] is run_view and self._seen[1] < now and not run_view.ended
        )
        if not moving or len(run_view.tasks) < _FEW_TASKS or time.monotonic() > self._fresh_until:
            self._progress = progress_of(run_view, self._table, self._measure, now)
            self._fresh_until = time.monotonic() + len(run_view.tasks) / _TASKS_A_SECOND
        self._seen, self._selected = (run_view, now), selected
        marks = marks_of(run_view, self._table, self._progress, selected)
        for view in self._views:
            view.show(self._graph, self._table, marks)

    def toggle_heat_map(self) -> None:
        """Change from the graph to the heat map, or back."""
        self.toggle_class("-heat-map")

    def next_colouring(self) -> None:
        """Colour the tasks by the next measure."""
        self._measure, self._seen = (
            MEASURES[(MEASURES.index(self._measure) + 1) % len(MEASURES)],
            None,
        )
