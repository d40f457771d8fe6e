"""One stage of the curriculum generator: the candidates' potentials, and the edges so far."""

import math
import textwrap
from collections.abc import Sequence

import networkx as nx

from ...graph.curriculum import Curriculum, Edge
from ...graph.task_graph import TaskGraph
from ...tasks.task import Task
from ..text.generator_steps import DONE, GROUP, PHASES, PRUNE, GeneratorStep, group_headings
from ..text.wording import short
from .canvas import Canvas, Drawing, Span, width_of
from .diagram import Diagram
from .routing import Shape, place

MAX_TASKS = 36

_NUMBER_WIDTH = 7
_EDGES_DRAWN = 16
"""With more edges than this, only those that matter at the stage are drawn."""


def _newest(curriculum: Curriculum, stage: GeneratorStep) -> Edge | None:
    return curriculum.edges[stage.edges - 1] if stage.edges and stage.phase != DONE else None


class Candidates(Drawing):
    """A bar a task, on a log scale. The list scrolls to the task that the stage is about."""

    def __init__(self, graph: TaskGraph) -> None:
        super().__init__()
        curriculum = graph.shown_curriculum
        self._curriculum, self._stage = curriculum, GeneratorStep(DONE, "")
        potentials = curriculum.potentials
        self._ranked = sorted(potentials, key=lambda task: (-potentials[task], task.name))
        self._grouped: list[Task | str] = []
        for heading, group in zip(
            group_headings(curriculum.groups), curriculum.groups, strict=True
        ):
            self._grouped += [heading, *group]
        self._floor = graph.settings.min_potential or 1e-3
        self._first = 0
        self.entitle("Potential for the target")

    def show(self, stage: GeneratorStep) -> None:
        self._stage, rows, subject = stage, self._listed(stage), stage.levels[0][1]
        self._first = rows.index(subject) - self.size.height // 2 if subject in rows else 0
        self.redraw()

    def turn(self, rows: int) -> None:
        self._first += rows
        self.redraw()

    def draw(self, canvas: Canvas) -> None:
        palette, curriculum, rows = self.palette, self._curriculum, self._listed(self._stage)
        self._first = max(0, min(self._first, len(rows) - canvas.height))
        names = min(
            canvas.width - _NUMBER_WIDTH - 6,
            max((len(task.name) for task in self._ranked), default=0) + 2,
        )
        for y, row in enumerate(rows[self._first : self._first + canvas.height]):
            if isinstance(row, str):
                canvas.spans(0, y, [(row, f"bold {palette.curriculum}")])
                continue
            pruned = self._stage.phase >= PRUNE and row not in curriculum.dag
            lit = any(row is task for _, task in self._stage.levels)
            style = palette.muted if pruned else f"bold {palette.trail}" if lit else palette.text
            canvas.spans(
                0, y, [("✗" if pruned else "›" if lit else " ", style), (row.name, style)], names
            )
            value = curriculum.potentials[row]
            x = canvas.write(names, y, short(value).rjust(_NUMBER_WIDTH), style) + 1
            share = self._height(value) / (
                self._height(curriculum.potentials[self._ranked[0]]) or 1
            )
            bar = "━" * round(share * (canvas.width - x))
            canvas.write(x, y, bar, palette.faint if pruned else palette.level(share))

    def _height(self, potential: float) -> float:
        return math.log1p(potential / self._floor)

    def _listed(self, stage: GeneratorStep) -> Sequence[Task | str]:
        return self._ranked if stage.phase < GROUP else self._grouped


