"""How the graph and the heat map colour tasks."""

from collections.abc import Mapping

from ..text.palette import Palette
from ..text.wording import short
from .canvas import Span
from .layout import Place

WINS, RETURN, STEPS = MEASURES = ("wins", "latest return", "steps")
MASTERED = 0.8
"""The share of recent episodes won from which a task is drawn as mastered."""

UNTRIED, UNFINISHED = "○", "◇"
_RANKS = "◔◑◕●"


class Shading:
    """A value for each place that was trained on, or None where no episode has ended yet.

    Wins fall into three classes. Other values are shaded by rank, so no outlier flattens the rest.
    """

    def __init__(self, measure: str = RETURN, values: Mapping[Place, float | None] = {}) -> None:
        self.measure, self.values = measure, values
        known = [value for value in values.values() if value is not None]
        self._any_unfinished = len(known) < len(values)
        self._order = [] if measure == WINS else sorted(set(known))
        last = len(self._order) - 1
        self._shares = {value: i / last if last else 1 for i, value in enumerate(self._order)}

    def mark(self, place: Place, palette: Palette) -> Span:
        """A shape and a colour, either of which tells the value."""
        if place not in self.values:
            return UNTRIED, palette.muted
        if (value := self.values[place]) is None:
            return UNFINISHED, palette.text
        if self.measure == WINS:
            return win_mark(value, palette)
        return _rank_mark(self._shares[value], palette)

    def number(self, place: Place) -> str:
        """The value as text, if there is one."""
        if (value := self.values.get(place)) is None:
            return ""
        return f"{value:.0%}" if self.measure == WINS else short(value)

    def legend(self, palette: Palette, width: int) -> list[list[Span]]:
        """What the marks mean, the most important first, in fewer words if `width` is small."""
        muted, entries = palette.muted, []
        if self.measure == WINS:
            words = ("mastered", "sometimes won", "not yet won")
            words = words if width >= 44 else ("wins", "some", "none")
            for rate, word in zip((1, MASTERED / 2, 0), words, strict=True):
                entries.append([win_mark(rate, palette), (f" {word}", muted)])
        elif self._order:
            low, high = short(self._order[0]), short(self._order[-1])
            ramp = [_rank_mark(i / 3, palette) for i in range(4)]
            measure = self.measure if width >= 32 else self.measure.split()[-1]
            entries.append([(f"{measure} {low} ", muted), *ramp, (f" {high}", muted)])
        unfinished = [(UNFINISHED, palette.text), (" no episode ended", muted)]
        return [*entries, *[unfinished] * self._any_unfinished, [(f"{UNTRIED} untried", muted)]]


def win_mark(success_rate: float, palette: Palette) -> Span:
    """The mark of a task that is mastered, sometimes won, or not yet won."""
    if success_rate >= MASTERED:
        return "●", palette.good
    return ("◑", palette.target) if success_rate else ("✗", palette.bad)


def _rank_mark(share: float, palette: Palette) -> Span:
    return _RANKS[round(share * 3)], palette.level(share)
