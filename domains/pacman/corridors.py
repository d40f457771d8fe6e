"""What a maze's walls decide, worked out once: distances, and what lies down each corridor.

Open cells are numbered in reading order.
"""

import functools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from agenda_sim.jit.compiling import call, compiled, compiled_apart

UP, DOWN, LEFT, RIGHT = range(4)
DIRECTIONS = 4
DEPTHS = 4
"""She sees so many corridor segments ahead. A segment ends at a junction."""
NOWHERE = -1
UNREACHABLE = np.iinfo(np.int16).max

_MAZES_KEPT = 16


class Corridors(NamedTuple):
    """The tables behind the features. They grow with the square of the number of cells."""

    distances: NDArray[np.int16]
    """By two cells: the moves between them."""
    depths: NDArray[np.uint8]
    """By her cell, another, and a direction: the segment that holds the other, or `DEPTHS`.
    A direction that a wall blocks has the least depth of the open ones."""
    segments: NDArray[np.uint64]
    """By her cell, an open direction and a depth: the set of cells there, a bit for each."""


NO_CORRIDORS = Corridors(
    np.zeros((0, 0), np.int16), np.zeros((0, 0, 0), np.uint8), np.zeros((0, 0, 0, 0), np.uint64)
)


def corridors_of(exits: NDArray[np.int64]) -> Corridors:
    """The tables of the maze with these exits. Tasks with the same walls share them."""
    return _corridors(exits.tobytes())


def _cell_set(members: NDArray[np.bool_]) -> NDArray[np.uint64]:
    """The last axis packed into words, cell 0 in the lowest bit of the first."""
    octets = np.packbits(members, axis=-1, bitorder="little")
    padding = [(0, 0)] * (members.ndim - 1) + [(0, -octets.shape[-1] % 8)]
    return np.ascontiguousarray(np.pad(octets, padding)).view("<u8")


@functools.lru_cache(_MAZES_KEPT)
def _corridors(octets: bytes) -> Corridors:
    exits = np.frombuffer(octets, np.int64).reshape(-1, DIRECTIONS).copy()
    count = len(exits)
    distances = np.empty((count, count), np.int16)
    depths = np.full((count, count, DIRECTIONS), DEPTHS, np.uint8)
    call(_survey, exits, distances, depths, np.zeros(count, np.int64))
    segments = [_cell_set(depths.transpose(0, 2, 1) == depth) for depth in range(DEPTHS)]
    depths = np.where(exits[:, None] == NOWHERE, depths.min(axis=2, keepdims=True), depths)
    return Corridors(
        distances, np.ascontiguousarray(depths), np.ascontiguousarray(np.stack(segments, axis=2))
    )


def _survey(
    exits: NDArray[np.int64],
    distances: NDArray[np.int16],
    depths: NDArray[np.uint8],
    queue: NDArray[np.int64],
) -> None:
    for cell in range(len(exits)):
        measure(exits, cell, NOWHERE, distances[cell], queue)
        for direction in range(DIRECTIONS):
            _look(exits, cell, direction, depths[cell, :, direction], queue)


@compiled_apart
def measure(
    exits: NDArray[np.int64],
    origin: int,
    goal: int,
    distances: NDArray[np.int16],
    queue: NDArray[np.int64],
) -> None:
    """Write the moves from `origin` to each cell, or only as far as the neighbours of `goal`."""
    distances[:] = UNREACHABLE
    distances[origin], queue[0], done, queued = 0, origin, 0, 1
    while done < queued and (done == 0 or queue[done - 1] != goal):
        cell = queue[done]
        done += 1
        for direction in range(DIRECTIONS):
            ahead = exits[cell, direction]
            if ahead != NOWHERE and distances[ahead] == UNREACHABLE:
                distances[ahead], queue[queued] = distances[cell] + 1, ahead
                queued += 1


@compiled
def _look(
    exits: NDArray[np.int64],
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
                if is_junction(exits, cell):
                    queue[queued] = cell
                    queued += 1
                    break
                behind, cell = cell, onward(exits, cell, behind)
        if done == queued:
            return
        fork = queue[done]
        depth = depths[fork] + 1
        done += 1


@compiled
def is_junction(exits: NDArray[np.int64], cell: int) -> bool:
    """Whether more than two ways meet in `cell`."""
    ways = 0
    for direction in range(DIRECTIONS):
        ways += exits[cell, direction] != NOWHERE
    return ways > 2


@compiled
def onward(exits: NDArray[np.int64], cell: int, behind: int) -> int:
    """The next cell of a corridor, for someone who came from `behind`."""
    for ahead in exits[cell]:
        if ahead != NOWHERE and ahead != behind:
            return ahead
    return NOWHERE
