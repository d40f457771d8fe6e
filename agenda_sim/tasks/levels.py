"""Levels that compiled code can draw and set up, fast enough for a new one in every episode.

A *generator* is a NamedTuple of a task's features, with a `draw` rule that writes a random map.
A game's *options* are a NamedTuple with two rules that make a world of any map: `prepare` and
`world_of`. So a map that a user typed, a seeded level and a fresh one all play by the same rules.

A hash of its map decides whether a layout is for training or is held out for evaluation.
"""

from abc import abstractmethod
from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple, Protocol

import numba
import numpy as np

from ..jit.compiling import compiled, compiled_apart, entry_point, generic
from .game import Game
from .maps import Grid, Marks, to_marks
from .rules import State
from .streams import Stream, scramble

_HASH_BITS = 62
_USUAL_BOUNDARY = 1 << _HASH_BITS - 2
"""Layouts whose hash is at most this are held out: a quarter of them."""
_TRIAL_DRAWS = 40
_MOST_DRAWS = 10_000
_NO_BOUNDARY = -1
"""The boundary of a task that has only one layout, which training and evaluation must share."""


class Limits(NamedTuple):
    """The largest level that a generator can draw."""

    height: int
    width: int
    step_cap: int


class Generator(Protocol):
    """A NamedTuple of numbers and arrays, for whose class a `draw` rule is registered."""

    @property
    def limits(self) -> Limits: ...


class Level(NamedTuple):
    """A map, and room for what its game works out from it."""

    marks: Marks
    tables: State
    step_cap: int


class Sizes(NamedTuple):
    """How many whole numbers a level needs, and the most that an episode on it can earn."""

    tables: int
    state: int
    scratch: int
    max_return: float


@generic
def draw(generator: Any, cells: Marks, rng: Stream) -> tuple[int, int, int]:
    """Write a random map into `cells`, row after row. Return its height, width and step cap."""
    raise NotImplementedError("the generator has no draw rule")


@generic
def prepare(options: Any, level: Level) -> None:
    """Fill `level.tables`, which may hold anything beforehand."""
    raise NotImplementedError("the game has no prepare rule")


@generic
def world_of(options: Any, level: Level) -> Any:
    """The world of a prepared level. It should only take slices, as it may run at every step."""
    raise NotImplementedError("the game has no world_of rule")


class LevelGame(Game):
    """A game on one fixed map, whose world comes from `prepare` and `world_of`."""

    def __init__(self, options: Any, marks: Marks, step_cap: int) -> None:
        self.options, self.marks, self.step_cap = options, marks, step_cap
        tables, self.state_size, self.scratch_size, self.max_return = self.sizes()
        level = Level(marks, np.empty(tables, np.int64), step_cap)
        call_by_class(_prepare, options, level)
        self.world = world_of(options, level)

    @abstractmethod
    def sizes(self) -> Sizes:
        """The sizes that this game's `marks` need."""

    @classmethod
    @abstractmethod
    def largest(cls, options: Any, generator: Any) -> Sizes:
        """Sizes that are enough for every level of `generator`."""

    @cached_property
    def grid(self) -> Grid:
        """The map, as characters."""
        return self.marks.astype(np.uint32).view("U1")

    @cached_property
    def world_type(self) -> Any:
        return type_by_class(self.world)


def draw_level(generator: Generator, seed: int, held_out: bool) -> tuple[Marks, int, int]:
    """The map and the step cap for a `layout_seed`, and the hash up to which maps are held out."""
    height, width, _ = generator.limits
    cells, rng = np.empty(height * width, np.uint8), np.array([seed], np.uint64)
    (height, width, cap), boundary = call_by_class(_draw_seeded, generator, cells, rng, held_out)
    return cells[: height * width].reshape(height, width).copy(), cap, boundary


def is_held_out(grid: Grid) -> bool:
    """Whether a map is one that training should avoid."""
    return call_by_class(_hash, to_marks(grid).ravel(), *grid.shape) <= _USUAL_BOUNDARY


@compiled
def words_for(octets: int) -> int:
    """How many numbers of a state hold this many bytes."""
    return (octets + 7) // 8


@compiled_apart
def draw_on_side(
    generator: Any, cells: Marks, rng: Stream, boundary: int, held_out: bool
) -> tuple[int, int, int]:
    """`draw`, again and again until the layout falls on the wanted side of `boundary`."""
    for _ in range(_MOST_DRAWS):
        height, width, step_cap = _draw_apart(generator, cells, rng)
        if boundary == _NO_BOUNDARY or (_hash(cells, height, width) <= boundary) == held_out:
            break
    return height, width, step_cap


@compiled_apart
def _draw_apart(generator: Any, cells: Marks, rng: Stream) -> tuple[int, int, int]:
    return draw(generator, cells, rng)


@compiled_apart
def _find_boundary(generator: Any, cells: Marks, rng: Stream) -> int:
    """The usual boundary, unless the layouts are so few that all fall on one side of it."""
    rng[0] = scramble(0)
    lowest, highest = 1 << _HASH_BITS, -1
    for _ in range(_TRIAL_DRAWS):
        height, width, _step_cap = _draw_apart(generator, cells, rng)
        found = _hash(cells, height, width)
        lowest, highest = min(lowest, found), max(highest, found)
        if lowest <= _USUAL_BOUNDARY < highest:
            return _USUAL_BOUNDARY
    return lowest if lowest < highest else _NO_BOUNDARY


def _draw_seeded(generator: Any, cells: Marks, rng: Stream, held_out: bool) -> tuple[Any, int]:
    seed = rng[0]
    boundary = _find_boundary(generator, cells, rng)
    rng[0] = scramble(seed) | 1
    return draw_on_side(generator, cells, rng, boundary, held_out), boundary


@compiled_apart
def _hash(cells: Marks, height: int, width: int) -> int:
    whole = height * width // 8
    bits = np.int64(width)
    for word in cells[: 8 * whole].view(np.int64):
        bits = scramble(bits ^ word)
    for cell in range(8 * whole, height * width):
        bits = scramble(bits ^ cells[cell])
    return int(bits & ((1 << _HASH_BITS) - 1))


def _prepare(options: Any, level: Level) -> None:
    prepare(options, level)


_types: dict[Any, Any] = {}


def type_by_class(value: Any) -> Any:
    """numba's type of `value`, found once for its class: finding it takes longer than a level.

    So every value of one class, and of the same classes of fields, must have the same type.
    """
    key = (type(value), *map(type, value)) if isinstance(value, tuple) else numba.typeof(value)
    if key not in _types:
        _types[key] = numba.typeof(value)
    return _types[key]


def call_by_class(function: Callable[..., Any], *args: Any) -> Any:
    """Call `function` compiled. The classes of `args` must decide their types."""
    kinds = (function, *map(type, args))
    if kinds not in _entries:
        _entries[kinds] = entry_point(function, tuple(map(numba.typeof, args)))
    return _entries[kinds](*args)


_entries: dict[tuple[Any, ...], Callable[..., Any]] = {}
