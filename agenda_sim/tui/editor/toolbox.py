"""The editor's side panel: the brushes, and the keys for drawing."""

import textwrap

from textual import events
from textual.message import Message

from ...tasks.level_kit import LevelKit
from ..widgets.canvas import Canvas, Drawing
from ..widgets.sprites import style_of

BRUSH_KEYS = "1234567890"

_HINTS = (
    ("←↑↓→", "move"),
    ("space", "paint"),
    ("x", "erase"),
    ("d", "pen down or up"),
    ("f", "fill an area"),
    ("] [", "add/cut column"),
    ("+ -", "add/cut row"),
    ("z", "set the size"),
    ("mouse", "left paints"),
    ("", "right erases"),
)


class Toolbox(Drawing):
    """A list of brushes, of which one is chosen. A click chooses another."""

    class Chosen(Message):
        """A brush was clicked."""

        def __init__(self, number: int) -> None:
            super().__init__()
            self.number = number

    def __init__(self, kit: LevelKit) -> None:
        super().__init__()
        self._kit = kit
        self.brush = kit.brushes[:2][-1]
        """The character that painting puts in a cell."""
        self.entitle("Brushes")

    def on_click(self, click: events.Click) -> None:
        if offset := click.get_content_offset(self):
            self.post_message(self.Chosen(offset.y))

    def draw(self, canvas: Canvas) -> None:
        palette, kit = self.palette, self._kit
        for y, (digit, mark) in enumerate(zip(BRUSH_KEYS, kit.brushes, strict=False)):
            tile, chosen = kit.tiles[mark], mark == self.brush
            name = f" {tile.label or 'empty'} "
            lit = f"bold {palette.paper} on {palette.agent}"
            spans = [
                ("›" if chosen else " ", palette.agent),
                (f"{digit} ", f"bold {palette.agent}"),
            ]
            spans += [(tile.glyph, style_of(tile)), (" ", "")]
            canvas.spans(0, y, [*spans, (name, lit if chosen else palette.text)])
        top = len(kit.brushes) + 1
        for y, (keys, does) in enumerate(_HINTS, top):
            canvas.spans(1, y, [(f"{keys:6}", f"bold {palette.agent}"), (does, palette.muted)])
        aim, top = textwrap.wrap(kit.aim, canvas.width - 2), top + len(_HINTS) + 1
        if top + len(aim) <= canvas.height:
            for y, line in enumerate(aim, top):
                canvas.write(1, y, line, palette.text)
