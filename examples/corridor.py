"""A compiled domain in one file: walk to the end of a slippery corridor. See corridor.toml."""

from typing import NamedTuple

from pydantic import Field

import agenda_sim as sim
from agenda_sim.tasks import rules
from agenda_sim.tasks.picture import Action, Tile
from agenda_sim.tasks.streams import Stream, uniform

BACK, FORWARD = range(2)
TO_GO = 0
"""The only number of a state: the distance to the exit."""
LONGEST = 200


class World(NamedTuple):
    length: int
    slip: float


@rules.reset.register
def reset(world: World, state: rules.State, rng: Stream) -> None:
    state[TO_GO] = world.length


@rules.step.register
def step(world: World, state: rules.State, action: int, rng: Stream) -> tuple[float, int]:
    if action == FORWARD and uniform(rng) >= world.slip:
        state[TO_GO] -= 1
    else:
        state[TO_GO] = min(state[TO_GO] + 1, world.length)
    return (1.0, rules.WON) if state[TO_GO] == 0 else (0.0, rules.GOING)


@rules.key.register
def key(world: World, state: rules.State) -> int:
    return state[TO_GO]  # it means the same in every corridor, so what is learned carries over


@rules.observe.register
def observe(world: World, state: rules.State, out: rules.Vector) -> None:
    out[0] = state[TO_GO] / LONGEST


class CorridorGame(sim.Game):
    actions = Action("back", "←", "left"), Action("forward", "→", "right")
    state_size = 1
    feature_count = 1
    max_return = 1.0
    agent_marks = "@"
    tiles = {
        ".": Tile("· "),
        "@": Tile("◖◗", "#4fd6ff", label="agent"),
        "E": Tile("$$", "#ffd23f", label="exit"),
    }

    def __init__(self, world: World) -> None:
        self.world = world
        self.step_cap = 4 * world.length

    def to_map(self, state: rules.State) -> str:
        cells = ["."] * self.world.length + ["E"]
        cells[self.world.length - state[TO_GO]] = "@"
        return "".join(cells)


class CorridorFeatures(sim.Features):
    length: int = Field(default=30, ge=1, le=LONGEST)
    slip: float = Field(default=0.1, ge=0, le=1)


class Corridor(sim.Domain):
    features = CorridorFeatures

    def build(self, task: sim.Task) -> CorridorGame:
        return CorridorGame(World(**task.descriptor))
