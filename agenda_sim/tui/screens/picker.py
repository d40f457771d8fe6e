"""The first screen: a list of scenarios and recordings, each with a preview."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import groupby

from textual import work
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import Footer, Input, Static
from textual.widgets.option_list import Option

from ...errors import AgendaSimError
from ...scenario.scenario import load_scenario
from ...scenario.toml_text import printable
from ...tasks.user_code import describe
from .. import openings
from ..library import BUILT_IN, RECORDINGS, Entry, Preview, list_entries, preview_of
from ..loading import in_background, warmed
from ..widgets.board import Board
from ..widgets.graph_view import GraphView
from ..widgets.inspector import preview
from ..widgets.layout import layout_of
from ..widgets.menu import Menu
from ..widgets.status import Status
from .generator import GeneratorScreen
from .launcher import Launcher
from .page import CLOSING_KEYS, Page, key

_SETTLE_SECONDS = 0.1
"""An entry that the cursor only passes over is not loaded."""
_FOR_SCENARIOS = {"race", "generator", "play", "edit"}
_NAMES_CODE = "There is no preview, because this scenario names code. Opening it runs that code."


class PickerScreen(Launcher):
    """The scenarios and recordings of the current folder, and the built-in scenarios."""

    ABOUT = (
        "A scenario is a target task, a pool of other tasks, a learner, and a policy that chooses "
        "where to train. Yours are listed first if they are in the current folder. A preview "
        "never runs code that a file names."
    )
    AUTO_FOCUS = ""
    DEFAULT_CSS = """
    PickerScreen #list { width: 24; }
    PickerScreen.-wide #list { width: 28; }
    PickerScreen Input { display: none; height: 3; padding: 0 1; border: round $primary; }
    PickerScreen.-filtering Input { display: block; }
    PickerScreen #about {
        min-height: 4;
        padding: 0 1;
        border: round $foreground 25%;
        border-title-color: $foreground;
        border-title-style: bold;
        border-subtitle-color: $foreground 65%;
    }
    PickerScreen.-broken #about { height: 1fr; border: round $error; }
    PickerScreen.-wordy #about { height: 1fr; }
    PickerScreen.-broken #panels, PickerScreen.-wordy #panels { display: none; }
    PickerScreen.-narrow.-short GraphView { display: none; }
    PickerScreen.-narrow #panels { layout: vertical; }
    """
    BINDINGS = [
        key("enter", "watch", "Watch it", "Watch"),
        key("r", "race", "Race its policy against scratch", "Race"),
        key("p", "play", "Play its target yourself", "Play"),
        key("e", "edit", "Edit its target's level", "Edit"),
        key("n", "new", "Draw a new level", "New level"),
        key("g", "generator", "Step through its curriculum generator", "Generator", wide=True),
        key("slash", "filter", "Filter the list by name or description", "Filter"),
        key("j,down", "move(1)", "Choose the next one"),
        key("k,up", "move(-1)", "Choose the previous one"),
        key("pagedown", "move(10)", "Go ten down"),
        key("pageup", "move(-10)", "Go ten up"),
        *CLOSING_KEYS,
    ]

    def __init__(self) -> None:
        super().__init__()
        self._menu, self._filter = Menu(), Input(placeholder="Filter")
        self._entries: list[Entry] = []
        self._rows: list[Entry | None] = []
        """The entry on each row of the menu. A heading has none."""

    def compose(self) -> ComposeResult:
        self._menu.border_title = "Scenarios"
        yield Status()
        with Horizontal():
            yield Vertical(self._menu, self._filter, id="list")
            with Vertical():
                yield Static(id="about", markup=False)
                yield Horizontal(GraphView(), Board(), id="panels")
        yield Footer(show_command_palette=False)

    def on_mount(self) -> None:
        self.query_one(Board).entitle("Target")
        self.query_one(Status).show("Agents that choose their own training tasks", [])

    def on_screen_resume(self) -> None:
        """Read the folder again, as the screen that has just closed may have saved a file."""
        self._entries = list_entries()
        self._list()

    def on_input_changed(self) -> None:
        self._list()

    def on_input_submitted(self) -> None:
        self.set_focus(None)

    def on_option_list_option_highlighted(self) -> None:
        self.refresh_bindings()
        self._preview()

    def on_menu_opened(self) -> None:
        self.action_watch()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if (entry := self._chosen) is None:
            return action not in {"watch", *_FOR_SCENARIOS}
        return entry.section != RECORDINGS or action not in _FOR_SCENARIOS

    def action_move(self, places: int) -> None:
        self._menu.move(places)

    def action_filter(self) -> None:
        self.add_class("-filtering")
        self.set_focus(self._filter)

    def action_back(self) -> None:
        self._filter.clear()
        self.set_focus(None)
        self.remove_class("-filtering")

    def action_watch(self) -> None:
        recorded = self._chosen and self._chosen.section == RECORDINGS
        self._open(openings.recorded if recorded else openings.live)

    def action_race(self) -> None:
        self._open(openings.race)

    def action_play(self) -> None:
        self._open(openings.play)

    def action_edit(self) -> None:
        self._open(openings.edit)

    def action_generator(self) -> None:
        self._open(lambda path: partial(GeneratorScreen, warmed(load_scenario(path)).for_policy()))

    def action_new(self) -> None:
        self.launch(openings.edit)

    @property
    def _chosen(self) -> Entry | None:
        return None if self._menu.highlighted is None else self._rows[self._menu.highlighted]

    def _open(self, opening: Callable[[str], Callable[[], Page]]) -> None:
        if entry := self._chosen:
            self.launch(partial(opening, str(entry.path)))

    def _list(self) -> None:
        """Fill the menu with the entries that have every word of the filter."""
        chosen, words = self._chosen, self._filter.value.casefold().split()
        found = [
            e
            for e in self._entries
            if all(w in f"{e.name} {e.description}".casefold() for w in words)
        ]
        self._menu.clear_options()
        self._rows, options = [], []
        for section, entries in groupby(found, lambda entry: entry.section):
            members = list(entries)
            self._rows += [None, *members]
            options += [Option(section, disabled=True)]
            options += [Option(Content(f" {entry.name}")) for entry in members]
        self._menu.add_options(options)
        if found:
            first = min(found, key=partial(_interest, words))
            self._menu.highlighted = self._rows.index(
                chosen if chosen in found and not self._filter.has_focus else first
            )
        else:
            self.refresh_bindings()
            self._preview()

    @work(exclusive=True, group="preview")
    async def _preview(self) -> None:
        if (entry := self._chosen) is None:
            self._describe("Nothing found", "No name or description has these words.", "-wordy")
            return
        graph_view, board = self.query_one(GraphView), self.query_one(Board)
        about = self._describe(entry.name, entry.description)
        graph_view.clear()
        board.show(None, "Loading…")
        await asyncio.sleep(_SETTLE_SECONDS)
        try:
            description, facts, scenario = await in_background(partial(_warm_preview, entry))
        except Exception as error:
            self._describe(f"{entry.name} cannot be opened", describe(error), "-broken")
            return
        if scenario is None:
            self._describe(entry.name, f"{description}\n\n{_NAMES_CODE}".strip(), "-wordy")
        else:
            self._describe(entry.name, description)
            graph_view.show(scenario.graph, layout_of(scenario.graph))
            preview(board, scenario, scenario.target)
        about.border_subtitle = Content(printable(" · ".join(facts)))

    def _describe(self, title: str, text: str, look: str = "") -> Static:
        about = self.query_one("#about", Static)
        about.border_title, about.border_subtitle = Content(title), ""
        about.update(printable(text))
        for name in "-broken", "-wordy":
            self.set_class(name == look, name)
        return about


def _interest(words: list[str], entry: Entry) -> bool:
    """False for an entry to start on: one that the filter names, or the best first look."""
    if words:
        return not all(word in entry.name.casefold() for word in words)
    return entry.section == BUILT_IN and not entry.name.endswith("-race")


def _warm_preview(entry: Entry) -> Preview:
    """The preview, with all that drawing it needs made ready."""
    found = preview_of(entry)
    if scenario := found.scenario:
        _ = scenario.graph.graph
        with suppress(AgendaSimError):  # the board will say why there is no picture
            scenario.domain.game(scenario.target).first_state()
    return found
