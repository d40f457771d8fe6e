"""The dialogs that start a run or a race again: with another seed, or with any other setting."""

from collections.abc import Mapping, Sequence
from typing import Any

from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.coordinate import Coordinate
from textual.screen import ModalScreen
from textual.widgets import DataTable, Input, Static

from ...errors import AgendaSimError
from ...scenario.tables import parse_assignments
from ...scenario.toml_text import printable
from ...tasks.user_code import describe
from ..loading import in_background
from ..playing.setup import POLICY, SEED, Setup
from ..text.setting_help import explain_setting
from ..widgets.canvas import clipped
from .dialogs import Question

_SHARED = SEED, "agenda.threshold", "agenda.success_rate", "agenda.budget_steps", "evaluation."
"""The rules of a race, which change for both sides at once."""
_KEY_WIDTH, _VALUE_WIDTH = 35, 15


def seed_question(setups: Sequence[Setup]) -> "Question[list[Setup]]":
    """A question whose result is `setups` with a new seed, and with their files read again."""

    async def accept(answer: str) -> list[Setup]:
        return await _reloaded(setups, [{SEED: answer}] * len(setups))

    hint = "The seed of the new run. The scenario's file is read again, so your edits take effect."
    return Question("Restart", hint, str(setups[0].seed + 1), accept)


class SettingsForm(ModalScreen[Sequence[Setup] | None]):
    """A table of every setting of one or two setups. Its result is the setups to run next."""

    BINDINGS = [
        Binding("escape", "dismiss", "Cancel"),
        Binding("down", "move(1, 0)", priority=True),
        Binding("up", "move(-1, 0)", priority=True),
        Binding("pagedown", "move(8, 0)", priority=True),
        Binding("pageup", "move(-8, 0)", priority=True),
        Binding("tab,shift+tab", "move(0, 1)", priority=True),
        Binding("enter", "start(False)", priority=True),
        Binding("ctrl+r", "start(True)", priority=True),
    ]

    def __init__(self, setups: Mapping[str, Setup]) -> None:
        """`setups` are by the headings of their columns."""
        super().__init__()
        self._names, self._setups = list(setups), list(setups.values())
        self._given = [setup.settings() for setup in self._setups]
        self._changes: list[dict[str, str]] = [{} for _ in setups]
        self._unread = [
            each.unread(given) for each, given in zip(self._setups, self._given, strict=True)
        ]
        keys = dict.fromkeys(key for given in self._given for key in given)
        self._keys = sorted(keys, key=lambda key: all(key in each for each in self._unread))
        self._row = self._side = 0
        self._table: DataTable[Text] = DataTable(cursor_foreground_priority="css")
        self._table.can_focus = False
        self._input = Input(compact=True)

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            other = "tab changes side" if len(self._setups) > 1 else "ctrl+r races old and new"
            box.border_title = "Settings"
            box.border_subtitle = f"↑ ↓ choose · enter runs again · {other} · esc"
            yield self._table
            yield Static(id="hint", markup=False)
            yield self._input
            yield Static(id="refusal", markup=False)

    def on_mount(self) -> None:
        self._table.add_column("Setting", width=_KEY_WIDTH)
        for name in self._names:
            self._table.add_column(Text(clipped(name, _VALUE_WIDTH)), width=_VALUE_WIDTH)
        for key in self._keys:
            self._table.add_row(Text(key), *(self._cell(key, s) for s in range(len(self._names))))
        self._choose(0, 0)

    def on_data_table_cell_highlighted(self) -> None:
        row, column = self._table.cursor_coordinate
        if (row, column) != (self._row, self._side + 1):  # a click has moved it
            self._choose(row, max(0, column - 1))

    def on_input_changed(self) -> None:
        self._keep_typed()

    def action_move(self, rows: int, sides: int) -> None:
        self._keep_typed()
        row = max(0, min(self._row + rows, len(self._keys) - 1))
        self._choose(row, (self._side + sides) % len(self._setups))

    @work(exclusive=True)
    async def action_start(self, race: bool) -> None:
        self._keep_typed()
        setups, changes = self._setups, self._changes
        if race and len(setups) == 1:
            shared = {key: text for key, text in changes[0].items() if key.startswith(_SHARED)}
            setups, changes = setups * 2, [changes[0], shared]
        refusal = self.query_one("#refusal", Static)
        try:
            self.query_one("#hint", Static).update("Loading…")
            self.dismiss(await _reloaded(setups, changes))
        except Exception as error:
            refusal.update(printable(describe(error)))
            self._choose(self._row, self._side)

    def _choose(self, row: int, side: int) -> None:
        self._row, self._side, key = row, side, self._keys[row]
        self._table.move_cursor(row=row, column=side + 1)
        both = " It is the same for both sides." * (
            key.startswith(_SHARED) and len(self._names) > 1
        )
        idle = f" Not used here: {why}." if (why := self._unread[side].get(key)) else ""
        self.query_one("#hint", Static).update(f"{key}: {explain_setting(key)}{both}{idle}")
        self._input.value = self._text(key, side)
        self._input.select_all()

    def _keep_typed(self) -> None:
        key, typed = self._keys[self._row], self._input.value.strip()
        if typed == self._text(key, self._side):
            return
        for side in range(len(self._setups)) if key.startswith(_SHARED) else [self._side]:
            self._changes[side][key] = typed
            if typed == self._given[side].get(key):
                del self._changes[side][key]
            self._table.update_cell_at(Coordinate(self._row, side + 1), self._cell(key, side))

    def _text(self, key: str, side: int) -> str:
        return self._changes[side].get(key, self._given[side].get(key, ""))

    def _cell(self, key: str, side: int) -> Text:
        if key in self._changes[side]:
            return Text(clipped(f"{self._text(key, side)} *", _VALUE_WIDTH), "bold")
        return Text(
            clipped(self._text(key, side), _VALUE_WIDTH), "dim" * (key in self._unread[side])
        )


async def _reloaded(setups: Sequence[Setup], typed: Sequence[Mapping[str, str]]) -> list[Setup]:
    """Each setup with what was typed for it."""
    return await in_background(lambda: list(map(_changed, setups, map(_parsed, typed))))


def _changed(setup: Setup, changes: Mapping[str, Any]) -> Setup:
    changed = setup.reloaded(changes)
    for key, reason in changed.unread(changes).items():
        raise AgendaSimError(f"changing {key} would do nothing: {reason}")
    return changed


def _parsed(typed: Mapping[str, str]) -> dict[str, Any]:
    changes = parse_assignments(f"{key}={text or 'none'}" for key, text in typed.items())
    if SEED in typed and not (typed[SEED].isdecimal() and len(typed[SEED]) < 19):
        raise AgendaSimError(f"the seed should be a whole number from 0 up, found {typed[SEED]!r}")
    plain = {SEED: int, POLICY: str}
    return changes | {key: kind(typed[key]) for key, kind in plain.items() if key in typed}
