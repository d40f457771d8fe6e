"""Small screens over another: a message, a question, and the keys."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Input, Static

from ...scenario.toml_text import printable
from ...tasks.user_code import describe

T = TypeVar("T")


class Notice(ModalScreen[None]):
    """A message that waits to be closed."""

    BINDINGS = [
        Binding("escape,enter,question_mark", "dismiss", "Close"),
        Binding("q", "app.quit", "Quit"),
    ]

    def __init__(self, title: str, text: str | Content, classes: str = "error") -> None:
        super().__init__(classes=classes)
        self._heading = title
        self._text = Content(printable(text)) if isinstance(text, str) else text

    def compose(self) -> ComposeResult:
        with VerticalScroll(classes="dialog") as box:
            box.border_title, box.border_subtitle = self._heading, "esc closes"
            yield Static(self._text)


class Confirmation(ModalScreen[None]):
    """A question before something that cannot be undone. Only `y` calls `proceed`."""

    DEFAULT_CSS = "Confirmation { align: center middle; background: $background 60%; }"
    BINDINGS = [Binding("y", "proceed", "Yes"), Binding("n,escape", "dismiss", "No")]

    def __init__(self, title: str, text: str, proceed: Callable[[], object]) -> None:
        super().__init__()
        self._heading, self._text, self._proceed = title, printable(text), proceed

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            box.border_title, box.border_subtitle = self._heading, "y yes · n no"
            yield Static(self._text, markup=False)

    def action_proceed(self) -> None:
        self.dismiss()
        self._proceed()


class Question(ModalScreen[T | None]):
    """A question whose result is what `accept` makes of the answer.

    It stays open, with the reason, for as long as `accept` raises.
    """

    BINDINGS = [Binding("escape", "dismiss", "Cancel")]

    def __init__(
        self, title: str, hint: str, value: str, accept: Callable[[str], Awaitable[T]]
    ) -> None:
        super().__init__()
        self._heading, self._hint, self._value, self._accept = title, hint, value, accept

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            box.border_title, box.border_subtitle = self._heading, "enter accepts · esc cancels"
            yield Static(self._hint, markup=False)
            yield Input(self._value)
            yield Static(id="refusal", markup=False)

    @work(exclusive=True)
    async def on_input_submitted(self, answer: Input.Submitted) -> None:
        try:
            result = await self._accept(answer.value.strip())
        except Exception as error:
            self.query_one("#refusal", Static).update(describe(error))
        else:
            self.dismiss(result)
