"""A list to choose from, in which a click only highlights."""

from textual import events
from textual.message import Message
from textual.widgets import OptionList


class Menu(OptionList, can_focus=False):
    """It takes no keys itself, so that its screen can list them all. A double click opens."""

    DEFAULT_CSS = """
    Menu {
        height: 1fr;
        max-height: 100%;
        padding: 0;
        background: $background;
        border: round $primary;
        border-title-style: bold;
        scrollbar-size-vertical: 1;
        text-wrap: nowrap;
        text-overflow: ellipsis;
        & > .option-list--option { padding: 0 1; }
        & > .option-list--option-highlighted {
            color: $background; background: $primary; text-style: bold;
        }
        & > .option-list--option-disabled { color: $secondary; text-style: bold; }
    }
    """

    class Opened(Message):
        """The highlighted option was clicked twice."""

    def on_click(self, click: events.Click) -> None:
        if click.chain == 2 and click.style.meta.get("option") == self.highlighted:
            self.post_message(self.Opened())

    def move(self, places: int) -> None:
        """Highlight the option so many places on, passing over headings."""
        choices = [i for i, option in enumerate(self.options) if not option.disabled]
        if self.highlighted in choices:
            place = choices.index(self.highlighted) + places
            self.highlighted = choices[max(0, min(place, len(choices) - 1))]
            if place <= 0:
                self.scroll_home(animate=False)
