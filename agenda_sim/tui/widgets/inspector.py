"""One task: its descriptor, map, statistics and curve."""

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content

from ...errors import AgendaSimError
from ...learning.learner import Snapshot
from ...scenario.scenario import Scenario
from ...tasks.task import Task
from ..playing.run_view import RunView, TaskView
from ..text.wording import short
from .board import Board
from .canvas import Canvas, Drawing, clipped
from .chart import Chart, Plot, Series


def first_snapshot(scenario: Scenario, task: Task) -> Snapshot:
    """`task` as an episode starts."""
    game = scenario.domain.game(task)
    return Snapshot(game.picture(game.first_state()))


def preview(board: Board, scenario: Scenario, task: Task) -> None:
    """Show `task` as an episode starts, or else why it cannot be shown."""
    try:
        board.show(first_snapshot(scenario, task))
    except AgendaSimError as error:
        board.show(None, str(error))


class Facts(Drawing):
    """Names and values, in as many columns as they need."""

    facts: list[tuple[str, str]] = []

    def show(self, facts: list[tuple[str, str]]) -> None:
        self.facts = facts
        self.redraw()

    def draw(self, canvas: Canvas) -> None:
        wide = (canvas.width + 2) // max(1, -(-len(self.facts) // canvas.height))
        for i, (name, value) in enumerate(self.facts):
            column, y = divmod(i, canvas.height)
            value = clipped(value, max(wide // 2, wide - len(name) - 3))
            right = (column + 1) * wide - 2 - len(value)
            canvas.spans(column * wide, y, [(name, self.palette.muted)], right - 1)
            canvas.write(right, y, value, self.palette.text)


class Inspector(Vertical):
    """The panel of the selected task."""

    _task_shown: Task | None = None

    def compose(self) -> ComposeResult:
        with Horizontal():
            yield Facts()
            yield Board()
        yield Chart()

    def show(self, scenario: Scenario, run_view: RunView, task: Task, now: int) -> None:
        """Draw `task` as the run knows it at step `now`."""
        if task is not self._task_shown:
            self._task_shown, self.border_title = task, Content(f"Task · {task.name}")
            preview(self.query_one(Board), scenario, task)
        known, steps = run_view.tasks.get(task.name, TaskView()), run_view.steps_on(task.name, now)
        facts = [(name, str(value)) for name, value in task.descriptor.items()]
        facts += [("states", short(task.states))] * bool(task.factors)
        facts += [("steps", short(steps)), ("bouts", short(known.bouts))]
        if known.episodes:
            won = known.successes / known.episodes
            facts += [("episodes", short(known.episodes)), ("won", f"{won:.0%}")]
        facts += [] if known.latest is None else [("last return", short(known.latest))]
        self.query_one(Facts).show(facts)
        chart = self.query_one(Chart)
        curve = Series("return here", chart.palette.agent, list(known.curve))
        chart.show(Plot([curve], steps, waiting="No episode has ended here"))
