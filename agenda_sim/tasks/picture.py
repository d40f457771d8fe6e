"""How a game looks, in terms that any terminal widget can draw."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol, runtime_checkable


class Tile(NamedTuple):
    """One cell: two terminal columns wide, and recognisable without its colours."""

    glyph: str
    colour: str | None = None
    background: str | None = None
    label: str = ""
    """Its name in a legend; empty for plain ground."""


@dataclass(frozen=True)
class Picture:
    """One state of a game, as rows of tiles."""

    rows: Sequence[Sequence[Tile]]
    focus: tuple[int, int] = (0, 0)
    """The agent's row and column, which a small window keeps in view."""
    caption: str = ""


@runtime_checkable
class Pictured(Protocol):
    """A Gymnasium environment that can draw the episode that it is playing."""

    def picture(self) -> Picture:
        """How the episode looks now."""


class Action(NamedTuple):
    """One of a game's actions, as people see and press it."""

    name: str
    glyph: str = "·"
    """One character, for an overlay of the greedy policy."""
    key: str | None = None
    """The key that takes it in `agenda-sim play`."""


MOVES = (
    Action("up", "↑", "up"),
    Action("down", "↓", "down"),
    Action("left", "←", "left"),
    Action("right", "→", "right"),
)
