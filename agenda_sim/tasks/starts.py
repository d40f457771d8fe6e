"""A game whose episodes begin in saved states. Every other rule is that of the game it wraps."""

from collections.abc import Iterable
from typing import Any, NamedTuple, Protocol, runtime_checkable

import numpy as np

from . import rules
from .game import Game
from .picture import Picture
from .rules import State, Vector
from .streams import Stream, below
from .task import Starts


@runtime_checkable
class Copying(Protocol):
    """A game that keeps part of its play outside the state array, and can copy that too."""

    def save_state(self, state: State) -> Any:
        """A copy of `state` that never changes. Raise `AgendaSimError` if none can be made."""

    def restore_state(self, state: State, saved: Any, seed: int) -> None:
        """Make `state` what it was when `saved`, with new luck from `seed`."""

    def is_continuous(self, state: State) -> bool:
        """Whether the observation has fractions, so that it may never be seen again exactly."""


class StartedWorld(NamedTuple):
    """Another world, and a start state in each row of `starts`."""

    base: Any
    starts: State


@rules.reset.register
def _reset(world: StartedWorld, state: State, rng: Stream) -> None:
    start = world.starts[below(rng, len(world.starts))]
    for i in range(len(start)):
        state[i] = start[i]


@rules.step.register
def _step(world: StartedWorld, state: State, action: int, rng: Stream) -> tuple[float, int]:
    return rules.step(world.base, state, action, rng)


@rules.frames.register
def _frames(world: StartedWorld, state: State) -> int:
    return rules.frames(world.base, state)


@rules.own_reward.register
def _own_reward(world: StartedWorld, state: State, reward: float) -> float:
    return rules.own_reward(world.base, state, reward)


@rules.key.register
def _key(world: StartedWorld, state: State) -> int:
    return rules.key(world.base, state)


@rules.observe.register
def _observe(world: StartedWorld, state: State, out: Vector) -> None:
    rules.observe(world.base, state, out)


class StartedGame(Game):
    """The game `base`, begun from `starts`, each of which is the bytes of a state."""

    def __init__(self, base: Game, starts: Starts) -> None:
        self.base = base
        states = np.array([np.frombuffer(saved, np.int64) for saved in starts.saved])
        self.world = StartedWorld(base.world, states)
        self.step_cap, self.max_return = starts.step_cap, base.max_return
        self.state_size, self.scratch_size = base.state_size, base.scratch_size
        self.actions, self.feature_count = base.actions, base.feature_count
        self.feature_bounds, self.feature_spacing = base.feature_bounds, base.feature_spacing
        self.features_per_action = base.features_per_action

    def to_map(self, state: State) -> str:
        return self.base.to_map(state)

    def picture(self, state: State) -> Picture:
        return self.base.picture(state)

    def probes(self, state: State) -> Iterable[tuple[int, int, State]]:
        return self.base.probes(state)
