"""How the graph and the heat map colour tasks."""

from collections.abc import Mapping

from ..text.palette import Palette
from ..text.wording import short
from .canvas import Span

_MARKS = "◔◑◕●"


class Shading:
    """Values by task name. A shade follows a value's rank, so that no outlier flattens the rest."""

    def __init__(self, measure: str = "", values: Mapping[str, float] | None = None) -> None:
        self.measure = measure
        self.values = values or {}
        self._order = sorted(set(self.values.values()))
        last = len(self._order) - 1
        self._shares = {value: i / last if last else 1 for i, value in enumerate(self._order)}

    def mark(self, name: str, palette: Palette) -> Span:
        if name not in self.values:
            return "○", palette.muted
        return _mark(self._shares[self.values[name]], palette)

    def legend(self, palette: Palette) -> list[Span]:
        if not self._order:
            return [("○ untried", palette.muted)]
        low, high = short(self._order[0]), short(self._order[-1])
        ramp = [_mark(i / 3, palette) for i in range(4)]
        return [(f"{self.measure} {low} ", palette.muted), *ramp, (f" {high}", palette.muted)]


def _mark(share: float, palette: Palette) -> Span:
    return _MARKS[round(share * 3)], palette.level(share)
