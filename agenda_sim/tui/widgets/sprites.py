"""A tile's glyph, drawn larger: lines run on, shapes grow, and letters stand in the middle."""

import functools
import math
import unicodedata
from collections.abc import Callable

from ...tasks.picture import Tile
from .canvas import Span

_TEXTURES = "█▓▒░≈"

# Whether a character covers the point (x, y) of its cell, each from 0 to 1.
_SHAPES: dict[str, Callable[[float, float], bool]] = {
    "█": lambda x, y: True,
    "●": lambda x, y: math.hypot(x - 0.5, y - 0.5) < 0.38,
    "◖": lambda x, y: math.hypot(1 - x, 2 * y - 1) < 1,
    "◗": lambda x, y: math.hypot(x, 2 * y - 1) < 1,
    "(": lambda x, y: 0.55 < math.hypot(1 - x, 2 * y - 1) < 1,
    ")": lambda x, y: 0.55 < math.hypot(x, 2 * y - 1) < 1,
    "[": lambda x, y: x < 0.3 or abs(y - 0.5) > 0.35,
    "]": lambda x, y: x > 0.7 or abs(y - 0.5) > 0.35,
    "◀": lambda x, y: abs(2 * y - 1) <= x,
    "▶": lambda x, y: abs(2 * y - 1) <= 1 - x,
    "▲": lambda x, y: abs(2 * x - 1) <= y,
    "▼": lambda x, y: abs(2 * x - 1) <= 1 - y,
    "▛": lambda x, y: x < 0.4 or y < 0.3,
    "▜": lambda x, y: x > 0.6 or y < 0.3,
}


@functools.lru_cache(1024)
def enlarged(tile: Tile, scale: int, ground: str | None = None) -> list[list[Span]]:
    """The rows of a tile that is `scale` times as wide and as high, in a picture on `ground`."""
    glyph, style = tile.glyph, style_of(tile)
    marks = glyph[:1] if glyph[1:] in (glyph[:1], " ", "'") else glyph
    if scale == 1 or not glyph.strip(_TEXTURES):
        rows = [glyph * scale] * scale
    elif unicodedata.name(glyph[0], "").startswith("BOX DRAWINGS LIGHT"):
        rows = _lines(glyph[0], scale)
    elif all(mark in _SHAPES for mark in marks):
        rows = _shapes(marks, scale)
    else:
        return _token(tile, scale, ground)
    return [[(row, style)] for row in rows]


def style_of(tile: Tile) -> str:
    """The colours of a tile, as a style."""
    return (tile.colour or "") + (f" on {tile.background}" if tile.background else "")


def _token(tile: Tile, scale: int, ground: str | None) -> list[list[Span]]:
    """Letters in the middle. A thing on a colour of its own gets round corners."""
    style, margin = style_of(tile), " " * (scale - 1)
    rows = [margin + (tile.glyph if y == scale // 2 else "  ") + margin for y in range(scale)]
    spans = [[(row, style)] for row in rows]
    if tile.label and ground and tile.background not in (None, ground):
        for y, half in ((0, "▄"), (-1, "▀")):
            corner = half, f"{tile.background} on {ground}"
            spans[y] = [corner, (rows[y][1:-1], style), corner]
    return spans


def _lines(mark: str, scale: int) -> list[str]:
    ways = unicodedata.name(mark).replace("VERTICAL", "UP DOWN").replace("HORIZONTAL", "LEFT RIGHT")

    def arm(way: str, line: str) -> str:
        return line if way in ways.split() else " "

    above, below = (" " * (scale - 1) + arm(way, "│") + " " * scale for way in ("UP", "DOWN"))
    middle = arm("LEFT", "─") * (scale - 1) + mark + arm("RIGHT", "─") * scale
    return [above] * (scale // 2) + [middle] + [below] * ((scale - 1) // 2)


def _shapes(marks: str, scale: int) -> list[str]:
    """Half blocks make square pixels."""
    side = 2 * scale

    def covered(column: int, row: int) -> bool:
        which, x = divmod((column + 0.5) / side * len(marks), 1)
        return _SHAPES[marks[int(which)]](x, (row + 0.5) / side)

    return [
        "".join(" ▀▄█"[covered(x, y) + 2 * covered(x, y + 1)] for x in range(side))
        for y in range(0, side, 2)
    ]
