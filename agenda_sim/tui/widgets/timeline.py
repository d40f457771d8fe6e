"""A recording from end to end: its task switches, and the place reached."""

from collections.abc import Sequence

import numpy as np
from textual import events
from textual.message import Message

from ..text.wording import short
from .canvas import Canvas, Drawing

_START = 2


class Timeline(Drawing):
    """A line for the whole recording, which can be clicked."""

    class Sought(Message):
        """A click has asked for this step."""

        def __init__(self, step: int) -> None:
            super().__init__()
            self.step = step

    def __init__(self, length: int, switches: Sequence[int]) -> None:
        super().__init__()
        self._length, self._step = max(1, length), 0
        self._switches = np.unique(np.array(switches) * 2_000 // self._length) / 2_000
        self._end = f" {short(length)}"

    def show(self, step: int) -> None:
        """Move the mark to `step`."""
        self._step = step
        self.redraw()

    def draw(self, canvas: Canvas) -> None:
        palette, last = self.palette, self._last_column
        reached = round(last * self._step / self._length)
        marked = set(np.round(self._switches * last).tolist())
        canvas.write(0, 0, "0", palette.muted)
        for x in range(last + 1):
            mark = ("━┻" if x < reached else "─┴")[x in marked]
            ahead = palette.trail if x in marked else palette.faint
            canvas.write(_START + x, 0, mark, palette.agent if x < reached else ahead)
        canvas.write(_START + reached, 0, "●", f"bold {palette.text}")
        canvas.write(_START + last + 1, 0, self._end, palette.muted)

    def on_click(self, click: events.Click) -> None:
        share = (click.get_content_offset_capture(self).x - _START) / self._last_column
        self.post_message(self.Sought(round(share * self._length)))

    @property
    def _last_column(self) -> int:
        return max(1, self.size.width - _START - len(self._end) - 1)
