"""A progress bar that shows in a terminal and in a notebook, and nowhere else."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

Update = Callable[[int, int, str], None]
"""Takes how much is done, how much there is in all, and a few words about it."""

_REDRAW_SECONDS = 0.2
_NOTEBOOK_DELAY_SECONDS = 0.5
_NOTEBOOK_BAR = 24


@contextmanager
def progress_bar(unit: str) -> Iterator[Update]:
    """A bar on stderr that counts `unit`, and goes away at the end."""
    console = Console(stderr=True)
    with (_in_notebook if console.is_jupyter else _in_terminal)(console, unit) as draw:
        due = time.monotonic() + _NOTEBOOK_DELAY_SECONDS * console.is_jupyter

        def update(done: int, total: int, words: str) -> None:
            nonlocal due
            if time.monotonic() >= due:
                due = time.monotonic() + _REDRAW_SECONDS
                draw(done, total, words)

        yield update


@contextmanager
def _in_terminal(console: Console, unit: str) -> Iterator[Update]:
    bar = Progress(
        BarColumn(),
        TextColumn(f"{{task.completed:,}} of {{task.total:,}} {unit}"),
        TimeRemainingColumn(),
        TextColumn("{task.description}", markup=False),
        console=console,
        transient=True,
        auto_refresh=False,
        redirect_stdout=False,
        disable=not console.is_terminal,
    )
    row = bar.add_task("", total=0, visible=False)
    with bar:
        yield lambda done, total, words: bar.update(
            row, completed=done, total=total, description=words, visible=True, refresh=True
        )


@contextmanager
def _in_notebook(_: Console, unit: str) -> Iterator[Update]:
    """One line of text that is written over. Unlike a widget, it works in every notebook."""
    width = 0

    def draw(done: int, total: int, words: str) -> None:
        nonlocal width
        bar = ("█" * (_NOTEBOOK_BAR * done // max(1, total))).ljust(_NOTEBOOK_BAR, "░")
        line = f"{bar} {done:,} of {total:,} {unit}  {words}"
        width = max(width, len(line))
        print(f"\r{line:{width}}", end="", file=sys.stdout, flush=True)

    try:
        yield draw
    finally:
        if width:
            print(f"\r{'':{width}}\r", end="", flush=True)
