"""Rules that call back into Python, so that the compiled learners train on any environment.

An environment belongs to one state array, and is found by that array's address. Each callback
leaves its results in the array.
"""

import math
from typing import NamedTuple

import numpy as np

from agenda_sim.jit.python_calls import call_python
from agenda_sim.tasks import rules
from agenda_sim.tasks.rules import State, Vector
from agenda_sim.tasks.streams import Stream, below

KEY, HAS_KEY, OUTCOME, SHAPED, OWN_REWARD, STATE_SIZE = range(6)
"""The numbers of a state. Raw features follow them. Reals are held as the bits of floats."""

_FAR = 2.0
"""A scaled feature beyond this grows only as a logarithm."""
_LONGEST = 14.0
"""A vector whose squared length passes this is shortened, or linear weights could diverge."""


class Callbacks(NamedTuple):
    """The world of a user's task: the `id` of each Python function, and of the task's game."""

    reset: int
    step: int
    key: int
    observe: int
    game: int
    low: Vector
    factor: Vector
    """A feature is (raw - low) * factor."""


@rules.reset.register
def reset(world: Callbacks, state: State, rng: Stream) -> None:
    call_python(world.reset, state.ctypes.data, world.game, below(rng, 2**31))


@rules.step.register
def step(world: Callbacks, state: State, action: int, rng: Stream) -> tuple[float, int]:
    reward = call_python(world.step, state.ctypes.data, action, 0)
    return reward, state[OUTCOME]


@rules.own_reward.register
def own_reward(world: Callbacks, state: State, reward: float) -> float:
    return np.int64(state[OWN_REWARD]).view(np.float64) if state[SHAPED] else reward


@rules.key.register
def key(world: Callbacks, state: State) -> int:
    if not state[HAS_KEY]:  # a digest is slow, and only a table needs one
        call_python(world.key, state.ctypes.data, 0, 0)
    return state[KEY]


@rules.observe.register
def observe(world: Callbacks, state: State, out: Vector) -> None:
    call_python(world.observe, state.ctypes.data, 0, 0)
    count, squares = min(len(out), len(world.low)), 0.0
    for i in range(count):
        raw = np.int64(state[STATE_SIZE + i]).view(np.float64)
        feature = (raw - world.low[i]) * world.factor[i]
        if abs(feature) > _FAR:
            feature = math.copysign(_FAR + math.log1p(abs(feature) - _FAR), feature)
        out[i] = feature
        squares += feature * feature
    if squares > _LONGEST:
        for i in range(count):
            out[i] *= math.sqrt(_LONGEST / squares)
