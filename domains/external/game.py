"""One task of a user's environment, as a game that the built-in learners can play."""

import math
from collections.abc import Callable, Iterable
from typing import Any

from gymnasium import spaces

from agenda_sim.errors import AgendaSimError
from agenda_sim.tasks.game import Game
from agenda_sim.tasks.picture import Picture
from agenda_sim.tasks.rules import State

from . import pictures
from .live_env import CALLBACKS, LiveEnv, live_env_of
from .recipe import Recipe
from .rules import STATE_SIZE
from .spaces import Env

MAX_ACTIONS = 256


class ExternalGame(Game):
    world = CALLBACKS
    state_size = STATE_SIZE
    feature_bounds = (-math.inf, math.inf)

    def __init__(self, make: Callable[[], Env], sample: Env, step_cap: int, recipe: Recipe) -> None:
        actions = sample.action_space
        if not isinstance(actions, spaces.Discrete) or actions.n > MAX_ACTIONS:
            raise AgendaSimError(
                f"q-learning and sarsa need a Discrete space of at most {MAX_ACTIONS} actions, "
                f'found {actions}; try learner.algorithm = "ppo"'
            )
        self.actions = pictures.actions_of(sample, range(actions.start, actions.start + actions.n))
        self.step_cap = step_cap
        self.max_return = math.inf if recipe.max_return is None else recipe.max_return
        self._make, self._recipe, self._space = make, recipe, sample.observation_space
        try:
            self.scratch_size = spaces.flatdim(self._space) if self._space.is_np_flattenable else 0
        except NotImplementedError:  # a space of the environment's own, such as MiniGrid's missions
            self.scratch_size = 0

    @property
    def feature_count(self) -> int:  # type: ignore[override]
        if self._recipe.mixed_observations or not self.scratch_size:
            raise AgendaSimError(
                "needs observations that flatten to one size in every task, found "
                f'{self._space!s:.200}; add a wrapper, or use "table"',
                ("learner", "values"),
            )
        return self.scratch_size

    def new_state(self) -> State:
        live = LiveEnv(self._make, self._space, self._recipe.success)
        return live.new_state(self.state_size + self.scratch_size)

    def state_of(self, observation: Any) -> State:
        """A state in which a learner sees `observation`. It cannot be played on from."""
        state = self.new_state()
        live = live_env_of(state)
        assert live is not None
        live.see(observation)
        return state

    def picture(self, state: State) -> Picture:
        live = live_env_of(state)
        if live is None or live.env is None:
            return self.picture(self.first_state())
        return pictures.draw(live.env, live.observation)

    def to_map(self, state: State) -> str:
        return "\n".join("".join(tile.glyph for tile in row) for row in self.picture(state).rows)

    def probes(self, state: State) -> Iterable[tuple[int, int, State]]:
        live = live_env_of(state)
        if live is not None and live.env is not None and not self._recipe.wrappers:
            for row, column, observation in pictures.open_cells(live.env):
                yield row, column, self.state_of(observation)
