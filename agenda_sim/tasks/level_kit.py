"""What a domain declares so that the level editor can draw its maps."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from .maps import Grid
from .picture import Tile


@dataclass(frozen=True)
class LevelKit:
    """A game's brushes and its blank level."""

    title: str
    """The game's name, as people write it."""
    aim: str
    """One sentence that says how a level is won."""
    tiles: Mapping[str, Tile]
    """How each character of a map looks. A tile's label is the name of its brush."""
    brushes: str
    """The characters that can be painted, at most ten. The first is the empty cell."""
    blank: str
    """The map that a new level starts from."""
    read: Callable[[str], Grid]
    """Turns a map into its cells, or raises `AgendaSimError`."""
    appraise: Callable[[Any], str]
    """Says what is known about winning a game that has passed `check_solvable`.

    It may search for a few seconds, and raises `AgendaSimError` if there is no way to win.
    """
    singles: tuple[str, ...] = ()
    """The characters of each thing that a level has only once. Painting such a thing moves it."""
