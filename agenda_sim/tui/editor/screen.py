"""The level editor's screen and its keys."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from textual import events, work
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import Footer

from ...errors import AgendaSimError
from ...tasks.user_code import describe
from .. import openings
from ..loading import in_background
from ..screens.dialogs import Confirmation, Question
from ..screens.launcher import Launcher, Opening
from ..screens.page import CLOSING_KEYS, key
from ..widgets.status import Status
from .draft import Draft, Verdict, save_path
from .level import COLUMNS, MAX_SIDE, ROWS
from .level_view import LevelView
from .toolbox import BRUSH_KEYS, Toolbox

_FIRST_CHECK = ". A game is compiled when it is first used."


class EditorScreen(Launcher):
    """One level, to draw, play, train on and save."""

    ABOUT = (
        "Choose a brush with its number or a click. Paint with space or the left mouse button, and "
        "erase with x or the right one. The second line says whether the level can be won."
    )
    DEFAULT_CSS = """
    EditorScreen Toolbox, EditorScreen LevelView {
        height: 1fr;
        border: round $foreground 25%;
        border-title-color: $foreground;
        border-title-style: bold;
    }
    EditorScreen Toolbox { width: 24; }
    EditorScreen LevelView { width: 1fr; }
    """
    BINDINGS = [
        key("left,h", "move(0, -1)", "Move left"),
        key("down,j", "move(1, 0)", "Move down"),
        key("up,k", "move(-1, 0)", "Move up"),
        key("right,l", "move(0, 1)", "Move right"),
        key("space,enter", "paint", "Paint this cell"),
        key("x,delete,backspace", "erase", "Erase this cell"),
        key("d", "pen", "Put the pen down, so that moving paints, or lift it"),
        key("f", "fill", "Fill the area around this cell"),
        key("right_square_bracket", f"insert({COLUMNS})", "Add a column to the left"),
        key("left_square_bracket", f"delete({COLUMNS})", "Remove this column"),
        key("plus,equals_sign", f"insert({ROWS})", "Add a row above"),
        key("minus", f"delete({ROWS})", "Remove this row"),
        key("z", "resize", "Set the width and the height"),
        key("p", "play", "Play the level yourself", "Play"),
        key("r", "race", "Train on the level: an agenda races scratch", "Train"),
        key("s,ctrl+s", "save", "Save as a scenario or as a map", "Save"),
        key("u,ctrl+z", "undo", "Undo", "Undo"),
        key("y,ctrl+y", "redo", "Redo", "Redo"),
        *CLOSING_KEYS,
    ]

    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self.draft, self.level = draft, draft.level
        self._status, self._toolbox = Status(), Toolbox(self.level.kit)
        self._view = LevelView(self.level)
        self._pen_down = self._judging = False
        self._judged = ""
        """The map that `_verdict` is about."""
        self._verdict = Verdict(True, "")

    def compose(self) -> ComposeResult:
        yield self._status
        with Horizontal():
            yield self._toolbox
            yield self._view
        yield Footer(show_command_palette=False)

    @property
    def unsaved(self) -> str:
        return "Your level has changes that are not saved." * self.draft.changed

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, lambda _: self.redraw())
        self.redraw()

    def on_key(self, pressed: events.Key) -> None:
        if pressed.key in tuple(BRUSH_KEYS):
            self._choose(BRUSH_KEYS.index(pressed.key))

    def on_toolbox_chosen(self, chosen: Toolbox.Chosen) -> None:
        self._choose(chosen.number)

    def on_level_view_dragged(self, drag: LevelView.Dragged) -> None:
        mark = self.level.kit.brushes[0] if drag.erasing else self._toolbox.brush
        with self._editing():
            self.level.move_to(*drag.cells[-1])
            self.level.paint(mark, drag.cells, drag.same_stroke)

    def action_move(self, down: int, right: int) -> None:
        with self._editing():
            row, column = self.level.cursor
            self.level.move_to(row + down, column + right)
            if self._pen_down:
                self.level.paint(self._toolbox.brush, [self.level.cursor], same_stroke=True)

    def action_paint(self) -> None:
        with self._editing():
            self.level.paint(self._toolbox.brush, [self.level.cursor])

    def action_erase(self) -> None:
        with self._editing():
            self.level.paint(self.level.kit.brushes[0], [self.level.cursor])

    def action_pen(self) -> None:
        self._pen_down ^= True
        with self._editing():
            self.level.paint(self._toolbox.brush, [self.level.cursor] * self._pen_down)

    def action_fill(self) -> None:
        with self._editing():
            self.level.fill(self._toolbox.brush)

    def action_insert(self, axis: int) -> None:
        with self._editing():
            self.level.insert(axis)

    def action_delete(self, axis: int) -> None:
        with self._editing():
            self.level.delete(axis)

    def action_undo(self) -> None:
        with self._editing():
            self.level.undo()

    def action_redo(self) -> None:
        with self._editing():
            self.level.redo()

    def action_resize(self) -> None:
        async def accept(answer: str) -> None:
            if not (sides := re.fullmatch(r"(\d{1,9})[ ,xX×*]+(\d{1,9})", answer)):
                raise AgendaSimError(
                    f"write the width and the height, as in 12x8; found {answer!r}"
                )
            self.level.resize(int(sides[1]), int(sides[2]))
            self.redraw()

        height, width = self.level.grid.shape
        hint = (
            f"The width and the height, each up to {MAX_SIDE}. Rows and columns are added or "
            "removed where the level is emptiest."
        )
        self.app.push_screen(Question("Set the size", hint, f"{width}x{height}", accept))

    def action_play(self) -> None:
        self._try(lambda: openings.play(self.draft.scenario(alone=True)))

    def action_race(self) -> None:
        self._try(lambda: openings.race(self.draft.scenario()))

    def action_save(self) -> None:
        in_the_way: list[Path] = []

        async def accept(answer: str) -> None:
            if self.draft.would_replace(path := save_path(answer)):
                in_the_way.append(path)
            else:
                self._save(path)

        def confirm(_: None) -> None:
            for path in in_the_way:
                question = "Replace the file?", f"There is already a file {path}."
                self.app.push_screen(
                    Confirmation(*question, self._editing()(partial(self._save, path)))
                )

        hint = (
            "A name that ends in .toml saves a scenario, which you can run. Another ending, such "
            "as .txt, saves only the map."
        )
        self.app.push_screen(Question("Save", hint, str(self.draft.path), accept), confirm)

    def action_back(self) -> None:
        if self._pen_down:
            self.action_pen()
        elif self.unsaved and len(self.app.screen_stack) > 2:
            self.app.push_screen(Confirmation("Leave without saving?", self.unsaved, self.dismiss))
        else:
            super().action_back()

    def redraw(self) -> None:
        palette, (row, column) = self._status.palette, self.level.cursor
        playable, says = self._verdict
        if self._judged == self.level.text:
            colour = palette.good if playable else palette.bad
            headline = [(f"{'✓' if playable else '✗'} {says}", f"bold {colour}")]
        else:
            headline = [
                (
                    "… Checking whether it can be won" + _FIRST_CHECK * (not self._judged),
                    palette.muted,
                )
            ]
            self._judge()
        state = [("✎ pen down  ", f"bold {palette.trail}")] * self._pen_down
        state += [(f"row {row + 1}, column {column + 1}", palette.muted)]
        title = f"Level editor · {self.draft.path.name}" + " · not saved" * self.draft.changed
        self._status.show(title, headline, state)
        self._toolbox.redraw()
        self._view.redraw()

    @contextmanager
    def _editing(self) -> Iterator[None]:
        """Show the level as it is afterwards, or why the change was refused."""
        try:
            yield
        except AgendaSimError as error:
            self.notify(f"Not done: {error}.", severity="warning", markup=False)
        self.redraw()

    def _choose(self, number: int) -> None:
        if number < len(self.level.kit.brushes):
            self._toolbox.brush = self.level.kit.brushes[number]
            self.redraw()

    def _save(self, path: Path) -> None:
        self.draft.save(path)
        self.notify(f"Saved {path}", markup=False)
        self.redraw()

    def _try(self, opening: Opening) -> None:
        if self._judged == self.level.text and not self._verdict.playable:
            self.notify(self._verdict.says, severity="warning", markup=False)
        else:
            self.launch(opening)

    @work
    async def _judge(self) -> None:
        """Check the level as it is now. One search runs at a time, however fast one draws."""
        if self._judging:
            return
        self._judging, text = True, self.level.text
        try:
            self._verdict = await in_background(partial(self.draft.judge, text))
        except Exception as error:
            self._verdict = Verdict(False, describe(error))
        self._judging, self._judged = False, text
        self.redraw()
