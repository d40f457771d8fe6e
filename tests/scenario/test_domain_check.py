import itertools
from typing import NamedTuple

import numpy as np
import pytest

import agenda_sim as sim
from agenda_sim.tasks import rules
from agenda_sim.tasks.picture import Action, Tile


class World(NamedTuple):
    reward: float = 1.0
    cell: int = 0
    feature: float = 0.5
    shared: np.ndarray = np.zeros(1)
    leak: float = 0.0


@rules.reset.register
def reset(world: World, state, rng):
    state[0], world.shared[0] = 0, 0.0


@rules.step.register
def step(world: World, state, action, rng):
    state[0] += 1
    state[world.cell] += 0 if world.cell == 0 else 1
    world.shared[0] += world.leak
    return world.reward - world.shared[0], rules.WON if state[0] == 3 else rules.GOING


@rules.key.register
def key(world: World, state):
    return state[0]


@rules.observe.register
def observe(world: World, state, out):
    out[0] = world.feature


def domain_of(new_world, glyph="##"):
    class Game(sim.Game):
        actions, tiles = [Action("wait")], {"#": Tile(glyph)}
        state_size, feature_count, step_cap, max_return = 1, 1, 9, 3.0

        def __init__(self):
            self.world = new_world()

        def to_map(self, state):
            return "#"

    class Domain(sim.Domain):
        features = sim.Features

        def build(self, task):
            return Game()

    return Domain


falling = itertools.count(0.0, -1.0)


@pytest.mark.parametrize(
    ("domain", "complaint"),
    [
        (domain_of(lambda: World(reward=2.0)), "above max_return"),
        (domain_of(lambda: World(reward=np.nan)), "should be finite"),
        (domain_of(lambda: World(cell=1)), "past state_size"),
        (domain_of(lambda: World(feature=1.5)), "within feature_bounds"),
        (domain_of(lambda: World(leak=1.0)), "no state of play"),
        (domain_of(lambda: World(reward=next(falling))), "should play the same"),
        (domain_of(World, glyph="#"), "two columns wide"),
        (domain_of(lambda: 1 / 0), "ZeroDivisionError"),
        (int, "Domain subclass"),
    ],
)
def test_a_broken_promise_is_named(domain, complaint):
    with pytest.raises(sim.AgendaSimError, match=complaint):
        sim.check_domain(domain)


@pytest.mark.parametrize("domain", [domain_of(World), "gridworld"])
def test_a_sound_domain_passes(domain):
    assert sim.check_domain(domain) is None


def test_a_gymnasium_family_passes():
    assert sim.check_domain("gymnasium", [{"is_slippery": True}], {"env": "FrozenLake-v1"}) is None
