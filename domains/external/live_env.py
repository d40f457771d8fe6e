"""The environment behind a state array: the Python side of the callbacks."""

import functools
import logging
import weakref
from math import isfinite
from typing import TYPE_CHECKING, Any

import numpy as np
from gymnasium import spaces
from gymnasium.wrappers import OrderEnforcing, TimeLimit

from agenda_sim.errors import AgendaSimError
from agenda_sim.tasks.rules import GOING, LOST, TRUNCATED, WON, WON_TRUNCATED, State
from agenda_sim.tasks.user_code import describe

from .episodes import Episodes
from .instance import Pool
from .keys import has_fractions, key_of
from .rules import HAS_KEY, KEY, OUTCOME, OWN_REWARD, SHAPED, STATE_SIZE

if TYPE_CHECKING:
    from .game import ExternalGame

games: "weakref.WeakValueDictionary[int, ExternalGame]" = weakref.WeakValueDictionary()
"""Every game, by its `id`."""
_live_envs: dict[int, "LiveEnv"] = {}
"""By the address of their state."""


class LiveEnv:
    """The episode that one state array is playing."""

    def __init__(self, game: "ExternalGame", state: State) -> None:
        self.episodes = Episodes(game.recipe)
        self.pool: Pool | None = None
        """Where its environments come from, if not from the run's training or evaluation."""
        self.observation: Any = None
        self.numbers = state.data  # far quicker to write to than the array
        self.reals = state.view(np.float64).data
        self.features = state[STATE_SIZE:].view(np.float64)
        self.keyed = False
        self.instance: Any = None
        self._learn_about(game)

    def begin(self, game: "ExternalGame", seed: int) -> None:
        """Start an episode of `game`."""
        observation, _ = self.episodes.begin(self.pool or game.pools.current, game.task, seed)
        self.carry_on(game, observation)

    def carry_on(self, game: "ExternalGame", observation: Any) -> None:
        """Get ready to step the environment that `episodes` holds."""
        instance = self.episodes.instance
        if instance is not self.instance:
            self.instance, self.judge, env = instance, instance.judge, instance.env
            while type(env) is OrderEnforcing or (
                type(env) is TimeLimit and env._max_episode_steps >= instance.step_cap
            ):
                env = env.env  # `steps_left` does their work, more quickly
            self.step, self.shaped = env.step, instance.judge.wrapped
            self.numbers[SHAPED] = self.shaped
            self._learn_about(game)
        self.step_cap = self.steps_left = min(game.step_cap, instance.step_cap)
        self.see(observation)

    def see(self, observation: Any) -> None:
        """Show `observation` to the learner."""
        self.observation = observation
        if self.discrete:
            self.numbers[KEY] = int(observation)

    def _learn_about(self, game: "ExternalGame") -> None:
        self.first_action, self.write_features = game.first_action, game.features.write
        self.discrete = isinstance(game.observation_space, spaces.Discrete)
        self.numbers[HAS_KEY] = self.discrete


def attach(game: "ExternalGame", count: int) -> State:
    """An array of `count` states with a `LiveEnv` behind each, for as long as it is kept."""
    size = game.state_size + game.scratch_size
    memory = bytearray(8 * count * size)
    owner = np.frombuffer(memory, np.int64)  # every view of it keeps it alive
    rows = {
        row.ctypes.data: LiveEnv(game, row)
        for row in np.frombuffer(memory, np.int64).reshape(count, size)
    }
    _live_envs.update(rows)
    weakref.finalize(owner, _detach, list(rows))
    return owner.reshape(count, size)


def live_env_of(state: State) -> LiveEnv | None:
    """None for a copy of a state."""
    return _live_envs.get(state.ctypes.data)


def _detach(addresses: list[int]) -> None:
    for address in addresses:
        _live_envs.pop(address).episodes.release()


def _reset(address: int, game: int, seed: int) -> float:
    live = _live_envs[address]
    try:
        live.begin(games[game], seed)
    except AgendaSimError:
        raise
    except Exception as error:
        raise AgendaSimError(f"the environment failed to reset: {describe(error)}") from error
    return 0.0


def _step(address: int, action: int, _: int) -> float:
    live = _live_envs[address]
    numbers = live.numbers
    try:
        seen, reward, terminated, truncated, info = live.step(live.first_action + action)
        live.observation, reward = seen, float(reward)
        if live.discrete:
            numbers[KEY] = int(seen)
        if live.shaped or "success" in info:
            live.reals[OWN_REWARD] = live.judge.note(reward, info)
        live.steps_left -= 1
        if terminated:
            numbers[OUTCOME] = WON if live.judge.is_win(reward, True, info) else LOST
        elif truncated or not live.steps_left:
            if not truncated:
                live.instance.note_cut(live.step_cap)
            won = live.judge.is_win(reward, False, info)
            numbers[OUTCOME] = WON_TRUNCATED if won else TRUNCATED
        else:
            numbers[OUTCOME] = GOING
    except Exception as error:
        raise AgendaSimError(f"the environment failed to step: {describe(error)}") from error
    if not isfinite(reward):
        raise AgendaSimError(f"the environment gave a reward of {reward}")
    return reward


def _key(address: int, *_: int) -> float:
    live = _live_envs[address]
    try:
        live.numbers[KEY] = key_of(live.observation)
    except Exception as error:
        raise AgendaSimError(
            f"a table cannot read the observation {live.observation!r:.80}: {error}"
        ) from error
    if not live.keyed:
        live.keyed = True
        if has_fractions(live.observation):
            _warn_of_reals()
    return 0.0


def _observe(address: int, *_: int) -> float:
    live = _live_envs[address]
    live.write_features(live.observation, live.features)
    return 0.0


@functools.cache
def _warn_of_reals() -> None:
    logging.getLogger(__name__).warning(
        "The observations are real numbers, and a table learns only from exact repeats. If they "
        'vary smoothly, set learner.values to "network", "rbf" or "linear".'
    )


CALLBACKS = id(_reset), id(_step), id(_key), id(_observe)
