"""The two lines at the top: what is running, and in plain words how it is going."""

from collections.abc import Sequence

from .canvas import Canvas, Drawing, Span, width_of


class Status(Drawing):
    def __init__(self) -> None:
        super().__init__()
        self._title = ""
        self._state: Sequence[Span] = ()
        self._headline: Sequence[Span] = ()

    def show(self, title: str, headline: Sequence[Span], state: Sequence[Span] = ()) -> None:
        self._title, self._headline, self._state = title, headline, state
        self.redraw()

    def draw(self, canvas: Canvas) -> None:
        palette = self.palette
        right = canvas.width - width_of(self._state)
        title = [(self._title, f"bold {palette.text}")]
        badge = [(" agenda-sim ", f"bold {palette.paper} on {palette.agent}"), (" ", "")]
        canvas.spans(0, 0, badge * (width_of(badge + title) < right) + title, right - 1)
        canvas.spans(right, 0, self._state)
        canvas.spans(0, 1, self._headline)
