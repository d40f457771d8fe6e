"""The curriculum generator at work, a stage at a time."""

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.widgets import Footer

from ...scenario.scenario import Scenario
from ..text.generator_steps import GROUP, stages
from ..widgets.board import Board
from ..widgets.generator_view import Candidates, CurriculumView, Phases
from ..widgets.inspector import preview
from ..widgets.status import Status
from .page import CLOSING_KEYS, Page, key


class GeneratorScreen(Page):
    """The generator's stages, with the levels that each is about."""

    DEFAULT_CSS = """
    GeneratorScreen #work { width: 4fr; }
    GeneratorScreen #levels { width: 3fr; }
    GeneratorScreen.-short CurriculumView { display: none; }
    GeneratorScreen.-short.-joining CurriculumView { display: block; }
    GeneratorScreen.-short.-joining Candidates { display: none; }
    """
    ABOUT = (
        "The generator of Svetlik et al. (2017) builds a curriculum with no training at all. It "
        "keeps the tasks that promise most for their size, groups them by the features that they "
        "have, and gives each the best sources in its own group and in simpler ones."
    )
    BINDINGS = [
        key("right,space", "advance(1)", "Go to the next stage", "Next"),
        key("left", "advance(-1)", "Go to the previous stage", "Previous"),
        key("right_square_bracket", "skip(1)", "Skip to the next phase", "Next phase"),
        key("left_square_bracket", "skip(-1)", "Skip to the previous phase"),
        key("down", "turn(3)", "Scroll the tasks down"),
        key("up", "turn(-3)", "Scroll the tasks up"),
        *CLOSING_KEYS,
    ]

    def __init__(self, scenario: Scenario) -> None:
        super().__init__()
        self._scenario, self._stages, self._at = scenario, stages(scenario.graph), 0

    def compose(self) -> ComposeResult:
        graph = self._scenario.graph
        yield Status()
        yield Phases()
        with Horizontal():
            yield Vertical(Candidates(graph), CurriculumView(graph.shown_curriculum), id="work")
            yield Vertical(Board(), Board(), id="levels")
        yield Footer(show_command_palette=False)

    def on_mount(self) -> None:
        self.action_advance(0)

    def action_advance(self, count: int) -> None:
        self._at = max(0, min(self._at + count, len(self._stages) - 1))
        stage, counter = self._stages[self._at], f"stage {self._at + 1:,} of {len(self._stages):,}"
        self.query_one(Status).show(f"{self._scenario.name} · the generator", [], [(counter, "")])
        self.query_one(Phases).show(stage)
        self.query_one(Candidates).show(stage)
        self.query_one(CurriculumView).show(stage)
        self.set_class(stage.phase > GROUP, "-joining")
        for board, (role, task) in zip(self.query(Board), stage.levels, strict=False):
            board.entitle(f"{role} · {task.name}" if role.lower() != task.name else role)
            preview(board, self._scenario, task)
        self.query(Board).last().display = len(stage.levels) > 1

    def action_skip(self, direction: int) -> None:
        phases = [stage.phase for stage in self._stages]
        order = sorted(set(phases))
        wanted = max(0, min(order.index(phases[self._at]) + direction, len(order) - 1))
        self.action_advance(phases.index(order[wanted]) - self._at)

    def action_turn(self, rows: int) -> None:
        self.query_one(Candidates).turn(rows)
