"""The task graph, with the walker's place on it."""

from itertools import pairwise

from ...graph.task_graph import TaskGraph
from ...tasks.task import Task
from .canvas import Canvas, Span, Spot
from .layout import Layout
from .task_table import Frame, TaskTable

Pair = tuple[Task, Task]

_LONG_EDGES = 4
"""The most edges of one kind that may cross the layout."""
_LONG_MOVES = 2
_DENSE_TASKS = 200
"""A larger graph is spread out, so that the part in view is quick to draw and to read."""
_SMALL_CURRICULUM = 8
"""A preview shows every edge of a curriculum that has no more than this."""


class GraphView(TaskTable):
    """Tasks as marks. Edges join neighbouring cells; longer ones show only while they matter."""

    HEADING = "Task graph"
    MAX_CELL = 16, 6

    _advice: list[Pair] = []

    def least_cell(self, layout: Layout) -> Spot:
        if layout.bins:
            return 2, 1
        return (3, 1) if len(layout.spots) <= _DENSE_TASKS else (6, 2)

    def legend(self) -> list[list[Span]]:
        palette, marks = self.palette, self.marks
        entries = [[("━", palette.trail), (" last moves", palette.muted)]] * bool(marks.here)
        return entries + [[("→", palette.curriculum), (" advice", palette.muted)]] * bool(
            self._advice
        )

    def draw(self, canvas: Canvas) -> None:
        self._advice = self._advice_edges(*self._shown) if self._shown else []
        super().draw(canvas)

    def draw_cells(self, canvas: Canvas, graph: TaskGraph, layout: Layout, frame: Frame) -> None:
        marks, palette = self.marks, self.palette
        tasks = {**marks.progress.latest, **layout.tasks} if layout.bins else layout.tasks
        shapes: dict[Task, Span] = {}
        spots: dict[Task, Spot] = {}
        for cell, (x, y) in frame.corners().items():
            middle = x + (frame.wide - 1) // 2, y + (frame.tall - 1) // 2
            task, training = tasks.get(cell), self.training_mark(layout, cell)
            shape = marks.progress.shading.mark(cell, palette)
            if task and graph.is_target(task):
                shape = "★", f"bold {palette.target}"
            elif training and marks.mix:
                shape = training, f"bold {palette.agent}"
            if training and marks.here:
                shape = " ◉ " if frame.wide > 3 else "◉", f"bold {palette.paper} on {palette.agent}"
            if task:
                shapes[task], spots[task] = shape, middle
            elif layout.bins:
                canvas.write(*middle, *(shape if training else ("·", palette.faint)))
        self.settle(spots, range(frame.top, frame.top + frame.tall * len(frame.rows)))
        if not layout.bins:
            self._draw_edges(canvas, graph, layout)
        self.draw_tasks(canvas, shapes, self._names(graph, layout, frame))

    def _draw_edges(self, canvas: Canvas, graph: TaskGraph, layout: Layout) -> None:
        marks, palette, edges = self.marks, self.palette, graph.graph

        def nearest(task: Task, count: int) -> list[Pair]:
            others = sorted(edges.adj[task], key=lambda other: edges[task][other]["weight"])
            return [(task, other) for other in others[:count]]

        beside = [
            pair for task in self.spots for pair in _beside(layout, task) if edges.has_edge(*pair)
        ]
        joined = {task for pair in [*beside, *self._advice] for task in pair}
        lone = [pair for task in graph.targets if task not in joined for pair in nearest(task, 1)]
        self.draw_edges(canvas, beside + lone, palette.faint)
        if marks.selected and marks.selected in self.spots:
            self.draw_edges(canvas, nearest(marks.selected, _LONG_EDGES), palette.muted)
        self.draw_edges(canvas, self._advice, palette.curriculum_faint)
        if marks.here:
            moves = list(pairwise(marks.trail))
            short = [(a, b) for a, b in moves if (a, b) in beside or (b, a) in beside]
            self.draw_edges(canvas, short + moves[-_LONG_MOVES:], palette.trail, heavy=True)
        self.draw_heads(canvas, self._advice, palette.curriculum)

    def _advice_edges(self, graph: TaskGraph, layout: Layout) -> list[Pair]:
        """The advice being taken now; or the curriculum's edges at the selected task or target."""
        marks = self.marks
        if layout.bins:
            return []
        if marks.trail and not marks.selected:
            return [(source, marks.trail[-1]) for source in marks.advisers[:_LONG_EDGES]]
        dag, focus = graph.shown_curriculum.dag, marks.selected or graph.target
        if not marks.selected and len(dag) <= _SMALL_CURRICULUM:
            return list(dag.edges)
        if focus not in dag:
            return []
        return [*list(dag.in_edges(focus))[:_LONG_EDGES], *list(dag.out_edges(focus))[:_LONG_EDGES]]

    def _names(self, graph: TaskGraph, layout: Layout, frame: Frame) -> dict[Task, Span]:
        """Those that stand out come first. The rest are named only if all of them can be."""
        marks, palette = self.marks, self.palette
        names: dict[Task, Span] = {}
        if chosen := marks.selected:
            names[chosen] = f"‹{chosen.name}›", f"bold {palette.paper} on {palette.text}"
        if (here := marks.here) and not layout.bins:
            names.setdefault(here, (here.name, f"bold {palette.agent}"))
        for target in graph.targets if not layout.bins else ():
            names.setdefault(target, (target.name, f"bold {palette.target}"))
        longest = max((len(task.name) for task in self.spots), default=0)
        if layout.named and frame.tall > 1 and longest < frame.wide:
            for task in self.spots:
                tried = layout.spots[task] in marks.progress.shading.values
                names.setdefault(task, (task.name, palette.text if tried else palette.muted))
        return {task: name for task, name in names.items() if task in self.spots}


def _beside(layout: Layout, task: Task) -> list[Pair]:
    """`task` with the one to its right and the one below. A chain's rows meet only at its turns."""
    x, y = layout.spots[task]
    is_chain = layout.named and not layout.captions
    turns = x == (0 if y % 2 else len(layout.columns) - 1)
    cells = [(x + 1, y)] + [(x, y + 1)] * (turns or not is_chain)
    return [(task, layout.tasks[cell]) for cell in cells if cell in layout.tasks]
