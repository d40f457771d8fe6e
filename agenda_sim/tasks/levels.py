"""Levels that compiled code can draw and set up, fast enough for a new one in every episode.

A *generator* is a NamedTuple of a task's features, with a `draw` rule that writes a random map.
A game's *options* are a NamedTuple with two rules that make a world of any map: `prepare` and
`world_of`. So a map that a user typed, a seeded level and a fresh one all play by the same rules.

A hash of its map decides whether a layout is for training or is held out for evaluation.
"""

from abc import abstractmethod
from collections.abc import Callable, Hashable, Iterator
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, Protocol, cast

import numba
import numpy as np

from ..jit.compiling import compiled, compiled_apart, entry_point, generic
from .game import Game
from .maps import Grid, Marks, to_marks
from .rules import State
from .streams import Stream, new_stream, scramble

_HASH_BITS = 62
_USUAL_BOUNDARY = 1 << _HASH_BITS - 2
"""Layouts whose hash is at most this are held out: a quarter of them."""
_TRIAL_DRAWS = 40
_TRIAL_STREAM = new_stream(0, "boundary")
_BOUNDARIES_KEPT = 4096
_MOST_DRAWS = 10_000
_NO_BOUNDARY = -1
"""The boundary of a task that has only one layout, which training and evaluation must share."""

_types: dict[tuple[Any, ...], Any] = {}
_entries: dict[tuple[Any, ...], Callable[..., Any]] = {}


class Limits(NamedTuple):
    """The largest level that a generator can draw."""

    height: int
    width: int
    step_cap: int


class Generator(Protocol):
    """A NamedTuple of numbers and arrays, for whose class a `draw` rule is registered."""

    @property
    def limits(self) -> Limits:
        """The largest level that it can draw."""

    def __iter__(self) -> Iterator[Any]: ...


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


def draw_level(generator: Generator, seed: int, held_out: bool) -> tuple[Marks, int]:
    """The map and the step cap of the level with this `layout_seed`."""
    cells, boundary = _new_cells(generator), find_boundary(generator)
    rng = new_stream(seed, "layout")
    height, width, cap, _ = call_by_class(draw_on_side, generator, cells, rng, boundary, held_out)
    return cells[: height * width].reshape(height, width).copy(), cap


def find_boundary(generator: Generator) -> int:
    """The hash up to which layouts are held out. It moves if all would fall on one side of it."""
    if any(isinstance(field, np.ndarray) for field in generator):
        return _search_boundary(generator)
    return _remembered_boundary(cast(Hashable, generator))


def _search_boundary(generator: Generator) -> int:
    cells, rng = _new_cells(generator), _TRIAL_STREAM.copy()
    lowest, highest = 1 << _HASH_BITS, -1
    for _ in range(_TRIAL_DRAWS):
        found = call_by_class(draw_on_side, generator, cells, rng, _NO_BOUNDARY, False)[-1]
        lowest, highest = min(lowest, found), max(highest, found)
        if lowest <= _USUAL_BOUNDARY < highest:
            return _USUAL_BOUNDARY
    return lowest if lowest < highest else _NO_BOUNDARY


_remembered_boundary = lru_cache(_BOUNDARIES_KEPT, typed=True)(_search_boundary)


def _new_cells(generator: Generator) -> Marks:
    height, width, _ = generator.limits
    return np.empty(height * width, np.uint8)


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
) -> tuple[int, int, int, int]:
    """`draw` until the layout falls on the wanted side of `boundary`. Its hash is returned too."""
    for _ in range(_MOST_DRAWS):
        height, width, step_cap = draw(generator, cells, rng)
        found = _hash(cells, height, width)
        if boundary == _NO_BOUNDARY or (found <= boundary) == held_out:
            break
    return height, width, step_cap, found


@compiled_apart
def _hash(cells: Marks, height: int, width: int) -> int:
    whole = height * width // 8
    bits: Any = np.int64(width)
    for word in cells[: 8 * whole].view(np.int64):
        bits = scramble(bits ^ word)
    for cell in range(8 * whole, height * width):
        bits = scramble(bits ^ cells[cell])
    return int(bits & ((1 << _HASH_BITS) - 1))


def _prepare(options: Any, level: Level) -> None:
    prepare(options, level)


def type_by_class(world: Any) -> Any:
    """numba's type of `world`, which takes longer to find than a level takes to build.

    It is found once for each class of world and classes of fields, so these must decide it.
    """
    kinds = _classes(world)
    if kinds not in _types:
        _types[kinds] = numba.typeof(world)
    return _types[kinds]


def call_by_class(function: Callable[..., Any], *args: Any) -> Any:
    """Call `function` compiled. The classes in `args`, at any depth, must decide their types."""
    kinds = function, _classes(args)
    if kinds not in _entries:
        _entries[kinds] = entry_point(function, tuple(map(numba.typeof, args)))
    return _entries[kinds](*args)


def _classes(fields: tuple[Any, ...]) -> tuple[Any, ...]:
    return type(fields), *[_classes(f) if isinstance(f, tuple) else type(f) for f in fields]
