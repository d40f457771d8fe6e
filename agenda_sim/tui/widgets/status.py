"""The lines at the top: what is running, and in plain words how it is going."""

from collections.abc import Sequence

from .canvas import Canvas, Drawing, Span, width_of


class Status(Drawing):
    """A title with the state of play, a headline, and a line of detail where there is room."""

    def __init__(self) -> None:
        super().__init__()
        self._title = ""
        self._state: Sequence[Span] = ()
        self._headline: Sequence[Span] = ()
        self._detail: Sequence[Span] = ()

    def show(
        self,
        title: str,
        headline: Sequence[Span],
        state: Sequence[Span] = (),
        detail: Sequence[Span] = (),
    ) -> None:
        """Set the lines. `state` goes at the right of the title."""
        self._title, self._headline, self._state, self._detail = title, headline, state, detail
        self.redraw()

    def draw(self, canvas: Canvas) -> None:
        palette = self.palette
        right = canvas.width - width_of(self._state)
        title = [(self._title, f"bold {palette.text}")]
        badge = [(" agenda-sim ", f"bold {palette.paper} on {palette.agent}"), (" ", "")]
        canvas.spans(0, 0, badge * (width_of(badge + title) < right) + title, right - 1)
        canvas.spans(right, 0, self._state)
        canvas.spans(0, 1, self._headline)
        canvas.spans(0, 2, self._detail)
