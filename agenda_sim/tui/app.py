"""The application: its themes, and the first screen."""

import asyncio
import gc
import sys
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from textual import work
from textual.app import App, ComposeResult, SystemCommand
from textual.binding import Binding
from textual.screen import Screen
from textual.widgets import Static

from ..errors import AgendaSimError
from ..tasks.user_code import describe
from .loading import in_background
from .screens.dialogs import Confirmation, Notice
from .screens.launcher import Opening
from .screens.page import Page
from .text.palette import THEMES


class AgendaApp(App[None]):
    """The terminal UI. It says that it is loading until its first screen is ready."""

    TITLE = "agenda-sim"
    CSS_PATH = "app.tcss"
    BINDINGS = [Binding("q,ctrl+c", "quit", show=False)]

    def __init__(self, opening: Opening) -> None:
        super().__init__()
        self._opening = opening
        self.failure: str | None = None
        for theme in THEMES:
            self.register_theme(theme)
        self.theme = THEMES[0].name

    def compose(self) -> ComposeResult:
        yield Static(
            "Loading and compiling… The first run of a game takes a few seconds.", id="loading"
        )

    @work
    async def on_mount(self) -> None:
        try:
            self.push_screen((await in_background(self._opening))())
        except Exception as error:
            self.failure = describe(error)
            self.query_one("#loading").display = False
            self.push_screen(Notice("It cannot be opened", self.failure), lambda _: self.exit())

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        return screen.commands() if isinstance(screen, Page) else ()

    async def action_quit(self) -> None:
        """Quit, but ask first if any open screen has unsaved work."""
        losses = [page.unsaved for page in self.screen_stack if isinstance(page, Page)]
        if not any(losses):
            self.exit()
        elif not isinstance(self.screen, Confirmation):
            self.push_screen(Confirmation("Quit without saving?", max(losses), self.exit))

    def action_toggle_theme(self) -> None:
        self.theme = THEMES[self.current_theme.dark].name


def show(opening: Opening) -> None:
    """Run the UI. What kept it from opening is raised afterwards, for the terminal to keep."""
    if _in_event_loop():
        raise AgendaSimError(
            "the UI cannot open inside a notebook or another event loop; run `agenda-sim tui` in a "
            "terminal, or plot a run here with sim.run(...).plot()"
        )
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        opening()
        raise AgendaSimError("the UI needs a terminal; without one, use `agenda-sim run`")
    app = AgendaApp(partial(_settled, opening))
    app.run()
    if app.failure:
        raise AgendaSimError(app.failure)
    if app.return_code:
        sys.exit(app.return_code)


def _in_event_loop() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True


def _settled(opening: Opening) -> Callable[[], Page]:
    """Keep the loaded libraries from the garbage collector: a pass over them delays keys."""
    first_screen = opening()
    gc.freeze()
    gc.collect()  # it paces itself by the size of its last pass, which is now small
    return first_screen
