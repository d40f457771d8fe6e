"""What a maze's walls decide, worked out once: exits, distances, and what lies down each corridor.

Open cells are numbered in reading order.
"""

import functools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from agenda_sim.jit.compiling import call, compiled

UP, DOWN, LEFT, RIGHT = range(4)
DIRECTIONS = 4
DEPTHS = 4
"""She sees so many corridor segments ahead. A segment ends at a junction."""
NOWHERE = -1
UNREACHABLE = np.iinfo(np.int16).max

_MAZES_KEPT = 16


class Corridors(NamedTuple):
    exits: NDArray[np.int64]
    """By cell and direction: the next cell, or `NOWHERE`."""
    distances: NDArray[np.int16]
    """By two cells: the moves between them."""
    depths: NDArray[np.uint8]
    """By her cell, another, and a direction: the segment that holds the other, or `DEPTHS`.
    A direction that a wall blocks has the least depth of the open ones."""
    segments: NDArray[np.uint64]
    """By her cell, an open direction and a depth: the set of cells there, a bit for each."""


def corridors_of(is_open: NDArray[np.bool_]) -> Corridors:
    """Tasks with the same walls share the result."""
    return _corridors(is_open.tobytes(), is_open.shape)


def cell_set(members: NDArray[np.bool_]) -> NDArray[np.uint64]:
    """The last axis packed into words, cell 0 in the lowest bit of the first."""
    octets = np.packbits(members, axis=-1, bitorder="little")
    padding = [(0, 0)] * (members.ndim - 1) + [(0, -octets.shape[-1] % 8)]
    return np.ascontiguousarray(np.pad(octets, padding)).view("<u8")


@functools.lru_cache(_MAZES_KEPT)
def _corridors(cells: bytes, shape: tuple[int, ...]) -> Corridors:
    is_open = np.frombuffer(cells, np.bool_).reshape(shape)
    count = int(is_open.sum())
    numbers = np.full(shape, NOWHERE)
    numbers[is_open] = np.arange(count)
    # Rolling wraps around the border, which makes the tunnels.
    beside = [np.roll(numbers, shift, axis)[is_open] for axis in (0, 1) for shift in (1, -1)]
    exits = np.stack(beside, axis=1)
    exits[exits == np.arange(count)[:, None]] = NOWHERE

    distances = np.full((count, count), UNREACHABLE, np.int16)
    depths = np.full((count, count, DIRECTIONS), DEPTHS, np.uint8)
    junctions = (exits != NOWHERE).sum(axis=1) > 2
    call(_survey, exits, junctions, distances, depths, np.zeros(count, np.int64))
    segments = [cell_set(depths.transpose(0, 2, 1) == depth) for depth in range(DEPTHS)]
    depths = np.where(exits[:, None] == NOWHERE, depths.min(axis=2, keepdims=True), depths)
    return Corridors(exits, distances, depths, np.stack(segments, axis=2))


def _survey(
    exits: NDArray[np.int64],
    junctions: NDArray[np.bool_],
    distances: NDArray[np.int16],
    depths: NDArray[np.uint8],
    queue: NDArray[np.int64],
) -> None:
    for cell in range(len(exits)):
        _measure(exits, cell, distances[cell], queue)
        for direction in range(DIRECTIONS):
            _look(exits, junctions, cell, direction, depths[cell, :, direction], queue)


@compiled
def _measure(
    exits: NDArray[np.int64], origin: int, distances: NDArray[np.int16], queue: NDArray[np.int64]
) -> None:
    distances[origin], queue[0], done, queued = 0, origin, 0, 1
    while done < queued:
        cell = queue[done]
        done += 1
        for ahead in exits[cell]:
            if ahead != NOWHERE and distances[ahead] == UNREACHABLE:
                distances[ahead], queue[queued] = distances[cell] + 1, ahead
                queued += 1


@compiled
def _look(
    exits: NDArray[np.int64],
    junctions: NDArray[np.bool_],
    origin: int,
    direction: int,
    depths: NDArray[np.uint8],
    queue: NDArray[np.int64],
) -> None:
    """Breadth first by segment, never through `origin`. The queue holds junctions."""
    done, queued, fork, depth = 0, 0, origin, 0
    while depth < DEPTHS:
        for way in range(DIRECTIONS):
            behind, cell = fork, exits[fork, way] if fork != origin or way == direction else NOWHERE
            while cell != NOWHERE and cell != origin and depths[cell] == DEPTHS:
                depths[cell] = depth
                if junctions[cell]:
                    queue[queued] = cell
                    queued += 1
                    break
                behind, cell = cell, _onward(exits, cell, behind)
        if done == queued:
            return
        fork = queue[done]
        depth = depths[fork] + 1
        done += 1


@compiled
def _onward(exits: NDArray[np.int64], cell: int, behind: int) -> int:
    for ahead in exits[cell]:
        if ahead != NOWHERE and ahead != behind:
            return ahead
    return NOWHERE
