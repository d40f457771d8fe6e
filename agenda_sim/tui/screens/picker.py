"""The built-in scenarios, each with its description and a preview."""

import asyncio
from collections.abc import Callable

from textual import work
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.widgets import Footer, OptionList, Static

from ...scenario.builtin import builtin_descriptions, builtin_paths
from ...scenario.scenario import Scenario, load_scenario
from ...tasks.user_code import describe
from ..loading import in_background, warmed
from ..text.wording import counted, short
from ..widgets.board import Board
from ..widgets.graph_view import GraphView
from ..widgets.inspector import preview
from ..widgets.status import Status
from .dialogs import Notice
from .generator import GeneratorScreen
from .live import LiveScreen
from .page import CLOSING_KEYS, Page, key
from .play import PlayScreen

_SETTLE_SECONDS = 0.1
"""A scenario that the cursor only passes over is not loaded."""


class PickerScreen(Page):
    ABOUT = (
        "A scenario is a target task, a pool of other tasks, a learner, and a policy that chooses "
        "where to train. Choose one with ↑ and ↓. To open your own: agenda-sim tui FILE."
    )
    BINDINGS = [
        key("enter", "watch", "Watch this scenario", "Watch"),
        key("g", "generator", "Step through its curriculum generator", "Generator"),
        key("p", "play", "Play its target yourself", "Play"),
        *CLOSING_KEYS,
    ]

    def __init__(self) -> None:
        super().__init__()
        self._descriptions = builtin_descriptions()
        self._loaded: dict[str, Scenario] = {}

    def compose(self) -> ComposeResult:
        yield Status()
        with Horizontal():
            yield Names(*self._descriptions, markup=False)
            with Vertical():
                yield Static(id="about", markup=False)
                with Horizontal():
                    yield GraphView()
                    yield Board()
        yield Footer()

    def on_mount(self) -> None:
        names = self.query_one(Names)
        names.border_title = "Scenarios"
        agendas = (i for i, name in enumerate(self._descriptions) if name.endswith("-agenda"))
        names.highlighted = next(agendas, 0)  # the best first look at what the simulator is for
        self.query_one(Board).entitle("Target")
        self.query_one(Status).show("Agents that choose their own training tasks", [])

    def on_option_list_option_highlighted(self) -> None:
        self._preview(self._name_chosen)

    def on_option_list_option_selected(self) -> None:
        self.action_watch()

    def action_watch(self) -> None:
        self._open(LiveScreen)

    def action_generator(self) -> None:
        self._open(lambda scenario: GeneratorScreen(scenario.for_policy()))

    def action_play(self) -> None:
        self._open(lambda scenario: PlayScreen(scenario, scenario.target, scenario.file.seed))

    @property
    def _name_chosen(self) -> str:
        return list(self._descriptions)[self.query_one(Names).highlighted or 0]

    async def _load(self, name: str) -> Scenario:
        if name not in self._loaded:
            path = builtin_paths()[name]
            self._loaded[name] = await in_background(lambda: warmed(load_scenario(path)))
        return self._loaded[name]

    @work(exclusive=True, group="open")
    async def _open(self, screen_for: Callable[[Scenario], Page]) -> None:
        try:
            self.app.push_screen(screen_for(await self._load(self._name_chosen)))
        except Exception as error:
            self.app.push_screen(Notice("It cannot be opened", describe(error)))

    @work(exclusive=True, group="preview")
    async def _preview(self, name: str) -> None:
        about, board = self.query_one("#about", Static), self.query_one(Board)
        about.border_title, about.border_subtitle = name, ""
        about.update(self._descriptions[name])
        if name not in self._loaded:
            self.query_one(GraphView).show(None)
            board.show(None, "Loading…")
            await asyncio.sleep(_SETTLE_SECONDS)
        try:
            scenario = (await self._load(name)).for_policy()
        except Exception as error:
            board.show(None, describe(error))
            return
        agenda, learner = scenario.file.agenda, scenario.file.learner
        facts = counted(len(scenario.tasks), "task"), f"policy {agenda.policy}", learner.algorithm
        about.border_subtitle = " · ".join([*facts, f"{short(agenda.budget_steps)} steps"])
        self.query_one(GraphView).show(scenario.graph)
        preview(board, scenario, scenario.target)


class Names(OptionList):
    BINDINGS = [key("enter", "select", "Watch this scenario", "Watch")]
