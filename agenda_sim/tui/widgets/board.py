"""A game's picture: enlarged if there is room, and scrolled to the agent if there is not."""

import textwrap
from collections.abc import Mapping

from textual.color import Color

from ...learning.learner import Snapshot
from ...tasks.picture import Picture, Tile
from ..text.palette import DARK, LIGHT
from ..text.wording import short
from .canvas import Canvas, Drawing, Span
from .sprites import enlarged, style_of

OVERLAYS = ("no overlay", "greedy policy", "values")

_MAX_SCALE = 3
_ROWS_FOR_LEGEND = 16
"""A picture that scrolls gives up a row for its legend only if it has this many."""


class Board(Drawing):
    """The picture of a game, with an overlay or the agent's path, a legend and a note."""

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id)
        self.overlay = 0
        """An index of `OVERLAYS`."""
        self._snapshot: Snapshot | None = None
        self._note = ""
        self._path: Mapping[tuple[int, int], str] = {}
        self._corner = 0, 0

    def show(
        self,
        snapshot: Snapshot | None,
        note: str = "",
        path: Mapping[tuple[int, int], str] | None = None,
    ) -> None:
        """`note` goes below the picture, or in its place. `path` marks cells that are empty."""
        if snapshot is not self._snapshot or note != self._note:
            self._snapshot, self._note, self._path = snapshot, note, path or {}
            self.redraw()

    def draw(self, canvas: Canvas) -> None:
        if self._snapshot is None or not any(self._snapshot.picture.rows):
            lines = textwrap.wrap(self._note, canvas.width)
            for y, line in enumerate(lines, max(0, canvas.height - len(lines)) // 2):
                canvas.centre(y, line, self.palette.muted)
            return
        picture = self._snapshot.picture
        notes = [(note, self.palette.muted) for note in (self._note, picture.caption) if note]
        room = canvas.height - bool(notes)
        canvas.legend(room, [[note] for note in notes])
        if room > len(picture.rows) or len(picture.rows) > room >= _ROWS_FOR_LEGEND:
            room -= 1
            canvas.legend(room, self._legend(self._snapshot))
        self._draw_tiles(canvas, self._snapshot, room)

    def _draw_tiles(self, canvas: Canvas, snapshot: Snapshot, room: int) -> None:
        rows, focus = self._overlaid(snapshot), snapshot.picture.focus
        height, width = len(rows), max(map(len, rows))
        is_text = not any(tile.label for row in rows for tile in row)
        scale = max(
            1, min(1 if is_text else _MAX_SCALE, room // height, canvas.width // (2 * width))
        )
        plain = (tile.background for row in snapshot.picture.rows for tile in row if not tile.label)
        ground = next(plain, None)
        tall, wide = min(height, room // scale), min(width, canvas.width // (2 * scale))
        top = _scrolled(self._corner[0], focus[0], tall, height)
        left = _scrolled(self._corner[1], focus[1], wide, width)
        self._corner = top, left
        x0, y0 = (canvas.width - 2 * scale * wide) // 2, (room - scale * tall) // 2
        for r, row in enumerate(rows[top : top + tall]):
            for c, tile in enumerate(row[left : left + wide]):
                for line, spans in enumerate(enlarged(tile, scale, ground)):
                    x = x0 + 2 * scale * c
                    for text, style in spans:
                        x = canvas.write(x, y0 + scale * r + line, text, style)
        right, middle = min(x0 + 2 * scale * wide, canvas.width - 1), y0 + scale * tall // 2
        for hidden, x, y, arrow in (
            (top, right, y0, "▲"),
            (height - top - tall, right, y0 + tall - 1, "▼"),
            (left, max(0, x0 - 1), middle, "◀"),
            (width - left - wide, right, middle, "▶"),
        ):
            if hidden:
                canvas.write(x, y, arrow, self.palette.muted)

    def _overlaid(self, snapshot: Snapshot) -> list[list[Tile]]:
        rows = [list(row) for row in snapshot.picture.rows]
        if self.overlay and snapshot.overlay:
            low, high = _value_range(snapshot)
            for (r, c), (glyph, value) in snapshot.overlay.items():
                if (r, c) == snapshot.picture.focus:
                    continue
                if OVERLAYS[self.overlay] == "values":
                    shade = self.palette.level((value - low) / (high - low or 1))
                    rows[r][c] = Tile(f"{glyph} ", self.palette.on(shade), shade)
                else:
                    ground = rows[r][c].background
                    ink = Color.parse(self.palette.on(ground or self.palette.paper))
                    rows[r][c] = Tile(f"{glyph} ", ink.darken(0.2).hex, ground)
        for (r, c), glyph in self._path.items():
            if r < len(rows) and c < len(rows[r]) and not rows[r][c].label:
                ground = rows[r][c].background
                dark = Color.parse(ground or self.palette.paper).brightness < 0.5
                rows[r][c] = Tile(f"{glyph} ", (DARK if dark else LIGHT).target, ground)
        return rows

    def _legend(self, snapshot: Snapshot) -> list[list[Span]]:
        muted = self.palette.muted
        entries = [
            [(tile.glyph, style_of(tile)), (f" {label}", muted)]
            for label, tile in _labelled(snapshot.picture).items()
        ]
        if OVERLAYS[self.overlay] == "values" and snapshot.overlay:
            low, high = _value_range(snapshot)
            ramp = [("█", self.palette.level(i / 4)) for i in range(5)]
            entries.insert(0, [(f"value {short(low)} ", muted), *ramp, (f" {short(high)}", muted)])
        return entries


def _labelled(picture: Picture) -> dict[str, Tile]:
    tiles = {tile.label: tile for row in picture.rows for tile in row if tile.label}
    return dict(sorted(tiles.items()))


def _value_range(snapshot: Snapshot) -> tuple[float, float]:
    values = [value for _, value in snapshot.overlay.values()]
    return min(values), max(values)


def _scrolled(first: int, focus: int, shown: int, total: int) -> int:
    """Where a window starts. It moves only when the focus comes near its edge."""
    margin = shown // 4
    first = min(max(first, focus + margin + 1 - shown), focus - margin)
    return max(0, min(first, total - shown))
