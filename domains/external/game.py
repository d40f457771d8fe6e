"""One task of a user's environment, as a game that the built-in learners can play."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

from gymnasium import spaces

from agenda_sim.errors import AgendaSimError
from agenda_sim.learning.tally import NEVER
from agenda_sim.tasks.game import Game
from agenda_sim.tasks.picture import Picture
from agenda_sim.tasks.rules import State
from agenda_sim.tasks.streams import new_stream
from agenda_sim.tasks.task import Task

from . import pictures
from .family import MAX_ACTIONS, Family
from .instance import Pools
from .keys import has_fractions
from .live_env import CALLBACKS, LiveEnv, attach, games, live_env_of
from .rules import STATE_SIZE, Callbacks
from .saved_start import SavedStart


class ExternalGame(Game):
    """A game whose rules call a Gymnasium environment. A reset switches any state to its task."""

    state_size = STATE_SIZE
    feature_bounds = (-math.inf, math.inf)

    def __init__(self, task: Task, family: Family, pools: Pools) -> None:
        facts = family.facts(task)
        if not (facts.actions and isinstance(facts.action_space, spaces.Discrete)):
            raise AgendaSimError(
                f"the built-in learners need a Discrete space of at most {MAX_ACTIONS} actions, "
                f'found {facts.action_space}; try learner.algorithm = "ppo"'
            )
        self.task, self.pools, self._family = task, pools, family
        self.recipe, self.features = family.recipe, family.features
        self.observation_space = facts.observation_space
        self.actions, self.first_action = facts.actions, int(facts.action_space.start)
        self.step_cap = min(facts.step_cap, task.starts.step_cap if task.starts else NEVER)
        self.max_return = math.inf if self.recipe.max_return is None else self.recipe.max_return
        self.scratch_size = self.features.size
        self.world = Callbacks(*CALLBACKS, id(self), self.features.low, self.features.factor)
        games[id(self)] = self

    @property
    def feature_count(self) -> int:  # type: ignore[override]
        if self.recipe.mixed_observations or not self.features.size:
            raise AgendaSimError(
                "needs observations that flatten to one size in every task, found "
                f'{self.observation_space!s:.200}; add a wrapper, or use "table"',
                ("learner", "values"),
            )
        return self._family.scaled_features().size

    @property
    def feature_spacing(self) -> Sequence[float] | None:  # type: ignore[override]
        return self._family.scaled_features().spacing

    def new_states(self, count: int) -> State:
        return attach(self, count)

    def new_state(self) -> State:
        return self.new_states(1)[0]

    def first_state(self) -> State:
        state = self.new_state()
        _live(state).pool = self.pools.frozen()
        self.reset(state, new_stream(0, "preview"))
        return state

    def state_of(self, observation: Any) -> State:
        """A state in which a learner sees `observation`. It cannot be played on from."""
        state = self.new_state()
        _live(state).see(observation)
        return state

    def is_continuous(self, state: State) -> bool:
        """Whether its observation has real numbers, which seldom repeat exactly."""
        return has_fractions(_live(state).observation)

    def save_state(self, state: State) -> SavedStart:
        """A copy of the episode in `state`. It raises if the environment cannot be copied."""
        live = _live(state)
        return SavedStart(live.instance, live.observation)

    def restore_state(self, state: State, saved: SavedStart, seed: int) -> None:
        """Start an episode in `state` from `saved`, with new luck and a new time limit."""
        live = _live(state)
        observation, _ = live.episodes.restore(live.pool or self.pools.current, saved, seed)
        live.carry_on(self, observation)

    def picture(self, state: State) -> Picture:
        live = live_env_of(state)
        if live is None or live.instance is None:
            return self.picture(self.first_state())
        return pictures.draw(live.instance.env, live.observation)

    def to_map(self, state: State) -> str:
        return "\n".join("".join(tile.glyph for tile in row) for row in self.picture(state).rows)

    def probes(self, state: State) -> Iterable[tuple[int, int, State]]:
        live = live_env_of(state)
        if live is not None and live.instance is not None and not live.shaped:
            for row, column, observation in pictures.open_cells(live.instance.env):
                yield row, column, self.state_of(observation)


def _live(state: State) -> LiveEnv:
    live = live_env_of(state)
    assert live is not None, "a state of a user's environment cannot be copied"
    return live
