"""What every full screen has: its keys in the footer, on a help page and in the palette."""

from collections.abc import Iterator
from functools import partial

from textual.app import SystemCommand
from textual.binding import ActiveBinding, Binding
from textual.content import Content
from textual.screen import Screen

from .dialogs import Notice

_WIDE = "wide"


def key(keys: str, action: str, explanation: str, footer: str = "", wide: bool = False) -> Binding:
    """A key that the help and the palette explain.

    With a `footer` word the footer has it too: always, or only on a `wide` terminal.
    """
    return Binding(
        keys, action, footer, bool(footer), tooltip=explanation, id=_WIDE if wide else None
    )


CLOSING_KEYS = [
    key("t", "app.toggle_theme", "Switch between the dark and light themes"),
    key("escape", "back", "Go back"),
    key("question_mark", "help", "Show this screen's keys", "Help"),
    key("q", "app.quit", "Quit", "Quit"),
]


class Page(Screen[None]):
    """A full screen. A subclass's `BINDINGS` end with `CLOSING_KEYS`."""

    ABOUT = ""
    """How to read the screen, for its help page."""
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (116, "-wide")]
    VERTICAL_BREAKPOINTS = [(0, "-short"), (34, "-tall")]

    @property
    def unsaved(self) -> str:
        """A sentence on the work that closing this screen would lose, if there is any."""
        return ""

    @property
    def active_bindings(self) -> dict[str, ActiveBinding]:
        """What the footer lists."""
        bindings, wide = super().active_bindings, self.has_class("-wide")
        return {name: each for name, each in bindings.items() if wide or each.binding.id != _WIDE}

    def on_resize(self) -> None:
        self.refresh_bindings()

    def keys(self) -> list[Binding]:
        """The keys of this screen."""
        return [binding for binding in self.BINDINGS if isinstance(binding, Binding)]

    def commands(self) -> Iterator[SystemCommand]:
        """Its keys as entries of the command palette."""
        for binding in self.keys():
            run = partial(self.run_action, binding.action)
            yield SystemCommand(binding.tooltip, f"Key: {self._shown(binding)}", run)

    def action_help(self) -> None:
        lines = [
            Content.assemble(
                (self._shown(binding).rjust(6), "bold $primary"), "  ", binding.tooltip
            )
            for binding in [*self.keys(), key("ctrl+p", "", "Open the command palette")]
        ]
        text = Content("\n").join([Content(self.ABOUT), Content(), *lines])
        self.app.push_screen(Notice("Help", text, classes="help"))

    def action_back(self) -> None:
        if len(self.app.screen_stack) > 2:
            self.dismiss()

    def _shown(self, binding: Binding) -> str:
        return self.app.get_key_display(binding.with_key(binding.key.split(",")[0]))
