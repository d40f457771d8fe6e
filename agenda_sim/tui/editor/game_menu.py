"""The first step of a new level: choosing its game."""

from collections.abc import Mapping

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import Footer, OptionList

from ...learning.learner import Snapshot
from ...tasks.level_kit import LevelKit
from ...tasks.picture import Picture
from ..screens.page import CLOSING_KEYS, Page, key
from ..widgets.board import Board
from ..widgets.menu import Menu
from ..widgets.status import Status
from .draft import Draft
from .level import read_cells
from .screen import EditorScreen


class GameMenuScreen(Page):
    """The games whose levels can be drawn, each with its blank level."""

    ABOUT = "Choose the game of your new level. The editor opens on the level that you see here."
    DEFAULT_CSS = "GameMenuScreen Menu { width: 24; }"
    BINDINGS = [
        key("enter", "draw", "Draw a level of this game", "Draw"),
        key("j,down", "move(1)", "Choose the next game"),
        key("k,up", "move(-1)", "Choose the previous game"),
        *CLOSING_KEYS,
    ]

    def __init__(self, kits: Mapping[str, LevelKit]) -> None:
        super().__init__()
        self._kits = kits
        self._menu = Menu(*(kit.title for kit in kits.values()))

    def compose(self) -> ComposeResult:
        self._menu.border_title = "Games"
        yield Status()
        with Horizontal():
            yield self._menu
            yield Board()
        yield Footer(show_command_palette=False)

    def on_mount(self) -> None:
        self._menu.highlighted = 0

    def on_option_list_option_highlighted(self, chosen: OptionList.OptionHighlighted) -> None:
        kit = list(self._kits.values())[chosen.option_index]
        status, board = self.query_one(Status), self.query_one(Board)
        status.show("A new level · choose its game", [(kit.aim, status.palette.text)])
        rows = [[kit.tiles[mark] for mark in row] for row in read_cells(kit, kit.blank)]
        board.entitle(kit.title)
        board.show(Snapshot(Picture(rows)))

    def on_menu_opened(self) -> None:
        self.action_draw()

    def action_move(self, places: int) -> None:
        self._menu.move(places)

    def action_draw(self) -> None:
        self.app.push_screen(EditorScreen(Draft.new(list(self._kits)[self._menu.highlighted or 0])))
