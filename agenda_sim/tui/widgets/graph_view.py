"""The task graph, with the walker's place on it."""

from collections.abc import Sequence
from itertools import islice, pairwise
from typing import NamedTuple

import networkx as nx

from ...graph.task_graph import TaskGraph
from ...tasks.task import Task
from .canvas import Canvas, Span
from .diagram import Diagram
from .layout import Shape, place, shape_of
from .shading import Shading

MAX_TASKS = 36
NEIGHBOURHOOD = 20

_CELLS_AN_EDGE = 12
"""With less room than this, only the curriculum's edges and those of one task are drawn."""
_NAMES_SHARE = 0.16
"""The most of the panel that names may cover."""


class Marks(NamedTuple):
    """What a run adds to a view of the tasks."""

    trail: Sequence[Task] = ()
    """The last tasks of the walk. It stands on the last."""
    selected: Task | None = None
    shading: Shading = Shading()

    @property
    def here(self) -> Task | None:
        return self.trail[-1] if self.trail else None


class GraphView(Diagram):
    def __init__(self, id: str | None = None) -> None:
        super().__init__(id)
        self._graph: TaskGraph | None = None
        self._marks = Marks()
        self._shape: Shape = {}
        self._edges: list[tuple[Task, Task]] = []
        self._advice: list[tuple[Task, Task]] = []
        self._arranged_for = 0, 0

    def show(self, graph: TaskGraph | None, marks: Marks | None = None) -> None:
        if graph is not self._graph:
            self._graph, self._shape = graph, {}
        self._marks = marks or Marks()
        self.redraw()

    def draw(self, canvas: Canvas) -> None:
        if (graph := self._graph) is None:
            return
        palette, marks = self.palette, self._marks
        focus = marks.selected or marks.here or graph.target
        self._lay_out(graph, focus, canvas)
        near = [edge for edge in self._edges if focus in edge]
        roomy = canvas.width * canvas.height >= _CELLS_AN_EDGE * len(self._edges)
        self.draw_edges(canvas, self._edges if roomy else [], palette.faint)
        self.draw_edges(canvas, near, palette.muted if marks.selected else palette.faint)
        self.draw_edges(canvas, self._advice, palette.curriculum_faint)
        self.draw_edges(canvas, pairwise(marks.trail), palette.trail)
        self.draw_heads(canvas, self._advice, palette.curriculum)

        shapes = {task: marks.shading.mark(task.name, palette) for task in self.spots}
        names: dict[Task, Span] = {}
        for task, mark, name in self._highlights(graph):
            if task in self.spots and task not in names:
                shapes[task], names[task] = mark or shapes[task], name
        room = _NAMES_SHARE * canvas.width * canvas.height
        wanted = [*reversed(marks.trail), *(task for edge in near for task in edge)]
        wanted += self.spots if sum(len(task.name) for task in self.spots) < room else []
        for task in wanted:
            if task in self.spots and task not in names and (room := room - len(task.name)) > 0:
                tried = task.name in marks.shading.values
                names[task] = task.name, palette.text if tried else palette.muted
        self.draw_tasks(canvas, shapes, names, canvas.height - 1)
        canvas.legend(canvas.height - 1, self._legend())
        part = f" · {len(self.spots)} of {len(graph.tasks):,} tasks, around {focus.name}"
        hint = " · 1 enlarges it" * bool(marks.trail and not roomy)
        self.entitle("Task graph" + (part if len(self.spots) < len(graph.tasks) else hint))

    def _highlights(self, graph: TaskGraph) -> list[tuple[Task, Span | None, Span]]:
        palette, marks = self.palette, self._marks
        found: list[tuple[Task, Span | None, Span]] = []
        if here := marks.here:
            badge = " ◉ ", f"bold {palette.paper} on {palette.agent}"
            found.append((here, badge, (here.name, f"bold {palette.agent}")))
        star = "★", f"bold {palette.target}"
        if chosen := marks.selected:
            name = f"‹{chosen.name}›", f"bold {palette.paper} on {palette.text}"
            found.append((chosen, star if chosen is graph.target else None, name))
        return [*found, (graph.target, star, (graph.target.name, star[1]))]

    def _legend(self) -> list[list[Span]]:
        palette, marks = self.palette, self._marks
        entries = [[("◉", palette.agent), (" agent", palette.muted)]] * bool(marks.trail)
        entries += [marks.shading.legend(palette)] * bool(marks.trail)
        entries += [[("→", palette.curriculum), (" curriculum", palette.muted)]] * bool(
            self._advice
        )
        entries += [[("⠒⠒", palette.trail), (" trail", palette.muted)]] * bool(marks.trail)
        return [*entries, [("★", palette.target), (" target", palette.muted)]]

    def _lay_out(self, graph: TaskGraph, focus: Task, canvas: Canvas) -> None:
        """It changes only with the panel's size, or when the focus leaves the part shown."""
        if focus not in self._shape:
            part = _part_around(graph, focus)
            self._shape, self._edges, self._arranged_for = shape_of(part), list(part.edges), (0, 0)
            dag = graph.curriculum.dag if graph.has_curriculum else nx.DiGraph()
            both_ways = [*self._edges, *((b, a) for a, b in self._edges)]
            self._advice = [edge for edge in both_ways if dag.has_edge(*edge)]
        if self._arranged_for != (canvas.width, canvas.height):
            self._arranged_for = width, height = canvas.width, canvas.height
            side, top = width // 12, height // 9
            self.settle(place(self._shape, side, top, width - 2 * side, height - 1 - 2 * top))


def _part_around(graph: TaskGraph, focus: Task) -> nx.Graph:
    whole = graph.graph
    if len(whole) <= MAX_TASKS:
        return whole

    def nearest(task: Task) -> list[Task]:
        return sorted(whole.adj[task], key=lambda other: whole[task][other]["weight"])

    reached = islice(nx.generic_bfs_edges(whole, focus, nearest), NEIGHBOURHOOD - 1)
    tasks = sorted([focus, *(task for _, task in reached)], key=graph.index.__getitem__)
    part = nx.empty_graph(tasks)
    part.add_edges_from((a, b) for a in tasks for b in tasks if whole.has_edge(a, b))
    return part
