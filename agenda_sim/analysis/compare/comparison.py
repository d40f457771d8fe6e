"""The result of `compare`, with its forms for a terminal and a notebook."""

import io

from rich.console import Console, ConsoleOptions, RenderResult
from rich.text import Text

from . import tables
from .findings import Findings
from .notes import notes


class Comparison(Findings):
    """The result of `compare`. Print it for its tables."""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield Text(tables.heading(self), "bold")
        for table in tables.tables(self):
            yield Text()
            yield table
        yield Text()
        yield from map(Text, notes(self))

    def __repr__(self) -> str:
        Console(file=(text := io.StringIO()), width=80, force_jupyter=False).print(self)
        return "\n".join(line.rstrip() for line in text.getvalue().splitlines())
