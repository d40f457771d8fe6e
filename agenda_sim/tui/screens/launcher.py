"""A screen from which others are opened."""

from collections.abc import Callable

from textual import work

from ...tasks.user_code import describe
from ..loading import in_background
from .dialogs import Notice
from .page import Page

Opening = Callable[[], Callable[[], Page]]
"""Does the slow work of loading, in a thread, and returns what makes the screen."""

_QUICK_SECONDS = 0.3


class Launcher(Page):
    """A page that loads another in the background, and shows the reason if it cannot."""

    @work(exclusive=True, group="launch")
    async def launch(self, opening: Opening) -> None:
        """Open a screen over this one, once it has loaded."""
        slow = "Opening… A game is compiled when it is first used, which takes a moment."
        timer = self.set_timer(_QUICK_SECONDS, lambda: self.notify(slow, timeout=60))
        try:
            screen: Page | Notice = (await in_background(opening))()
        except Exception as error:
            screen = Notice("It cannot be opened", describe(error))
        finally:
            timer.stop()
            self.app.clear_notifications()
        self.app.push_screen(screen)
