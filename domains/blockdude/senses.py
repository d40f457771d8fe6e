"""What an approximator sees of Block Dude: the authors' features, or the view."""

from agenda_sim.jit.compiling import compiled, compiled_apart
from agenda_sim.jit.flags import either
from agenda_sim.tasks import rules
from agenda_sim.tasks.rules import State, Vector

from ..views import offset_seen
from .rules import BLOCK_BITS, BORDER, CARRYING, CELL, FACING, BlockWorld, has_bit, solid

HEIGHT_UNIT = 4
DISTANCE_UNIT = 10
FEATURE_SPACING = (
    *(1 / HEIGHT_UNIT, 1 / DISTANCE_UNIT, 1 / HEIGHT_UNIT),
    *(1.0, 1.0, 1 / HEIGHT_UNIT, 1 / HEIGHT_UNIT),
)

# The view is a plane of this size for each kind of tile, and then a few numbers.
VIEW_ROWS, VIEW_COLUMNS = 7, 11
_PLANE = VIEW_ROWS * VIEW_COLUMNS
_BRICKS, _BLOCKS, _EXITS, _NUMBERS = range(0, 4 * _PLANE, _PLANE)
VIEW_SIZE = _NUMBERS + 4


@rules.observe.register
def observe(world: BlockWorld, state: State, out: Vector) -> None:
    """What `game.observation` asks for."""
    either(world.sees_view, _view, _features)(world, state, out)


@compiled_apart
def _view(world: BlockWorld, state: State, out: Vector) -> None:
    """Bricks, lying blocks and the exit around the agent. All outside the map is brick."""
    stride, rows = world.stride, len(world.bricks) // world.stride
    row, column = divmod(state[CELL], stride)
    top, left = row - VIEW_ROWS // 2, column - VIEW_COLUMNS // 2
    out[_BRICKS:_BLOCKS], out[_BLOCKS:_NUMBERS] = 1, 0
    for down in range(max(0, -top), min(VIEW_ROWS, rows - top)):
        for right in range(max(0, -left), min(VIEW_COLUMNS, stride - left)):
            cell, place = (top + down) * stride + left + right, down * VIEW_COLUMNS + right
            out[_BRICKS + place] = world.bricks[cell]
            out[_BLOCKS + place] = has_bit(state, BLOCK_BITS, cell)
    exit_row, exit_column = divmod(world.exit, stride)
    if 0 <= exit_row - top < VIEW_ROWS and 0 <= exit_column - left < VIEW_COLUMNS:
        out[_EXITS + (exit_row - top) * VIEW_COLUMNS + exit_column - left] = 1
    out[_NUMBERS], out[_NUMBERS + 1] = state[FACING], state[CARRYING]
    out[_NUMBERS + 2] = offset_seen(exit_row - row)
    out[_NUMBERS + 3] = offset_seen(exit_column - column)


@compiled
def _stack_height(world: BlockWorld, state: State, cell: int) -> int:
    """How many solid cells of the map rise from `cell`."""
    height = 0
    while cell >= BORDER * world.stride and solid(world, state, cell):
        height, cell = height + 1, cell - world.stride
    return height


@compiled
def _height_beside(world: BlockWorld, state: State, cell: int) -> float:
    return min(_stack_height(world, state, cell), HEIGHT_UNIT) / HEIGHT_UNIT


@compiled
def _features(world: BlockWorld, state: State, out: Vector) -> None:
    """The features of Svetlik et al., with heights measured from the exit and from the agent."""
    cell, stride = state[CELL], world.stride
    approach = -1 if world.start[CELL] % stride <= world.exit % stride else 1
    out[0] = _height_beside(world, state, world.exit + approach)
    out[1] = (world.exit % stride - cell % stride) / DISTANCE_UNIT
    out[2] = (world.exit // stride - cell // stride) / HEIGHT_UNIT
    out[3] = state[FACING] > 0
    out[4] = state[CARRYING]
    out[5] = _height_beside(world, state, cell - 1)
    out[6] = _height_beside(world, state, cell + 1)
