"""The built-in learner: temporal-difference learning, with transfer by advice."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from ...errors import AgendaSimError
from ...tasks.domain import Domain
from ...tasks.game import Game
from ...tasks.rules import TRUNCATED, WON, State, Vector
from ...tasks.streams import new_stream
from ...tasks.task import Task
from ..learner import Arrays, Evaluation, Snapshot
from ..settings import LearnerSettings
from ..tally import Tally
from . import loop
from .store import Knowledge, advice, copy_knowledge, new_store, set_initial_value
from .traces import Traces, new_traces
from .values import MAX_CENTRES, Values, new_values, rows_per_step, weight_shape

_DIVERGED = 1e12
"""A mean TD error beyond any reward that a game pays."""
_SPARE_ROWS = 200
_NO_TRACES = np.zeros(0, np.uint32), np.zeros(0)


class TDLearner:
    """Q-learning or SARSA, on a table, linear features or RBFs."""

    exact_checkpoints = True
    """After `load` it does just what it would have done, so `resume` need not start over."""

    def __init__(self, domain: Domain, settings: LearnerSettings, seed: int) -> None:
        self._domain = domain
        self._settings = settings
        self._method = loop.Method(
            sarsa=settings.algorithm == "sarsa",
            alpha=settings.alpha,
            gamma=settings.gamma,
            trace_decay=settings.trace_decay,
            accumulate=settings.accumulates,
            epsilon_decay=settings.epsilon_decay,
            rows_per_step=rows_per_step(settings),
        )
        self._rng = new_stream(seed, "game")
        self._evaluation_rng = new_stream(seed, "evaluation")
        self._episodes = np.zeros(1, loop.EPISODE)
        self._episode = self._episodes[0]
        self._episode["random_bits"] = new_stream(seed, "learner")[0]
        self._task: Task | None = None
        self._left: dict[Task, tuple[Knowledge, float]] = {}
        """What it knew on leaving each task, and its ε there."""
        self._initial_value = settings.initial_value
        self._values: Values | None = None
        self._traces: Traces | None = None

    def enter(self, task: Task, sources: Sequence[Task] | None) -> None:
        if task is self._task and sources is None:
            return
        if self._task is not None:
            self._left[self._task] = self.knowledge(), float(self._episode["epsilon"])
            self._initial_value = self._frontier_value()
        if sources is not None and not sources:
            self._initial_value = self._settings.initial_value
        self._start(task)
        self._episode["outcome"], self._episode["steps"], self._episode["earned"] = TRUNCATED, 0, 0
        self._episode["epsilon"] = self._settings.epsilon
        if sources:
            mean = self._settings.transfer != "sum"
            self._set_weights(
                advice([self._left[source][0] for source in sources], mean), self._game
            )
        elif sources is not None or self._values is None:
            self._set_weights(self._initial_weights(self._game), self._game)
        else:
            set_initial_value(self._values.store, self._initial_value)
            if task in self._left:
                self._episode["epsilon"] = self._left[task][1]

    def train(self, tally: Tally, steps: int) -> None:
        last_step = tally.steps + steps
        while not self._call(
            self._game, loop.train, self._traces, self._method, self._play, tally.array, steps
        ):
            self._set_weights(
                self.knowledge(), self._game, self._live_traces()
            )  # now with more room
            steps = last_step - tally.steps
        if not tally.record["total_td_error"] <= _DIVERGED * tally.steps:
            raise self._diverged()

    def evaluate(self, task: Task, episodes: int, seed: int) -> Evaluation:
        game = self._domain.game(task)
        play = game.new_state(), self._evaluation_rng, game.step_cap
        return Evaluation(*self._call(game, loop.evaluate, *play, episodes, seed))

    def action_values(self, game: Game, state: State) -> Vector:
        out = np.zeros(len(game.actions))
        self._call(game, loop.action_values, state, out)
        return out

    def knowledge(self) -> Knowledge:
        assert self._values is not None
        return copy_knowledge(self._values.store)

    def snapshot(self, overlay: bool) -> Snapshot | None:
        if self._task is None:
            return None
        game, state = self._game, self._play.state
        if not self._episode["steps"]:  # no episode has begun here
            state = game.first_state()
        favourites = {}
        for row, column, probe in game.probes(state) if overlay else ():
            values = self.action_values(game, probe)
            if values.min() < values.max():
                favourites[row, column] = (
                    game.actions[int(values.argmax())].glyph,
                    float(values.max()),
                )
        steps, earned = int(self._episode["steps"]), float(self._episode["earned"])
        return Snapshot(game.picture(state), steps, earned, favourites)

    def save(self) -> Arrays:
        if self._task is None:
            return {}
        known = [self.knowledge(), *(knowledge for knowledge, _ in self._left.values())]
        live, strength = self._live_traces()
        return {
            # The current task comes first, then each task left; their rows are stored end to end.
            "tasks": np.array([task.name for task in (self._task, *self._left)]),
            "row_counts": np.array([len(knowledge.keys) for knowledge in known]),
            "keys": np.concatenate([knowledge.keys for knowledge in known]),
            "weights": np.concatenate([knowledge.rows for knowledge in known]),
            "epsilons": np.array([epsilon for _, epsilon in self._left.values()]),
            "initial_value": np.array(self._initial_value),
            "episode": self._episodes.copy(),
            "state": self._play.state.copy(),
            "chance": self._rng.copy(),
            "live_traces": live,
            "trace_strength": strength,
        }

    def load(self, arrays: Arrays, tasks: Mapping[str, Task]) -> None:
        if not arrays:
            return
        current, *left = [tasks[name] for name in arrays["tasks"].tolist()]
        ends = np.cumsum(arrays["row_counts"])[:-1]
        keys, rows = np.split(arrays["keys"], ends), np.split(arrays["weights"], ends)
        knowledge, *known = map(Knowledge, keys, rows)
        self._left = dict(
            zip(left, zip(known, arrays["epsilons"].tolist(), strict=True), strict=True)
        )
        self._start(current)
        self._episodes[:] = arrays["episode"]
        self._check_fit([knowledge, *known])
        self._play.state[:] = arrays["state"]
        self._initial_value = float(arrays["initial_value"])
        self._rng[:] = arrays["chance"]
        self._set_weights(knowledge, self._game, (arrays["live_traces"], arrays["trace_strength"]))

    def _check_fit(self, loaded: list[Knowledge]) -> None:
        """Compiled code checks no bounds, so arrays from a file must fit the game."""
        features, width = weight_shape(self._game, self._settings)
        for keys, rows in loaded:
            if rows.shape != (len(keys), width) or (features and len(keys) != features):
                raise ValueError("the weights do not fit the game")
        if not loop.UNCHOSEN <= self._episode["next_action"] < len(self._game.actions):
            raise ValueError("the next action is not one of the game's")

    def _frontier_value(self) -> float:
        """Where new states start after this task.

        Those of a larger task lie farther from the goal, so the value of this one's start is still
        optimistic for them, but far less so than one initial value that must suit every state.
        """
        settings, won = self._settings, self._episode["outcome"] == WON
        if not (won and settings.transfer == "optimistic" and settings.values == "table"):
            return self._initial_value
        values = self.action_values(self._game, self._game.first_state())
        return min(self._initial_value, float(values.max()))

    def _start(self, task: Task) -> None:
        self._task, self._game = task, self._domain.game(task)
        state, step_cap = self._game.new_state(), self._game.step_cap
        self._play = loop.Play(state, self._rng, self._episodes, step_cap)

    def _initial_weights(self, game: Game) -> Knowledge:
        shape = weight_shape(game, self._settings)
        return Knowledge(np.arange(shape[0]), np.full(shape, self._settings.initial_value))

    def _set_weights(
        self, knowledge: Knowledge, game: Game, traces: tuple[Any, Any] = _NO_TRACES
    ) -> None:
        spare_rows = _SPARE_ROWS + self._method.rows_per_step
        store = new_store(knowledge, self._initial_value, spare_rows)
        self._values = new_values(store, game, self._settings)
        self._episode["live_traces"] = len(traces[0])
        if self._method.trace_decay:
            self._traces = new_traces(len(store.weights), *traces)

    def _live_traces(self) -> tuple[Any, Any]:
        if self._traces is None:
            return _NO_TRACES
        live = self._traces.live[: self._episode["live_traces"]].copy()
        return live, self._traces.strength[live]

    def _diverged(self) -> AgendaSimError:
        message = f"the values diverged; lower it from {self._settings.alpha}"
        return AgendaSimError(message, ("learner", "alpha"))

    def _call(self, game: Game, function: Callable[..., Any], *args: Any) -> Any:
        if self._values is None:
            self._set_weights(self._initial_weights(game), game)
        try:
            return game.call(function, self._values, *args)
        except FloatingPointError:
            raise self._diverged() from None
        except OverflowError:
            raise AgendaSimError(
                f"more than {MAX_CENTRES} Gaussians are active at once; lower it from "
                f'{self._settings.bandwidth}, or use values = "linear"',
                ("learner", "bandwidth"),
            ) from None
