"""Compiled steps that several games' generators share."""

from agenda_sim.jit.compiling import compiled_apart
from agenda_sim.tasks.maps import Marks
from agenda_sim.tasks.streams import Stream, below


@compiled_apart
def count(cells: Marks, mark: int) -> int:
    """How many of `cells` hold `mark`."""
    found = 0
    for cell in range(len(cells)):
        found += cells[cell] == mark
    return found


@compiled_apart
def replace(cells: Marks, old: int, new: int) -> None:
    """Turn every `old` into `new`."""
    for cell in range(len(cells)):
        cells[cell] = new if cells[cell] == old else cells[cell]


@compiled_apart
def scatter(cells: Marks, old: int, new: int, wanted: int, rng: Stream) -> None:
    """Turn `wanted` of the cells that hold `old` into `new`. Every choice is equally likely."""
    left = count(cells, old)
    for cell in range(len(cells)):
        if wanted and cells[cell] == old:
            if below(rng, left) < wanted:
                cells[cell] = new
                wanted -= 1
            left -= 1


@compiled_apart
def pick_cell(cells: Marks, mark: int, rng: Stream) -> int:
    """One of the cells that hold `mark`, at random. There must be one."""
    skip, cell = below(rng, count(cells, mark)), 0
    while cells[cell] != mark or skip:
        skip -= cells[cell] == mark
        cell += 1
    return cell


@compiled_apart
def copy(source: Marks, cells: Marks) -> None:
    """Write a map into `cells`, row after row."""
    height, width = source.shape
    for row in range(height):
        for column in range(width):
            cells[row * width + column] = source[row, column]
