"""A task with a new level in each episode. The level is part of the state.

`reset` draws and prepares the level. Every other rule makes that level's ordinary world from slices
of the state, and calls the game's own rule.
"""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ..errors import AgendaSimError
from ..jit.compiling import compiled
from . import levels, rules
from .game import Game
from .levels import Generator, Level, LevelGame, world_of
from .picture import Picture
from .rules import GOING, TRUNCATED, State, Vector
from .streams import Stream

# A state is these numbers, the level's map, its tables, and then the state of its ordinary game.
HEIGHT, WIDTH, STEP_CAP, STEPS, MAP = range(5)


class FreshWorld(NamedTuple):
    """How to draw and prepare levels, and where in a state their parts begin."""

    generator: Any
    options: Any
    boundary: int
    held_out: bool
    tables_at: int
    play_at: int


@compiled
def _level(world: FreshWorld, state: State) -> Level:
    height, width = state[HEIGHT], state[WIDTH]
    cells = state[MAP : world.tables_at].view(np.uint8)
    marks = cells[: height * width].reshape(height, width)
    return Level(marks, state[world.tables_at : world.play_at], state[STEP_CAP])


@rules.reset.register
def reset(world: FreshWorld, state: State, rng: Stream) -> None:
    """Draw a new level, and start it."""
    cells = state[MAP : world.tables_at].view(np.uint8)
    drawn = levels.draw_on_side(world.generator, cells, rng, world.boundary, world.held_out)
    state[HEIGHT], state[WIDTH], state[STEP_CAP], _ = drawn
    state[STEPS] = 0
    level, play = _level(world, state), state[world.play_at :]
    levels.prepare(world.options, level)
    play[:] = 0
    rules.reset(world_of(world.options, level), play, rng)


@rules.step.register
def step(world: FreshWorld, state: State, action: int, rng: Stream) -> tuple[float, int]:
    """A step of the level's game, truncated at that level's own cap."""
    level, play = world_of(world.options, _level(world, state)), state[world.play_at :]
    reward, outcome = rules.step(level, play, action, rng)
    state[STEPS] += rules.frames(level, play)
    return reward, TRUNCATED if outcome == GOING and state[STEPS] >= state[STEP_CAP] else outcome


@rules.frames.register
def frames(world: FreshWorld, state: State) -> int:
    """The frames of the level's game."""
    return rules.frames(world_of(world.options, _level(world, state)), state[world.play_at :])


@rules.key.register
def key(world: FreshWorld, state: State) -> int:
    """The key of the level's game."""
    return rules.key(world_of(world.options, _level(world, state)), state[world.play_at :])


@rules.observe.register
def observe(world: FreshWorld, state: State, out: Vector) -> None:
    """The observation of the level's game."""
    rules.observe(world_of(world.options, _level(world, state)), state[world.play_at :], out)


class FreshGame(Game):
    """A game of the class `kind` on a new level from `generator` in each episode."""

    def __init__(
        self, kind: type[LevelGame], options: Any, generator: Generator, held_out: bool
    ) -> None:
        self._kind = kind
        self._shown: tuple[bytes, LevelGame] | None = None
        sample = kind(options, *levels.draw_level(generator, 0, held_out))
        boundary = levels.find_boundary(generator)
        sizes, limits = kind.largest(options, generator), generator.limits
        tables_at = MAP + levels.words_for(limits.height * limits.width)
        play_at = tables_at + sizes.tables
        self.world = FreshWorld(generator, sample.options, boundary, held_out, tables_at, play_at)
        self.state_size, self.scratch_size = play_at + sizes.state, sizes.scratch
        self.step_cap, self.max_return = limits.step_cap, sizes.max_return
        self.actions, self.feature_count = sample.actions, sample.feature_count
        self.feature_bounds, self.feature_spacing = sample.feature_bounds, sample.feature_spacing
        self.features_per_action = sample.features_per_action

    @cached_property
    def world_type(self) -> Any:
        return levels.type_by_class(self.world)

    def level_game(self, state: State) -> LevelGame:
        """The ordinary game of the level that `state` holds."""
        level, shown = _level(self.world, state), self._shown
        name = state[:STEPS].tobytes() + level.marks.tobytes()
        if shown is None or shown[0] != name:
            game = self._kind(self.world.options, level.marks.copy(), int(level.step_cap))
            self._shown = shown = name, game
        return shown[1]

    def to_map(self, state: State) -> str:
        state = self._started(state)
        return self.level_game(state).to_map(state[self.world.play_at :])

    def picture(self, state: State) -> Picture:
        state = self._started(state)
        return self.level_game(state).picture(state[self.world.play_at :])

    def probes(self, state: State) -> Iterable[tuple[int, int, State]]:
        state, play_at = self._started(state), self.world.play_at
        for row, column, play in self.level_game(state).probes(state[play_at:]):
            probe = state.copy()
            probe[play_at : play_at + len(play)] = play
            yield row, column, probe

    def optimal_return(self) -> float:
        raise AgendaSimError("a task with fresh layouts has no one best return")

    def _started(self, state: State) -> State:
        """A state that was never reset holds no level, so another stands in for it."""
        return state if state[WIDTH] else self.first_state()
