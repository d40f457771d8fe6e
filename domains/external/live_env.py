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
from agenda_sim.tasks.rules import GOING, LOST, TRUNCATED, WON, State
from agenda_sim.tasks.user_code import describe

from .environment import is_win
from .rules import BEGUN, KEY, OUTCOME, REAL_VALUED, STATE_SIZE, Callbacks
from .spaces import Env, has_fractions, key_function

_live_envs: dict[int, "LiveEnv"] = {}
"""By the address of their state."""


class LiveEnv:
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
        _live_envs[self.array.ctypes.data] = self
        state = self.array[:]
        weakref.finalize(state, self._leave)
        return state

    def see(self, observation: Any) -> None:
        self.observation = observation
        self.numbers[BEGUN], self.numbers[KEY] = 1, self.key(observation)

    def _leave(self) -> None:
        del _live_envs[self.array.ctypes.data]
        if self.env is not None:
            self.env.close()


def live_env_of(state: State) -> LiveEnv | None:
    return _live_envs.get(state.ctypes.data)


def _reset(address: int, seed: int) -> float:
    live = _live_envs[address]
    try:
        if live.env is None:  # as Gymnasium asks, only the first reset is seeded
            live.env = live.make()
            live.first_action = int(live.env.action_space.start)
            live.see(live.env.reset(seed=seed)[0])
            live.numbers[REAL_VALUED] = has_fractions(live.observation)
        else:
            live.see(live.env.reset()[0])
    except Exception as error:
        raise AgendaSimError(f"the environment failed to reset: {describe(error)}") from error
    return 0.0


def _step(address: int, action: int) -> float:
    live = _live_envs[address]
    numbers = live.numbers
    try:
        seen, reward, terminated, truncated, info = live.env.step(live.first_action + action)
        live.observation, numbers[KEY], reward = seen, live.key(seen), float(reward)
    except Exception as error:
        raise AgendaSimError(f"the environment failed to step: {describe(error)}") from error
    if not isfinite(reward):
        raise AgendaSimError(f"the environment gave a reward of {reward}")
    if not (terminated or truncated):
        numbers[OUTCOME] = GOING
    elif is_win(live.success, reward, terminated, info):
        numbers[OUTCOME] = WON
    else:
        numbers[OUTCOME] = LOST if terminated else TRUNCATED
    return reward


def _observe(address: int, room: int) -> float:
    live = _live_envs[address]
    features = live.array[STATE_SIZE:][:room].view(np.float64)
    try:
        features[:] = np.asarray(spaces.flatten(live.space, live.observation))
    except Exception as error:
        raise AgendaSimError(
            f"the observation {live.observation!r:.80} does not fit {live.space!s:.200}"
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
