"""A grid of cells for text and braille lines, and the widget that shows one.

Text is never read as markup, and control characters are replaced, so users' names stay text.
"""

import functools
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from operator import itemgetter

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style
from textual.content import Content
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from ..text.palette import DARK, LIGHT, Palette

Spot = tuple[int, int]
"""A column and a row, of cells or of dots. A cell is two dots wide and four high."""
Span = tuple[str, str]
"""Text and its style."""

_BRAILLE = 0x2800
_DOT_BITS = ((1, 2, 4, 64), (8, 16, 32, 128))
_style = functools.lru_cache(4096)(Style.parse)


class Canvas:
    """A grid of styled cells. Whatever is written outside it is dropped."""

    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self.rows: list[list[Span]] = [[(" ", "")] * width for _ in range(height)]

    def write(self, x: int, y: int, text: str, style: str = "") -> int:
        """Write from column `x`, as far as there is room, and return the column after it."""
        cells = _cells(text)
        first, end = max(x, 0), min(x + len(cells), self.width)
        if 0 <= y < self.height and first < end:
            row = self.rows[y]
            _split_wide(row, first)
            _split_wide(row, end)
            row[first:end] = [(mark, style) for mark in cells[first - x : end - x]]
            if not row[first][0]:
                row[first] = " ", style
            if end - x < len(cells) and not cells[end - x]:
                row[end - 1] = " ", style
        return x + len(cells)

    def spans(self, x: int, y: int, spans: Iterable[Span], end: int | None = None) -> int:
        """Write one after another, with an ellipsis if they would pass column `end`."""
        for text, style in spans:
            x = self.write(x, y, clipped(text, (self.width if end is None else end) - x), style)
        return x

    def centre(self, y: int, text: str, style: str = "") -> None:
        """Write in the middle of row `y`."""
        self.spans(max(0, (self.width - cell_len(text)) // 2), y, [(text, style)])

    def legend(self, y: int, entries: Iterable[list[Span]]) -> None:
        """Centre as many whole entries as fit."""
        shown: list[Span] = []
        for entry in entries:
            if width_of(shown + entry) <= self.width:
                shown += [*entry, ("  ", "")]
        self.spans((self.width - width_of(shown[:-1])) // 2, y, shown[:-1])

    def stroke(self, dots: Iterable[Spot], style: str) -> None:
        """Set braille dots. They take over each cell from a line of another style."""
        for x, y in dots:
            if 0 <= x < 2 * self.width and 0 <= y < 4 * self.height:
                row = self.rows[y >> 2]
                mark, old = row[x >> 1]
                bits = ord(mark) if old == style and "⠀" <= mark <= "⣿" else _BRAILLE
                row[x >> 1] = chr(bits | _DOT_BITS[x & 1][y & 3]), style


def polyline(points: Iterable[Spot]) -> Iterator[Spot]:
    """The dots of straight lines through `points`."""
    for (x0, y0), (x1, y1) in pairwise(points):
        count = max(abs(x1 - x0), abs(y1 - y0), 1)
        for i in range(count + 1):
            yield x0 + round((x1 - x0) * i / count), y0 + round((y1 - y0) * i / count)


def width_of(spans: Iterable[Span]) -> int:
    """The columns that `spans` take."""
    return sum(len(_cells(text)) for text, _ in spans)


def clipped(text: str, width: int) -> str:
    """`text`, cut with an ellipsis if it is wider than `width`."""
    if len(_cells(text)) <= width:
        return text
    return set_cell_size(_printable(text), width - 1) + "…" if width > 0 else ""


def _split_wide(row: list[Span], column: int) -> None:
    """Blank a wide character that a cut before `column` would halve."""
    if 0 < column < len(row) and not row[column][0]:
        row[column - 1] = row[column] = " ", row[column][1]


def _printable(text: str) -> str:
    return "".join(mark if mark.isprintable() else " " for mark in text)


@functools.lru_cache(4096)
def _cells(text: str) -> tuple[str, ...]:
    """What stands in each column. A wide character leaves the next one empty."""
    cells: list[str] = []
    for mark in _printable(text):
        if width := cell_len(mark):
            cells += [mark, ""][:width]
        elif cells:
            cells[-1] += mark
    return tuple(cells)


class Drawing(Widget):
    """A widget that a subclass draws cell by cell. Only the rows that change are sent again."""

    ALLOW_SELECT = False

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self._rows: list[list[Span]] = []
        self._entitled = ""
        self._ground = Style()

    @property
    def palette(self) -> Palette:
        return DARK if self.app.current_theme.dark else LIGHT

    def draw(self, canvas: Canvas) -> None:
        """Fill an empty canvas of the widget's size."""
        raise NotImplementedError

    def redraw(self) -> None:
        """Draw again, and refresh the rows that differ."""
        width, height = self.size
        if not (width and height):
            return
        canvas = Canvas(width, height)
        self.draw(canvas)
        before, self._rows = self._rows, canvas.rows
        changed = [y for y, row in enumerate(self._rows) if y >= len(before) or row != before[y]]
        if changed:
            self.refresh(*(Region(0, y, width, 1) for y in changed))

    def entitle(self, title: str) -> None:
        """Set the title in the border, as plain text."""
        if title != self._entitled:
            self._entitled = title
            self.border_title = Content(_printable(title))

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, lambda _: self.redraw())

    def on_resize(self) -> None:
        self.redraw()

    def render_lines(self, crop: Region) -> list[Strip]:
        self._ground = self.rich_style  # slow to work out, so not once a line
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        row, ground = self._rows[y] if y < len(self._rows) else [], self._ground
        segments = [
            Segment("".join(mark for mark, _ in run), ground + _style(style))
            for style, run in groupby(row, itemgetter(1))
        ]
        return Strip(segments, len(row)).adjust_cell_length(self.size.width, ground)
