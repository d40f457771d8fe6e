"""What an approximator sees of Gridworld: six features, or the view."""

from agenda_sim.jit.compiling import compiled, compiled_apart
from agenda_sim.jit.flags import either
from agenda_sim.tasks import rules
from agenda_sim.tasks.rules import State, Vector

from ..views import offset_seen
from .rules import (
    CELL,
    DIRECTIONS,
    FIRE_CODE,
    LAST_MOVE,
    PIT_CODE,
    TREASURE_CODE,
    WALL_CODE,
    GridWorld,
)

DISTANCE_UNIT = 10
FEATURES = 2 + len(DIRECTIONS)

# The view is a square plane for each kind of tile, and then a few numbers.
VIEW_SIDE = 7
_PLANE = VIEW_SIDE**2
_WALLS, _PITS, _FIRES, _TREASURES, _WAY = range(0, 5 * _PLANE, _PLANE)
_LAST_MOVE = _WAY + 2
VIEW_SIZE = _LAST_MOVE + len(DIRECTIONS)


@rules.observe.register
def observe(world: GridWorld, state: State, out: Vector) -> None:
    """What `game.observation` asks for."""
    either(world.sees_view, _view, _features)(world, state, out)


@compiled
def _features(world: GridWorld, state: State, out: Vector) -> None:
    """How far down and right the treasure is, then whether each move would hurt or hit a wall."""
    cell = state[CELL]
    out[0] = (world.anchor // world.width - cell // world.width) / DISTANCE_UNIT
    out[1] = (world.anchor % world.width - cell % world.width) / DISTANCE_UNIT
    for action in range(len(DIRECTIONS)):
        out[2 + action] = world.cells[cell]["bad_moves"] >> action & 1


@compiled_apart
def _view(world: GridWorld, state: State, out: Vector) -> None:
    """The tiles around the agent, the way to the treasure, and the last move. Outside is wall."""
    row, column = divmod(state[CELL], world.width)
    top, left = row - VIEW_SIDE // 2, column - VIEW_SIDE // 2
    out[_WALLS:_PITS], out[_PITS:VIEW_SIZE] = 1, 0
    for down in range(max(0, -top), min(VIEW_SIDE, len(world.marks) - top)):
        for right in range(max(0, -left), min(VIEW_SIDE, world.width - left)):
            mark, place = world.marks[top + down, left + right], down * VIEW_SIDE + right
            out[_WALLS + place], out[_PITS + place] = mark == WALL_CODE, mark == PIT_CODE
            out[_FIRES + place], out[_TREASURES + place] = mark == FIRE_CODE, mark == TREASURE_CODE
    out[_WAY] = offset_seen(world.anchor // world.width - row)
    out[_WAY + 1] = offset_seen(world.anchor % world.width - column)
    for action in range(len(DIRECTIONS)):
        out[_LAST_MOVE + action] = state[LAST_MOVE] == action