class CurriculumView(Diagram):
    """Sources on the left, the target on the right, and a band for each group."""

    def __init__(self, curriculum: Curriculum) -> None:
        super().__init__()
        self._curriculum, self._stage = curriculum, GeneratorStep(DONE, "")
        self._groups = {task: n for n, group in enumerate(curriculum.groups, 1) for task in group}
        self._arranged_for: object = None
        self.entitle("Curriculum")

    def show(self, stage: GeneratorStep) -> None:
        self._stage = stage
        self.redraw()

    def draw(self, canvas: Canvas) -> None:
        palette, curriculum, stage = self.palette, self._curriculum, self._stage
        newest = _newest(curriculum, stage)
        self._lay_out(canvas, newest)
        pairs = [(edge.source, edge.destination) for edge in curriculum.edges[: stage.edges]]
        if len(pairs) > _EDGES_DRAWN and newest:  # only those at the newest edge's ends
            pairs = [pair for pair in pairs if {*pair} & {*pairs[-1]}]
        elif len(pairs) > _EDGES_DRAWN:  # only the way from each task to the target
            pairs = [(e.source, e.destination) for e in curriculum.edges if e.kind != "inter-group"]
        lit = pairs[-1:] * bool(newest)
        self.draw_edges(canvas, pairs, palette.curriculum_faint)
        self.draw_heads(canvas, pairs, palette.curriculum)
        self.draw_edges(canvas, lit, palette.trail, heavy=True)
        self.draw_heads(canvas, lit, palette.trail)
        names: dict[Task, Span] = {}
        if newest:
            names = {task: (task.name, f"bold {palette.trail}") for task in pairs[-1]}
        names.setdefault(curriculum.target, (curriculum.target.name, f"bold {palette.target}"))
        marks = {task: self._mark(task) for task in self.spots}
        for task in self.spots:
            names.setdefault(
                task, (task.name, palette.text if stage.phase >= PRUNE else palette.muted)
            )
        self.owners = {}
        self.draw_tasks(canvas, marks, names)
        keys = [[("★", palette.target), (" target", palette.muted)]]
        keys += [[("1 2 …", palette.agent), (" group", palette.muted)]] * (stage.phase >= GROUP)
        keys += [[("→", palette.curriculum), (" gives advice to", palette.muted)]] * bool(pairs)
        canvas.legend(canvas.height - 1, keys)

    def _mark(self, task: Task) -> Span:
        palette = self.palette
        if task is self._curriculum.target:
            return "★", f"bold {palette.target}"
        if self._stage.phase < GROUP or self._groups.get(task, 10) > 9:
            return "●" if self._stage.phase >= PRUNE else "○", palette.agent
        return str(self._groups[task]), f"bold {palette.paper} on {palette.agent}"

    def _lay_out(self, canvas: Canvas, newest: Edge | None) -> None:
        curriculum = self._curriculum
        tasks = curriculum.order
        if len(tasks) > MAX_TASKS:
            ends = [newest.source, newest.destination] if newest else []
            around = nx.all_neighbors(
                curriculum.dag, newest.source if newest else curriculum.target
            )
            near = list(dict.fromkeys([curriculum.target, *ends, *around]))[: MAX_TASKS // 2]
            self.entitle(f"Curriculum · {len(near)} of {len(tasks):,} tasks")
            tasks = tuple(task for task in tasks if task in near)
        if self._arranged_for != (wanted := (canvas.width, canvas.height, tasks)):
            self._arranged_for = wanted
            side, top = canvas.width // 12, canvas.height // 12
            room = canvas.width - 2 * side, canvas.height - 1 - 2 * top
            self.settle(place(self._shape(tasks), side, top, *room), range(canvas.height - 1))

    def _shape(self, tasks: Sequence[Task]) -> Shape:
        """A band for each group, in the order of advice; or with no groups, for each depth."""
        curriculum = self._curriculum
        sources = curriculum.dag.subgraph(tasks[:-1])
        groups = [[task for task in group[::-1] if task in sources] for group in curriculum.groups]
        shape: Shape = {curriculum.target: (1, 0.5)}
        if bands := list(filter(None, groups)):
            for y, band in enumerate(bands):
                for x, task in enumerate(band):
                    shape[task] = 0.9 * (x + 0.2) / len(band), (y + 0.5) / len(bands)
            return shape
        layers = list(nx.topological_generations(sources))
        for x, layer in enumerate(layers):
            shape |= {
                task: (x / len(layers), (y + 0.5) / len(layer)) for y, task in enumerate(layer)
            }
        return shape


class Phases(Drawing):
    """The generator's phases in a row, and below them what this stage does."""

    stage = GeneratorStep(DONE, "")

    def show(self, stage: GeneratorStep) -> None:
        self.stage = stage
        self.redraw()

    def draw(self, canvas: Canvas) -> None:
        palette, spans = self.palette, []
        for phase, name in enumerate(PHASES):
            if phase == self.stage.phase:
                spans.append((f"‹{name}›", f"bold {palette.paper} on {palette.curriculum}"))
            else:
                spans.append((name, palette.text if phase < self.stage.phase else palette.muted))
            spans.append((" › " if canvas.width < 100 else "  ›  ", palette.muted))
        if width_of(spans[:-1]) > canvas.width:
            spans = [(text.replace(" › ", " "), style) for text, style in spans]
        canvas.legend(0, [spans[:-1]])
        for y, line in enumerate(textwrap.wrap(self.stage.says, canvas.width), 1):
            canvas.centre(y, line, f"bold {palette.text}")
