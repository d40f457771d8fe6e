"""What a command shows on stderr while it works."""

import functools
import time
from collections.abc import Iterator
from contextlib import contextmanager

from numba.core import event
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from ..engine.session import Callback, Session
from .output import err

_REDRAW_SECONDS = 0.1


class _CompileNotice(event.Listener):
    said = False

    def on_start(self, _: event.Event) -> None:
        if not self.said:
            self.said = True
            err.print("Compiling for this machine; later runs start at once.", style="dim")

    def on_end(self, _: event.Event) -> None:
        pass


@functools.cache
def announce_compiling() -> None:
    event.register("numba:compile", _CompileNotice())


@contextmanager
def progress_bar() -> Iterator[Callback]:
    """A bar of the budget spent, which the callback that it gives keeps up to date."""
    bar = Progress(
        BarColumn(),
        TextColumn("{task.completed:,} of {task.total:,} steps"),
        TimeElapsedColumn(),
        TextColumn("{task.description}", markup=False),
        console=err,
        transient=True,
        auto_refresh=False,
        redirect_stdout=False,
        disable=not err.is_terminal,
    )
    row, due = bar.add_task("", total=0, visible=False), 0.0

    def redraw(session: Session) -> None:
        nonlocal due
        if time.monotonic() >= due and session.position:
            due = time.monotonic() + _REDRAW_SECONDS
            bar.update(row, completed=session.steps, total=session.settings.budget_steps)
            bar.update(row, description=session.position.name, visible=True, refresh=True)

    with bar:
        yield redraw
