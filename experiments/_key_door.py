"""A small compiled domain for the teachers: fetch a key from a room, and carry it to the door."""

from typing import Any, ClassVar, NamedTuple

from pydantic import Field

import agenda_sim as sim
from agenda_sim.tasks import rules
from agenda_sim.tasks.picture import Action, Tile
from agenda_sim.tasks.streams import Stream, below, uniform

ROW, COLUMN, HAS_KEY = range(3)
UP, DOWN, LEFT, RIGHT = range(4)
WIDEST = 30


class Room(NamedTuple):
    """A square room. The key lies by its right wall, and the door is its top right corner."""

    side: int
    key_row: int
    slip: float


@rules.reset.register
def reset(room: Room, state: rules.State, rng: Stream) -> None:
    state[ROW] = state[COLUMN] = state[HAS_KEY] = 0


@rules.step.register
def step(room: Room, state: rules.State, action: int, rng: Stream) -> tuple[float, int]:
    move = below(rng, 4) if uniform(rng) < room.slip else action
    last = room.side - 1
    state[ROW] = min(last, max(0, state[ROW] + (move == DOWN) - (move == UP)))
    state[COLUMN] = min(last, max(0, state[COLUMN] + (move == RIGHT) - (move == LEFT)))
    if state[COLUMN] == last and state[ROW] == room.key_row:
        state[HAS_KEY] = 1
    won = state[HAS_KEY] == 1 and state[COLUMN] == last and state[ROW] == 0
    return (1.0, rules.WON) if won else (0.0, rules.GOING)


@rules.key.register
def key(room: Room, state: rules.State) -> int:
    """The way to the key, or else to the door. It means the same in every room."""
    down = (0 if state[HAS_KEY] else room.key_row) - state[ROW] + WIDEST
    return (down * WIDEST + room.side - 1 - state[COLUMN]) * 2 + state[HAS_KEY]


class KeyDoorGame(sim.Game):
    """One room."""

    actions = tuple(map(Action, ["up", "down", "left", "right"], "↑↓←→", "wsad"))
    state_size = 3
    step_cap = 100
    max_return = 1.0
    agent_marks = "@"
    tiles: ClassVar = {".": Tile("· "), "@": Tile("◖◗"), "K": Tile("o-"), "D": Tile("[]")}

    def __init__(self, room: Room) -> None:
        self.world = room

    def to_map(self, state: rules.State) -> str:
        cells = [["."] * self.world.side for _ in range(self.world.side)]
        cells[0][-1], cells[self.world.key_row][-1] = "D", "." if state[HAS_KEY] else "K"
        cells[state[ROW]][state[COLUMN]] = "@"
        return "\n".join(map("".join, cells))


class KeyDoorFeatures(sim.Features):
    """A room's side, how far the key is from the door, and the chance of a random move."""

    side: int = Field(default=12, ge=2, le=WIDEST)
    key_row: int = Field(default=10, ge=1)
    slip: float = Field(default=0.1, ge=0, le=1)


class KeyDoor(sim.Domain):
    """Rooms with a key and a door."""

    features = KeyDoorFeatures

    def build(self, task: sim.Task) -> KeyDoorGame:
        wanted: Any = task.descriptor
        side = wanted["side"]
        return KeyDoorGame(Room(side, min(wanted["key_row"], side - 1), wanted["slip"]))
