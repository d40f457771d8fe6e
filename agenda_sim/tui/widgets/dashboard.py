"""The panels of a run, live or recorded."""

from textual.app import ComposeResult
from textual.containers import Container, Horizontal

from ...learning.learner import Snapshot
from ...scenario.scenario import Scenario
from ...tasks.task import Task
from ..playing.run_view import RunView
from ..text.wording import short
from .board import OVERLAYS, Board
from .chart import Chart, Plot, Series
from .inspector import Inspector
from .task_panel import TaskPanel
from .why import WhyLog

ZOOMS = ("tasks", "episode", "curves", "why")


class Dashboard(Container):
    def __init__(self, scenario: Scenario) -> None:
        super().__init__()
        self.scenario = scenario
        self.selected: Task | None = None
        self.zoomed: str | None = None
        self.tasks = TaskPanel(scenario.graph, "tasks")
        self.board, self.inspector = Board("board"), Inspector()
        self.training, self.target, self.why = Chart("training"), Chart("target"), WhyLog("why")

    def compose(self) -> ComposeResult:
        self.training.entitle("Return in training")
        with Horizontal(id="top"):
            yield self.tasks
            yield Container(self.board, self.inspector, id="episode")
        with Container(id="bottom"):
            yield Horizontal(self.training, self.target, id="curves")
            yield self.why

    def show_episode(self, run_view: RunView, sight: Snapshot | str) -> None:
        """`sight` is a snapshot, or the reason why there is none."""
        overlay = f" · {OVERLAYS[self.board.overlay]}" * bool(self.board.overlay)
        self.board.entitle(
            f"Now playing · {run_view.here}{overlay}" if run_view.here else "Now playing"
        )
        if isinstance(sight, str):
            self.board.show(None, sight)
        else:
            earned = short(sight.episode_return)
            self.board.show(sight, f"episode: step {sight.episode_steps:,}, return {earned}")

    def show_progress(self, run_view: RunView, scratch: RunView | None, now: int) -> None:
        self.tasks.show(run_view, now, self.selected)
        if self.selected:
            self.inspector.show(self.scenario, run_view, self.selected, now)
        self.why.show(list(run_view.decisions))
        self._show_curves(run_view, scratch, now)

    def select(self, task: Task | None) -> None:
        self.selected = task
        self.set_class(task is not None, "-inspecting")

    def zoom(self, panel: str | None) -> None:
        """Give one of `ZOOMS` the whole screen, or share it out again."""
        self.zoomed = panel
        for name in ZOOMS:
            self.set_class(name == panel, f"-{name}")

    def _show_curves(self, run_view: RunView, scratch: RunView | None, now: int) -> None:
        palette = self.training.palette
        level, success_rate = self.scenario.threshold or (None, None)
        training = Series("", palette.agent, list(run_view.training))
        self.training.show(Plot([training], now, level, list(run_view.switches)))

        by_wins = level is None and success_rate is not None

        def curve(of: RunView) -> list[tuple[int, float]]:
            return [
                (c.step, c.success_rate if by_wins else c.mean_return)
                for c in list(of.checks[of.graph.target.name])
            ]

        series = [Series("● agenda", palette.target, curve(run_view))]
        if scratch:
            seen = [point for point in curve(scratch) if run_view.ended or point[0] <= now]
            series.insert(0, Series("⠒ scratch", palette.muted, seen))
            now = max(now, seen[-1][0] if seen else 0)
        self.target.entitle("Wins on the target" if by_wins else "Return on the target")
        goal = success_rate if by_wins else level
        self.target.show(Plot(series, now, goal, waiting="Not on the target yet"))
