"""The features that linear weights, RBFs and networks see of a user's observations."""

import itertools
import math
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from gymnasium import spaces

from agenda_sim.errors import AgendaSimError
from agenda_sim.tasks.rules import Vector

Write = Callable[[Any, Vector], None]

_LOOSE = 20
"""Bounds so many times wider than what random play meets say nothing about scale."""
_MOST_SQUARED_LENGTH = 9.0
"""With the bias and the default α, a linear update then never overshoots."""
_SPACING, _REACH, _MOST_CENTRES = 0.1, 2.15, 200
"""The default bandwidth, the bandwidths at which a Gaussian is cut off, and how many to allow."""


class _Part(NamedTuple):
    """The features of one simple space inside an observation."""

    path: tuple[Any, ...]
    write: Write
    low: Vector
    high: Vector
    binary: bool = False


class Features:
    """A flat vector for each observation, and one fixed scale that brings it to about 0 to 1.

    `size` is 0 where the space has no such vector. `cells` says that images are MiniGrid's.
    """

    def __init__(self, space: spaces.Space[Any], cells: bool) -> None:
        self._space = space
        try:
            self._parts = list(_parts(space, (), cells))
        except NotImplementedError:
            self._parts = []
        ends = [0, *itertools.accumulate(len(part.low) for part in self._parts)]
        self._places = list(itertools.starmap(slice, itertools.pairwise(ends)))
        self.size = ends[-1]
        self.low, self.factor = np.zeros(self.size), np.ones(self.size)
        """Games hold these arrays, so `fit` changes them in place."""
        self.fitted = False
        self._is_vector = isinstance(space, spaces.Box) and len(space.shape) == 1

    def write(self, observation: Any, out: Vector) -> None:
        """Put the unscaled features of `observation` in `out`."""
        try:
            if self._is_vector:
                out[:] = observation
                return
            for part, place in zip(self._parts, self._places, strict=True):
                seen = observation
                for name in part.path:
                    seen = seen[name]
                part.write(seen, out[place])
        except Exception as error:
            raise AgendaSimError(
                f"the observation {observation!r:.80} does not fit {self._space!s:.200}"
            ) from error

    def fit(self, observations: Iterable[Any]) -> None:
        """Set the scale from the space's bounds, or from `observations` where those say little."""
        seen = []
        for observation in observations:
            self.write(observation, row := np.zeros(self.size))
            seen.append(np.nan_to_num(row, posinf=0, neginf=0).astype(np.float32))
        rows = np.array(seen)
        least, most = rows.min(axis=0).astype(float), rows.max(axis=0).astype(float)
        low = np.concatenate([part.low for part in self._parts]).clip(-1e30, 1e30)
        high = np.concatenate([part.high for part in self._parts]).clip(-1e30, 1e30)
        span, met = high - low, most - least
        usual = np.where(met > 0, met, np.maximum(1, np.abs(least)))
        loose = (span > _LOOSE * usual) & ((met > 0) | (span > 1e3 * usual)) | (span == 0)
        scaled = (low >= -1) & (high <= 1) & (span >= 1)
        self.low[:] = np.where(scaled, 0, np.where(loose, least, low))
        factor = 1 / np.where(scaled, 1, np.where(loose, usual, span))
        longest = max(float(np.square((row - self.low) * factor).sum()) for row in rows)
        self.factor[:] = factor * math.sqrt(
            _MOST_SQUARED_LENGTH / max(longest, _MOST_SQUARED_LENGTH)
        )
        self.fitted = True

    @property
    def spacing(self) -> list[float] | None:
        """Gaps between RBF centres at which few are active at once; None if any would do."""
        binary = np.concatenate([np.full(len(part.low), part.binary) for part in self._parts])
        count = max(1, int((~binary).sum()))
        log_ball = count / 2 * math.log(math.pi) - math.lgamma(count / 2 + 1)
        stretch = _REACH * math.exp((log_ball - math.log(_MOST_CENTRES)) / count)
        if count <= 5 and not binary.any():
            return None
        return np.where(binary, self.factor, _SPACING * max(1.0, stretch)).tolist()


def _parts(space: Any, path: tuple[Any, ...], cells: bool) -> Iterator[_Part]:
    """Raises `NotImplementedError` for a space whose members vary in size."""
    if isinstance(space, spaces.Dict | spaces.Tuple):
        named = space.items() if isinstance(space, spaces.Dict) else enumerate(space)
        for name, inner in named:
            yield from _parts(inner, (*path, name), cells)
    elif type(space).__name__ == "MissionSpace":
        return  # MiniGrid's sentence, which only a table reads
    elif cells and space.dtype == np.uint8 and len(space.shape) == 3 and space.shape[2] == 3:
        yield _binary(path, _write_cells, space.shape[0] * space.shape[1] * _CELLS.shape[-1])
    elif isinstance(space, spaces.Discrete):
        yield _binary(path, _one_hot(int(space.start)), int(space.n))
    elif isinstance(space, spaces.Box):
        low, high = (bound.ravel().astype(float) for bound in (space.low, space.high))
        yield _Part(path, _write_box, low, high)
    elif space.is_np_flattenable:
        flat: Any = spaces.flatten_space(space)

        def write(seen: Any, out: Vector) -> None:
            out[:] = np.asarray(spaces.flatten(space, seen))

        binary = isinstance(space, spaces.MultiBinary | spaces.MultiDiscrete)
        yield _Part(path, write, flat.low.astype(float), flat.high.astype(float), binary)
    else:
        raise NotImplementedError


def _binary(path: tuple[Any, ...], write: Write, size: int) -> _Part:
    return _Part(path, write, np.zeros(size), np.ones(size), binary=True)


def _write_box(seen: Any, out: Vector) -> None:
    out[:] = np.asarray(seen).reshape(-1)


def _one_hot(start: int) -> Write:
    def write(seen: Any, out: Vector) -> None:
        if seen < start:
            raise IndexError
        out.fill(0)
        out[int(seen) - start] = 1

    return write


def _cell_table() -> Vector:
    """The features of each kind, colour and state by which MiniGrid numbers a cell."""
    unseen, empty, wall, floor, goal, lava, agent = 0, 1, 2, 3, 8, 9, 10
    kinds = [kind for kind in range(11) if kind not in (unseen, floor, agent)]  # colour tells these
    table = np.zeros((11, 6, 4, len(kinds) + 5))
    for kind, colour, state in np.ndindex(table.shape[:3]):
        coloured = kind not in (unseen, empty, wall, goal, lava)
        table[kind, colour, state] = [
            *(each == (empty if kind == floor else kind) for each in kinds),
            *(coloured and (colour + 1) >> bit & 1 for bit in range(3)),
            *(state >> bit & 1 for bit in range(2)),
        ]
    return table.reshape(-1, table.shape[-1])


_CELLS = _cell_table()
_CELL_STRIDES = np.array([6 * 4, 4, 1])


def _write_cells(image: Any, out: Vector) -> None:
    rows = image.reshape(-1, 3).dot(_CELL_STRIDES)
    _CELLS.take(rows, axis=0, out=out.reshape(len(rows), -1), mode="clip")
