"""Random full-size Ms. Pac-Man mazes to tune on, so that the built-in ones are kept for results."""

from itertools import pairwise

import numpy as np
from scipy import ndimage

from agenda_sim.tasks.maps import Grid, grid_text

_PILLS = 244
_LAIR_ENDS = 2


def random_maze(seed: int) -> str:
    """A symmetric lattice of corridors, some walled up, with a lair and a tunnel."""
    rng = np.random.default_rng(seed)
    rows = [1, rng.integers(3, 5), 6, 8, 12, rng.integers(14, 16), 17, 19]
    columns = [1, rng.integers(3, 5), rng.integers(6, 8), 9, 12]
    half = np.full((21, 14), "%")
    half[rows, 1:] = half[1:-1, columns] = "."
    half[9:12, 10:] = "%"
    half[10, 11:], half[9, 13], half[rows[5], 13] = list("GG "), " ", "P"

    corridors = [np.s_[row, a + 1 : b] for row in rows for a, b in pairwise([*columns, 14])]
    corridors += [np.s_[a + 1 : b, column] for column in columns for a, b in pairwise(rows)]
    for number in rng.permutation(len(corridors)):
        trial = half.copy()
        trial[corridors[number]] = "%"
        if (half[corridors[number]] == ".").all() and _playable(_mirrored(trial)):
            half = trial
        if (_mirrored(half) == ".").sum() <= _PILLS:
            break
    half[rows[rng.integers(2, 5)], 0] = " "
    half[rows[1], 1] = half[17, 1] = "o"
    return grid_text(_mirrored(half))


def _mirrored(half: Grid) -> Grid:
    return np.hstack([half, half[:, -2::-1]])


def _playable(maze: Grid) -> bool:
    """In one piece, with no dead end outside the lair."""
    is_open = maze != "%"
    exits = np.sum([np.roll(is_open, by, axis) for by in (1, -1) for axis in (0, 1)], axis=0)
    return (is_open & (exits < 2)).sum() <= _LAIR_ENDS and ndimage.label(is_open)[1] == 1
