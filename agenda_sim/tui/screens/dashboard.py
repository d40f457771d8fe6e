"""The dashboard of a run, and the keys that change only what it shows."""

from textual.app import ComposeResult
from textual.widgets import Footer

from ...scenario.scenario import Scenario
from ...tasks.task import Task
from ..widgets.board import OVERLAYS
from ..widgets.dashboard import ZOOMS, Dashboard
from ..widgets.diagram import TaskPicker
from ..widgets.status import Status
from .page import Page, key

VIEW_KEYS = [
    key("down", "select(1)", "Select the next task, and inspect it", "Task"),
    key("up", "select(-1)", "Select the previous task"),
    key("m", "heat_map", "Show the tasks as a heat map, or as a graph", "Map"),
    key("c", "colour", "Colour the tasks by steps spent, or by return", "Colour", wide=True),
    key("o", "overlay", "Overlay the greedy policy, the values, or nothing", "Overlay", wide=True),
    *(
        key(str(n), f"zoom('{name}')", f"Enlarge the {name} panel")
        for n, name in enumerate(ZOOMS, 1)
    ),
    key("pagedown", "turn_log(3)", "Scroll the log to older decisions"),
    key("pageup", "turn_log(-3)", "Scroll the log to newer decisions"),
]


class DashboardScreen(Page):
    ABOUT = (
        "An agent is choosing its own training tasks. Each mark of the graph is a task, and edges "
        "join similar ones. The agent ◉ walks along them, trains where it stops, and takes what it "
        "has learned to the next. Scratch is the same learner on the target ★ alone."
    )

    def __init__(self, scenario: Scenario) -> None:
        super().__init__()
        self.scenario = scenario
        self.status, self.dashboard = Status(), Dashboard(scenario)

    def compose(self) -> ComposeResult:
        yield self.status
        yield self.dashboard
        yield Footer(show_command_palette=False)

    @property
    def here(self) -> Task:
        """Where the walk stands."""
        raise NotImplementedError

    def redraw(self) -> None:
        raise NotImplementedError

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, lambda _: self.redraw())

    def on_screen_resume(self) -> None:
        self.redraw()

    def on_task_picker_picked(self, picked: TaskPicker.Picked) -> None:
        self.select(picked.task)

    def select(self, task: Task | None) -> None:
        self.dashboard.select(task)
        self.redraw()

    def action_select(self, places: int) -> None:
        graph, selected = self.scenario.graph, self.dashboard.selected
        if selected:
            self.select(graph.tasks[(graph.index[selected] + places) % len(graph.tasks)])
        else:
            self.select(self.here)

    def action_heat_map(self) -> None:
        self.dashboard.tasks.toggle_heat_map()

    def action_colour(self) -> None:
        self.dashboard.tasks.next_colouring()
        self.redraw()

    def action_overlay(self) -> None:
        board = self.dashboard.board
        board.overlay = (board.overlay + 1) % len(OVERLAYS)
        self.redraw()

    def action_zoom(self, panel: str) -> None:
        self.dashboard.zoom(None if panel == self.dashboard.zoomed else panel)

    def action_turn_log(self, entries: int) -> None:
        self.dashboard.why.turn(entries)

    def action_back(self) -> None:
        if self.dashboard.selected:
            self.select(None)
        elif self.dashboard.zoomed:
            self.dashboard.zoom(None)
        else:
            super().action_back()
