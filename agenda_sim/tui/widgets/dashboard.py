"""The panels of a run, live or recorded."""

from textual.app import ComposeResult
from textual.containers import Container, Horizontal

from ...scenario.scenario import Scenario
from ...tasks.task import Task
from ..playing.run_view import RunView
from ..playing.sight import Sight
from ..text.wording import GAP
from .board import OVERLAYS, Board
from .curves import Curves
from .inspector import Inspector
from .task_panel import TaskPanel
from .why import WhyLog

ZOOMS = ("tasks", "episode", "curves", "why")


class Dashboard(Container):
    """The tasks, the episode, the curves and the log of one run."""

    def __init__(self, scenario: Scenario) -> None:
        super().__init__()
        self.scenario = scenario
        self.selected: Task | None = None
        self.zoomed: str | None = None
        self.tasks = TaskPanel(scenario.graph, "tasks", by_wins=bool(scenario.threshold))
        self.board, self.inspector = Board("board"), Inspector()
        self.curves, self.why = Curves(scenario, "curves"), WhyLog("why")

    def compose(self) -> ComposeResult:
        with Horizontal(id="top"):
            yield self.tasks
            yield Container(self.board, self.inspector, id="episode")
        yield Container(self.curves, self.why, id="bottom")

    def show_episode(self, sight: Sight, overlay: int) -> None:
        """Draw the game, with an overlay that is an index of `OVERLAYS`."""
        layer = OVERLAYS[overlay] if overlay and sight.training else ""
        parts = "Training" if sight.training else "At play", sight.task, layer
        self.board.overlay = overlay
        self.board.entitle(GAP.join(filter(None, parts)))
        self.board.show(sight.snapshot, sight.progress, sight.path)

    def show_progress(self, run_view: RunView, scratch: RunView | None, now: int) -> None:
        """Draw everything but the game, as it is at step `now`."""
        self.tasks.show(run_view, now, self.selected)
        if self.selected:
            self.inspector.show(self.scenario, run_view, self.selected, now)
        self.why.show(list(run_view.decisions))
        self.curves.show(run_view, scratch, now)

    def select(self, task: Task | None) -> None:
        """Put the inspector in the place of the game, or with None, take it away."""
        self.selected = task
        self.set_class(task is not None, "-inspecting")

    def zoom(self, panel: str | None) -> None:
        """Give one of `ZOOMS` the whole screen, or share it out again."""
        self.zoomed = panel
        for name in ZOOMS:
            self.set_class(name == panel, f"-{name}")
