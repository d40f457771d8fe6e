"""Where commands print. Nothing is read as markup, so users' text stays text."""

import json
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Column, Table

from . import stdout

out = Console(markup=False, emoji=False, highlight=False)
err = Console(markup=False, emoji=False, highlight=False, stderr=True)


def print_json(value: Any) -> None:
    stdout.release()
    print(json.dumps(value, allow_nan=False))


def table(*words: str, numbers: tuple[str, ...] = (), notes: tuple[str, ...] = ()) -> Table:
    """A table with columns of `words`, then of `numbers` set right, then of `notes`."""
    return Table(
        *(Column(name, overflow="fold") for name in words),
        *(Column(name, justify="right", no_wrap=True) for name in numbers),
        *(Column(name, overflow="fold") for name in notes),
        box=box.SIMPLE_HEAD,
        pad_edge=False,
        show_edge=False,
    )
