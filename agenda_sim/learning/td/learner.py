"""The built-in learner: temporal-difference learning, with transfer by advice."""

import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...errors import AgendaSimError
from ...tasks.domain import Domain
from ...tasks.game import Game
from ...tasks.rules import GOING, TRUNCATED, WON, WON_TRUNCATED, State, Vector
from ...tasks.streams import new_stream
from ...tasks.task import Task
from .. import interrupts
from ..advice import Advisers
from ..learner import Arrays, Evaluation, Snapshot
from ..settings import LearnerSettings
from ..stored import names_of
from ..tally import Tally, TaskFigures
from . import loop
from .checkpoint import Checkpoint, save_mix
from .mix import Mix
from .store import Knowledge, combine, knowledge_in, new_store, set_initial_value
from .traces import Traces, new_traces
from .values import MAX_CENTRES, Values, new_values, rows_per_step, weight_shape

_DIVERGED = 1e12
"""A mean TD error beyond any reward that a game pays."""
_MARGIN, _LEAST_MARGIN = 1e-9, 1e-100
"""It keeps an untried action just ahead of one that was tried and led nowhere."""
_SPARE_ROWS = 200
_FIRST_MOVES, _SLICE_SECONDS = 1_000, 0.02
"""An evaluation comes back to Python after so many moves, and then about this often."""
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
            row_bits=(rows_per_step(settings) - 1).bit_length(),
        )
        self._rng = new_stream(seed, "game")
        self._evaluation_rng = new_stream(seed, "evaluation")
        self._episodes = np.zeros(1, loop.EPISODE)
        self._episode = self._episodes[0]
        self._episode["random_bits"] = new_stream(seed, "learner")[0]
        self._episode["first_rng"] = self._rng[0]
        self._actions = np.zeros(0, np.uint8)
        self._task: Task | None = None
        self._plays: dict[Task, tuple[Game, loop.Play]] = {}
        """One for the task, or for each task of the mix that has been drawn."""
        self._epsilons: dict[Task, float] = {}
        """Its ε on leaving each task."""
        self._advisers = Advisers[Knowledge](settings)
        self._mix = Mix(new_stream(seed, "mix"))
        self._initial_value = settings.initial_value
        self._values: Values | None = None
        self._traces: Traces | None = None

    def enter(self, task: Task, sources: Sequence[Task] | None) -> None:
        carries_on = task is self._task and sources is None
        if not carries_on:
            self._leave()
        if self._mix.tasks or not carries_on:
            self._set_mix((), (), keep=carries_on)
        if carries_on:
            return
        if sources is not None and not sources:
            self._initial_value = self._settings.initial_value
        self._switch_to(task)
        if sources is None and self._values is not None:
            set_initial_value(self._values.store, self._initial_value)
        else:
            self._episode["epsilon"] = self._settings.epsilon
            copies, mean = self._advisers.of(sources or ()), self._settings.transfer != "sum"
            known = combine(copies, mean) if copies else self._initial_weights(self._game)
            self._set_weights(known, self._game)
        self._drop_optimism(task)

    def enter_mix(self, tasks: Sequence[Task], weights: NDArray[np.float64]) -> None:
        self._leave()
        self._set_mix(tasks, weights.tolist(), keep=True)
        if self._task is None:
            self._switch_to(tasks[0])
        if self._values is None:
            self._set_weights(self._initial_weights(self._game), self._game)
        else:
            set_initial_value(self._values.store, self._initial_value)

    def train(self, tally: Tally, steps: int) -> None:
        assert self._task is not None
        mix, last_step = self._mix, tally.steps + steps
        if not mix.tasks:
            self._learn(tally, last_step)
        else:
            mix.follow(tally, self._task)
            while tally.steps < last_step and not tally.fired:
                if self._episode["outcome"] != GOING:
                    mix.credit(self._task)
                    self._switch_to(mix.draw())
                self._learn(tally, last_step)
                mix.read(tally)
        if not tally.record["total_td_error"] <= _DIVERGED * tally.steps:
            raise self._diverged()

    def task_figures(self) -> Mapping[Task, TaskFigures]:
        if self._task is not None:
            self._mix.credit(self._task)
        return self._mix.take_figures()

    def evaluate(self, task: Task, episodes: int, seed: int) -> Evaluation:
        game, record = self._domain.game(task), np.zeros(1, loop.EVALUATION)
        play = game.new_state(), self._evaluation_rng, game.step_cap, record, episodes, seed
        moves, started = _FIRST_MOVES, time.perf_counter()
        while not self._call(game, loop.evaluate, *play, moves):
            interrupts.check()
            seconds, started = time.perf_counter() - started, time.perf_counter()
            moves = 1 + int(moves * min(16, _SLICE_SECONDS / (seconds or 1e-9)))
        _, successes, earned, steps, _ = record[0].item()
        return Evaluation(earned / episodes, successes / episodes, steps)

    def choose(self, game: Game, state: State) -> int:
        return int(self.action_values(game, state).argmax())

    def action_values(self, game: Game, state: State) -> Vector:
        """The value of each action in `state`."""
        out = np.zeros(len(game.actions))
        self._call(game, loop.action_values, state, out)
        return out

    def knowledge(self) -> Knowledge:
        """A copy of its weights."""
        return self._known().copy()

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
        return Snapshot(game.picture(state), steps, earned, favourites, self._task.name)

    def save(self) -> Arrays:
        if self._task is None:
            return {}
        known = [self._known(), *self._advisers.copies.values()]
        weights = {
            # The current task comes first, then each adviser; their rows are stored end to end.
            "tasks": names_of([self._task, *self._advisers.copies]),
            "row_counts": np.array([len(each.keys) for each in known], np.int64),
            "keys": np.concatenate([each.keys for each in known]),
            "weights": np.concatenate([each.rows for each in known]),
            "initial_value": np.array(self._initial_value, np.float64),
        }
        if not self._domain.restorable:
            return weights
        live, strength = self._live_traces()
        actions = np.zeros(self._episode["steps"], np.uint8)
        actions[: len(self._actions)] = self._actions[: len(actions)]
        return {
            **weights,
            **save_mix(self._mix),
            "epsilon_tasks": names_of(self._epsilons),
            "epsilons": np.array(list(self._epsilons.values()), np.float64),
            "episode": self._episodes.copy(),
            "actions": actions,
            "saved_starts": np.array(_saved_starts(self._task)),
            "rng": self._rng.copy(),
            "live_traces": live,
            "trace_strength": strength,
        }

    def load(self, arrays: Arrays, tasks: Mapping[str, Task]) -> None:
        """Without the array `actions`, it takes only the weights, and starts a new episode."""
        if not arrays:
            return
        saved = Checkpoint(arrays, tasks)
        current, *advisers = saved.tasks("tasks")
        self._switch_to(current)
        shape = weight_shape(self._game, self._settings)
        knowledge, *copies = saved.knowledge(1 + len(advisers), *shape)
        for task, copy in zip(advisers, copies, strict=True):
            self._advisers.keep(task, copy)
        self._initial_value = float(saved.array("initial_value", np.float64))
        traces = _NO_TRACES
        replayable = "actions" in arrays and self._domain.restorable
        if replayable and saved.array("saved_starts", np.bool_) == _saved_starts(current):
            self._epsilons, traces = saved.epsilons(), saved.traces(knowledge)
            saved.restore_mix(self._mix)
            actions = saved.array("actions", np.uint8, None)
            self._renew_plays(len(actions))
            saved.replay_episode(self._game, self._play, actions)
        self._set_weights(knowledge, self._game, traces)

    def _learn(self, tally: Tally, last_step: int) -> None:
        """Run the loop, making room whenever it runs out."""
        while True:
            steps = last_step - tally.steps
            longest = min(self._play.step_cap, int(self._episode["steps"]) + steps)
            if longest > len(self._actions):
                self._renew_plays(2 * longest)
            arguments = self._traces, self._method, self._play, tally.array, steps
            if self._call(self._game, loop.train, *arguments):
                return
            self._set_weights(self._known(), self._game, self._live_traces())

    def _leave(self) -> None:
        """Keep what a task that was trained on alone can give to others."""
        if self._task is not None and not self._mix.tasks:
            self._advisers.keep(self._task, self._known())
            self._initial_value = self._frontier_value()

    def _set_mix(self, tasks: Sequence[Task], weights: Sequence[float], keep: bool) -> None:
        if self._task is not None:
            self._mix.credit(self._task)
        self._mix.set(tasks, weights)
        wanted = {*tasks, self._task} if keep else ()
        self._plays = {task: play for task, play in self._plays.items() if task in wanted}
        self._renew_plays()

    def _switch_to(self, task: Task) -> None:
        """End the episode. The next is of `task`, with the ε that it was left with."""
        episode = self._episode
        if self._task is not None and self._method.epsilon_decay < 1:
            self._epsilons[self._task] = float(episode["epsilon"])
        episode["epsilon"] = self._epsilons.get(task, self._settings.epsilon)
        episode["outcome"], episode["steps"], episode["earned"] = TRUNCATED, 0, 0
        if task not in self._plays:
            game = self._domain.game(task)
            self._plays[task] = game, self._new_play(game, game.new_state())
        self._task, (self._game, self._play) = task, self._plays[task]

    def _new_play(self, game: Game, state: State) -> loop.Play:
        pauses = bool(self._mix.tasks)
        return loop.Play(state, self._rng, self._episodes, game.step_cap, self._actions, pauses)

    def _renew_plays(self, steps: int = 0) -> None:
        """Bring the plays up to date with the mix, with room for the actions of so many steps."""
        if steps > len(self._actions):
            self._actions = np.pad(self._actions, (0, steps - len(self._actions)))
        for task, (game, play) in self._plays.items():
            self._plays[task] = game, self._new_play(game, play.state)
        if self._task in self._plays:
            self._play = self._plays[self._task][1]

    def _known(self) -> Knowledge:
        assert self._values is not None
        return knowledge_in(self._values.store)

    def _frontier_value(self) -> float:
        """Where new states start after this task.

        Those of a larger task lie farther from the goal, so the value of this one's start is still
        optimistic for them, but far less so than one initial value that must suit every state.
        """
        if not (self._episode["outcome"] in (WON, WON_TRUNCATED) and self._lowers_values):
            return self._initial_value
        values = self.action_values(self._game, self._game.first_state())
        return min(self._initial_value, float(values.max()))

    def _drop_optimism(self, task: Task) -> None:
        """A task with saved starts lies on a way to a win, so optimism would only lead off it.

        Each value that was never updated falls to the most that can be earned without winning.
        """
        settings, starts = self._settings, task.starts
        if starts and starts.step_reward is not None and self._lowers_values:
            steps = 1 / max(1 - settings.gamma, 1 / self._domain.game(starts.base).step_cap)
            never_winning = starts.step_reward * steps
            never_winning += max(_MARGIN * abs(never_winning), _LEAST_MARGIN)
            if never_winning < self._initial_value:
                assert self._values is not None
                weights = self._values.store.weights
                weights[weights == self._initial_value] = self._initial_value = never_winning

    @property
    def _lowers_values(self) -> bool:
        return self._settings.transfer == "optimistic" and self._settings.values == "table"

    def _initial_weights(self, game: Game) -> Knowledge:
        shape = weight_shape(game, self._settings)
        return Knowledge(np.arange(shape[0]), np.full(shape, self._settings.initial_value))

    def _set_weights(
        self, knowledge: Knowledge, game: Game, traces: tuple[Any, Any] = _NO_TRACES
    ) -> None:
        spare_rows = _SPARE_ROWS + (loop.LEAST_ROOM << self._method.row_bits)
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


def _saved_starts(task: Task) -> bool:
    """False too for a task that is known only from a recording, whose episode cannot be played."""
    return bool(task.starts and task.starts.saved)
