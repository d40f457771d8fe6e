"""Tables of text, and how they are fitted to a terminal without cutting a word or a number."""

import itertools
import textwrap
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from rich import box
from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, RenderResult
from rich.table import Table
from rich.text import Text

Columns = dict[str, list[str]]
"""Each column's heading and cells, with the lines of each already broken."""

_GAP = 2
_WORDS_WIDTH = 22
"""Where a table is too wide, a column of words is wrapped at about this many letters."""


class TextTable(NamedTuple):
    """A title, and rows that map each column's name to a cell's text."""

    title: str
    rows: Sequence[dict[str, str]]
    words: Collection[str] = ()
    """The columns that hold words. The others hold numbers, and are set to the right."""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        if self.title:
            yield Text(self.title, "italic")
        for number, part in enumerate(self._fitted(options.max_width)):
            yield from [Text()] * (number > 0)
            yield self._drawn(part)

    def _fitted(self, width: int) -> Iterator[Columns]:
        """The table in its loosest form that fits; or else in parts that repeat the rows' names."""
        for tightness in range(4):
            columns = {name: self._column(name, tightness, width) for name in self.rows[0]}
            if _width(columns) <= width:
                break
        keys = list(itertools.takewhile(self.words.__contains__, columns))
        part = {key: columns[key] for key in keys}
        for name in list(columns)[len(keys) :]:
            if len(part) > len(keys) and _width(part | {name: columns[name]}) > width:
                yield part
                part = {key: columns[key] for key in keys}
            part[name] = columns[name]
        yield part

    def _column(self, name: str, tightness: int, width: int) -> list[str]:
        """Headings are wrapped first, then words, and last each interval goes below its figure."""
        cells = [row[name] for row in self.rows]
        if name in self.words and tightness > 1:
            room = width - _GAP - _widest([row[next(iter(row))] for row in self.rows])
            letters = max(_WORDS_WIDTH, room if len(self.rows[0]) == 2 else 0)
            cells = [_wrapped(cell, letters) for cell in cells]
        elif tightness > 2:
            cells = [cell.replace(" [", "\n[") for cell in cells]
        return [_wrapped(name, max(1, _widest(cells))) if tightness else name, *cells]

    def _drawn(self, columns: Columns) -> Table:
        table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, padding=(0, 1, 0, 0))
        for name, (heading, *_) in columns.items():
            if name in self.words:
                table.add_column(Text(heading), overflow="fold")
            else:
                table.add_column(Text(heading), justify="right", no_wrap=True)
        for cells in list(zip(*columns.values(), strict=True))[1:]:
            table.add_row(*map(Text, cells))
        return table


def number(
    value: float | None, form: str = ",", ends: Sequence[float] | None = None, unit: str = ""
) -> str:
    """A figure and its interval as text. A `form` without decimals gets them by the size."""
    if value is None:
        return "–"
    if not form.endswith(("f", "%")):
        form = form.rstrip(",") + form_for([value])
    form = form.replace("+", "+z") if "+" in form else f"z{form}"  # never "-0.0"
    return f"{value:{form}}{unit}" + (f" [{ends[0]:{form}}, {ends[1]:{form}}]" if ends else "")


def form_for(values: Iterable[float | None]) -> str:
    """A format with the decimals that suit the largest of `values`, so that a column lines up."""
    size = max((abs(value) for value in values if value is not None), default=0)
    return ",.1f" if size >= 10 else ",.2f" if size >= 0.1 or size == 0 else ",.4f"


def _wrapped(text: str, width: int) -> str:
    return "\n".join(textwrap.wrap(text, width, break_long_words=False, break_on_hyphens=False))


def _widest(cells: Sequence[str]) -> int:
    return max(cell_len(line) for cell in cells for line in cell.split("\n"))


def _width(columns: Columns) -> int:
    return sum(_widest(cells) + _GAP for cells in columns.values()) - _GAP
