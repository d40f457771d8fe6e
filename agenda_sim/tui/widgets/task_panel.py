"""The tasks of a run, as a graph or as a heat map."""

from textual.app import ComposeResult
from textual.containers import Container

from ...graph.task_graph import TaskGraph
from ...tasks.task import Task
from ..playing.run_view import RunView
from .graph_view import GraphView, Marks
from .heat_map import HeatMap
from .shading import Shading


class TaskPanel(Container):
    """A panel that shows where a run trains, and how it does on each task."""

    def __init__(self, graph: TaskGraph, id: str | None = None) -> None:
        super().__init__(id=id)
        self._graph, self._by_steps = graph, False
        self._graph_view, self._heat_map = GraphView(), HeatMap(graph)

    def compose(self) -> ComposeResult:
        yield self._graph_view
        yield self._heat_map

    def show(self, run_view: RunView, now: int, selected: Task | None = None) -> None:
        """Draw the run as it is at step `now`."""
        named = self._graph.named
        trail = [named[name] for name in list(run_view.trail) if name in named]
        marks = Marks(trail, selected and named.get(selected.name), self._shading(run_view, now))
        self._graph_view.show(self._graph, marks)
        self._heat_map.show(marks)

    def toggle_heat_map(self) -> None:
        """Change from the graph to the heat map, or back."""
        self.toggle_class("-heat-map")

    def next_colouring(self) -> None:
        """Colour the tasks by the next measure."""
        self._by_steps ^= True

    def _shading(self, run_view: RunView, now: int) -> Shading:
        tasks = run_view.tasks.copy()
        if self._by_steps:
            names = [*tasks, *list(run_view.trail)[-1:]]
            spent = {name: run_view.steps_on(name, now) for name in names}
            return Shading("steps", {name: steps for name, steps in spent.items() if steps})
        return Shading("return", {n: t.latest for n, t in tasks.items() if t.latest is not None})
