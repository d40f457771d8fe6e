"""What every full screen has: its keys in the footer, on a help page and in the palette."""

from collections.abc import Iterator
from functools import partial

from textual.app import SystemCommand
from textual.binding import Binding
from textual.content import Content
from textual.screen import Screen

from .dialogs import Notice


def key(keys: str, action: str, explanation: str, footer: str = "", shown: str = "") -> Binding:
    """A key that the help and the palette explain. With a `footer` word, the footer has it too."""
    return Binding(
        keys, action, footer, show=bool(footer), tooltip=explanation, key_display=shown or None
    )


CLOSING_KEYS = [
    key("t", "app.toggle_theme", "Switch between the dark and light themes"),
    key("escape", "back", "Go back"),
    key("question_mark", "help", "Show this screen's keys", "Help"),
    key("q", "app.quit", "Quit", "Quit"),
]


class Page(Screen[None]):
    """A subclass's `BINDINGS` end with `CLOSING_KEYS`."""

    ABOUT = ""
    """How to read the screen, for its help page."""
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (110, "-wide")]
    VERTICAL_BREAKPOINTS = [(0, "-short"), (34, "-tall")]

    def keys(self) -> list[Binding]:
        return [binding for binding in self.BINDINGS if isinstance(binding, Binding)]

    def commands(self) -> Iterator[SystemCommand]:
        for binding in self.keys():
            if self.check_action(binding.action, ()):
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
        return self.app.get_key_display(
            binding.with_key(binding.key.split(",")[0], binding.key_display)
        )
