"""What the views of all the built-in games have in common."""

from agenda_sim.jit.compiling import compiled

VIEW_BOUNDS = (-1.0, 1.0)

_HALF_WAY = 2


@compiled
def offset_seen(cells: int) -> float:
    """An offset as a number between −1 and 1, with the same scale in a level of any size."""
    return cells / (abs(cells) + _HALF_WAY)
