"""A TD learner's value function and traces, and the value at which unseen states start."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ...errors import AgendaSimError
from ...tasks.game import Game
from ..settings import LearnerSettings
from .loop import LEAST_ROOM, Method
from .store import Knowledge, knowledge_in, new_store, set_initial_value
from .traces import Traces, new_traces
from .values import MAX_CENTRES, Values, new_values, weight_shape

LiveTraces = tuple[Any, Any]
"""The indices of the weights with a trace, and the strength of each."""
NO_TRACES: LiveTraces = np.zeros(0, np.uint32), np.zeros(0)

_SPARE_ROWS = 200
_MARGIN, _LEAST_MARGIN = 1e-9, 1e-100
"""It keeps an untried action just ahead of one that was tried and led nowhere."""


class Weights:
    """The weights, which are made on first use. `episode` is the record that counts the traces."""

    def __init__(self, settings: LearnerSettings, method: Method, episode: Any) -> None:
        self.initial_value = settings.initial_value
        self.traces: Traces | None = None
        self._settings, self._method, self._episode = settings, method, episode
        self._values: Values | None = None

    @property
    def knowledge(self) -> Knowledge:
        """The rows in use, not copied."""
        assert self._values is not None
        return knowledge_in(self._values.store)

    @property
    def live_traces(self) -> LiveTraces:
        if self.traces is None:
            return NO_TRACES
        live = self.traces.live[: self._episode["live_traces"]].copy()
        return live, self.traces.strength[live]

    def set(self, game: Game, known: Knowledge | None, traces: LiveTraces = NO_TRACES) -> None:
        """Know only `known`, or nothing, with room to grow."""
        if known is None:
            shape = weight_shape(game, self._settings)
            known = Knowledge(np.arange(shape[0]), np.full(shape, self._settings.initial_value))
        spare_rows = _SPARE_ROWS + (LEAST_ROOM << self._method.row_bits)
        store = new_store(known, self.initial_value, spare_rows)
        self._values = new_values(store, game, self._settings)
        self._episode["live_traces"] = len(traces[0])
        if self._method.trace_decay:
            self.traces = new_traces(len(store.weights), *traces)

    def carry_over(self, game: Game) -> None:
        """Keep all that is known. States not seen yet take the present `initial_value`."""
        if self._values is None:
            self.set(game, None)
        else:
            set_initial_value(self._values.store, self.initial_value)

    def drop_optimism(self, step_reward: float, step_cap: int) -> None:
        """Lower each value that was never updated to the most that never winning can earn."""
        assert self._values is not None
        value = step_reward / max(1 - self._settings.gamma, 1 / step_cap)
        value += max(_MARGIN * abs(value), _LEAST_MARGIN)
        if value < self.initial_value:
            weights = self._values.store.weights
            weights[weights == self.initial_value] = value
            self.initial_value = value

    def call(self, game: Game, function: Callable[..., Any], *args: Any) -> Any:
        """`function(world, values, *args)`, compiled."""
        if self._values is None:
            self.set(game, None)
        try:
            return game.call(function, self._values, *args)
        except FloatingPointError:
            raise self.diverged() from None
        except OverflowError:
            raise AgendaSimError(
                f"more than {MAX_CENTRES} Gaussians are active at once; lower it from "
                f'{self._settings.bandwidth}, or use values = "linear"',
                ("learner", "bandwidth"),
            ) from None

    def diverged(self) -> AgendaSimError:
        """The error for values that have grown without bound."""
        message = f"the values diverged; lower it from {self._settings.alpha}"
        return AgendaSimError(message, ("learner", "alpha"))
