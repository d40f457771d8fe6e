"""The result of `compare`, with its forms for a terminal and a notebook."""

import io
import sys
from typing import TYPE_CHECKING, Any

from rich.console import Console, ConsoleOptions, RenderResult
from rich.text import Text

from .. import dataframes
from ..encoding import SPELL_OUT
from . import tables
from .findings import Findings
from .notes import notes

if TYPE_CHECKING:
    import pandas
    from matplotlib.figure import Figure


class Comparison(Findings):
    """The result of `compare`. Print it, or end a notebook's cell with it, to see its tables."""

    def to_dataframe(self, kind: str = "runs") -> "pandas.DataFrame":
        """A pandas table with a row for each of the "runs", "arms" or "evaluations"."""
        return dataframes.of_comparison(self, kind)

    def plot(
        self, kind: str | None = None, *, scenario: str | None = None, style: Any = None
    ) -> "Figure":
        """A Matplotlib figure: the main one, or the `kind` that a report has under that name.

        `style` is a Matplotlib style's name, its file, or a dict of settings.
        """
        from ..report import charts  # Matplotlib is slow to import

        return charts.plot(self, kind, scenario, style)

    def _repr_html_(self) -> str:
        from ..report.html import tables_html

        return tables_html(tables.heading(self), [*tables.tables(self), *notes(self)])

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield Text(tables.heading(self), "bold")
        for table in tables.tables(self):
            yield Text()
            yield table
        yield Text()
        yield from map(Text, notes(self))

    def __repr__(self) -> str:
        Console(file=(written := io.StringIO()), width=80, force_jupyter=False).print(self)
        text = "\n".join(line.rstrip() for line in written.getvalue().splitlines())
        encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
        return text.encode(encoding, SPELL_OUT).decode(encoding)
