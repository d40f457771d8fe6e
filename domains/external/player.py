"""One environment in play: the Python side of the callbacks."""

import functools
import logging
import weakref
from collections.abc import Callable
from math import isfinite
from typing import Any

import numpy as np
from gymnasium import spaces

from agenda_sim.errors import AgendaSimError
from agenda_sim.tasks.rules import CUT, GOING, LOST, WON, State
from agenda_sim.tasks.user_code import describe

from .environment import is_win
from .rules import BEGUN, KEY, OUTCOME, REAL_VALUED, STATE_SIZE, Callbacks
from .spaces import Env, has_fractions, key_function

_players: dict[int, "Player"] = {}
"""By the address of their state."""


class Player:
    """Each state has an environment of its own, so evaluating never disturbs training."""

    def __init__(self, make: Callable[[], Env], space: spaces.Space[Any], success: str) -> None:
        self.make = make
        self.space = space
        self.success = success
        self.key = key_function(space)
        self.env: Any = None
        """None until the first reset."""
        self.first_action = 0
        self.observation: Any = None

    def new_state(self, size: int) -> State:
        """The array through which the rules reach this player. Dropping it closes the env."""
        self.array = np.zeros(size, np.int64)
        self.numbers = self.array.data  # far quicker to write to than the array
        _players[self.array.ctypes.data] = self
        state = self.array[:]
        weakref.finalize(state, self._leave)
        return state

    def see(self, observation: Any) -> None:
        self.observation = observation
        self.numbers[BEGUN], self.numbers[KEY] = 1, self.key(observation)

    def _leave(self) -> None:
        del _players[self.array.ctypes.data]
        if self.env is not None:
            self.env.close()


def player_of(state: State) -> Player | None:
    return _players.get(state.ctypes.data)


def _reset(address: int, seed: int) -> float:
    player = _players[address]
    try:
        if player.env is None:  # as Gymnasium asks, only the first reset is seeded
            player.env = player.make()
            player.first_action = int(player.env.action_space.start)
            player.see(player.env.reset(seed=seed)[0])
            player.numbers[REAL_VALUED] = has_fractions(player.observation)
        else:
            player.see(player.env.reset()[0])
    except Exception as error:
        raise AgendaSimError(f"the environment failed to reset: {describe(error)}") from error
    return 0.0


def _step(address: int, action: int) -> float:
    player = _players[address]
    numbers = player.numbers
    try:
        seen, reward, terminated, truncated, info = player.env.step(player.first_action + action)
        player.observation, numbers[KEY], reward = seen, player.key(seen), float(reward)
    except Exception as error:
        raise AgendaSimError(f"the environment failed to step: {describe(error)}") from error
    if not isfinite(reward):
        raise AgendaSimError(f"the environment gave a reward of {reward}")
    if not (terminated or truncated):
        numbers[OUTCOME] = GOING
    elif is_win(player.success, reward, terminated, info):
        numbers[OUTCOME] = WON
    else:
        numbers[OUTCOME] = LOST if terminated else CUT
    return reward


def _observe(address: int, room: int) -> float:
    player = _players[address]
    features = player.array[STATE_SIZE:][:room].view(np.float64)
    try:
        features[:] = np.asarray(spaces.flatten(player.space, player.observation))
    except Exception as error:
        raise AgendaSimError(
            f"the observation {player.observation!r:.80} does not fit {player.space!s:.200}"
        ) from error
    return float(len(features))


@functools.cache
def _warn(*_: int) -> float:
    logging.getLogger(__name__).warning(
        "The observations are real numbers, and a table learns only from exact repeats. If they "
        'vary smoothly, set learner.values to "rbf" or "linear", or use a deep learner.'
    )
    return 0.0


CALLBACKS = Callbacks(id(_reset), id(_step), id(_observe), id(_warn))
