"""The built-in learner: temporal-difference learning, with transfer by advice."""

import time
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from ...jit.flags import fixed
from ...tasks.domain import Domain
from ...tasks.game import Game
from ...tasks.rules import GOING, State, Vector, is_win
from ...tasks.streams import new_stream
from ...tasks.task import Task
from .. import interrupts
from ..advice import Advisers
from ..learner import Arrays, Evaluation, Snapshot
from ..settings import LearnerSettings
from ..tally import Tally, TaskFigures
from . import checkpoint, loop
from .mix import Mix
from .position import Position
from .store import Knowledge, combine
from .values import rows_per_step, weight_shape
from .weights import NO_TRACES, Weights

_DIVERGED = 1e12
"""A mean TD error beyond any reward that a game pays."""
_FIRST_MOVES, _SLICE_SECONDS = 1_000, 0.02
"""An evaluation comes back to Python after so many moves, and then about this often."""


class TDLearner:
    """Q-learning or SARSA, on a table, linear features or RBFs."""

    exact_checkpoints = True
    """After `load` it does just what it would have done, so `resume` need not start over."""

    def __init__(self, domain: Domain, settings: LearnerSettings, seed: int) -> None:
        self._domain = domain
        self._settings = settings
        self._sarsa = fixed(settings.algorithm == "sarsa")
        self._method = loop.Method(
            alpha=settings.alpha,
            gamma=settings.gamma,
            trace_decay=settings.trace_decay,
            accumulate=settings.accumulates,
            epsilon_decay=settings.epsilon_decay,
            row_bits=(rows_per_step(settings) - 1).bit_length(),
        )
        self._lowers_values = settings.transfer == "optimistic" and settings.values == "table"
        self._at = Position(domain, settings, seed)
        self._weights = Weights(settings, self._method, self._at.episode)
        self._advisers = Advisers[Knowledge](settings)
        self._mix = Mix(new_stream(seed, "mix"))
        self._evaluation_rng = new_stream(seed, "evaluation")

    def enter(self, task: Task, sources: Sequence[Task] | None) -> None:
        at, weights = self._at, self._weights
        if task is at.task and sources is None:
            if self._mix.tasks:
                self._set_mix((), (), [task])
            return
        self._leave()
        self._set_mix((), (), [])
        at.switch_to(task)
        if sources is None:
            weights.carry_over(at.game)
        else:
            at.episode["epsilon"] = self._settings.epsilon
            if not sources:
                weights.initial_value = self._settings.initial_value
            copies, mean = self._advisers.of(sources), self._settings.transfer != "sum"
            weights.set(at.game, combine(copies, mean) if copies else None)
        if self._lowers_values and task.starts and task.starts.step_reward is not None:
            # Saved starts lie on a way to a win, so optimism would only lead off it.
            step_cap = self._domain.game(task.starts.base).step_cap
            weights.drop_optimism(task.starts.step_reward, step_cap)

    def enter_mix(self, tasks: Sequence[Task], weights: NDArray[np.float64]) -> None:
        self._leave()
        self._set_mix(tasks, weights.tolist(), [*tasks, self._at.task])
        if self._at.task is None:
            self._at.switch_to(tasks[0])
        self._weights.carry_over(self._at.game)

    def train(self, tally: Tally, steps: int) -> None:
        at, mix, last_step = self._at, self._mix, tally.steps + steps
        assert at.task is not None
        if not mix.tasks:
            self._learn(tally, last_step)
        else:
            mix.follow(tally, at.task)
            while tally.steps < last_step and not tally.fired:
                if at.episode["outcome"] != GOING:
                    mix.credit(at.task)
                    at.switch_to(mix.draw())
                self._learn(tally, last_step)
                mix.read(tally)
        if not tally.record["total_td_error"] <= _DIVERGED * tally.steps:
            raise self._weights.diverged()

    def task_figures(self) -> Mapping[Task, TaskFigures]:
        if self._at.task is not None:
            self._mix.credit(self._at.task)
        return self._mix.take_figures()

    def evaluate(self, task: Task, episodes: int, seed: int) -> Evaluation:
        game, record = self._domain.game(task), np.zeros(1, loop.EVALUATION)
        play = game.new_state(), self._evaluation_rng, game.step_cap, record, episodes, seed
        moves, started = _FIRST_MOVES, time.perf_counter()
        while not self._weights.call(game, loop.evaluate, *play, moves):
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
        self._weights.call(game, loop.action_values, state, out)
        return out

    def knowledge(self) -> Knowledge:
        """A copy of its weights."""
        return self._weights.knowledge.copy()

    def snapshot(self, overlay: bool) -> Snapshot | None:
        if (task := self._at.task) is None:
            return None
        game, episode = self._at.game, self._at.episode
        state = self._at.play.state if episode["steps"] else game.first_state()
        favourites = {}
        for row, column, probe in game.probes(state) if overlay else ():
            values = self.action_values(game, probe)
            if values.min() < values.max():
                glyph = game.actions[int(values.argmax())].glyph
                favourites[row, column] = glyph, float(values.max())
        steps, earned = int(episode["steps"]), float(episode["earned"])
        return Snapshot(game.picture(state), steps, earned, favourites, task.name)

    def save(self) -> Arrays:
        if self._at.task is None:
            return {}
        known = [(self._at.task, self._weights.knowledge), *self._advisers.copies.items()]
        arrays = checkpoint.of_weights(known, self._weights.initial_value)
        if self._domain.restorable:
            arrays |= checkpoint.of_play(self._at, self._mix, self._weights.live_traces)
        return arrays

    def load(self, arrays: Arrays, tasks: Mapping[str, Task]) -> None:
        """If the arrays hold no episode, it takes only the weights, and starts a new one."""
        if not arrays:
            return
        at, saved = self._at, checkpoint.Checkpoint(arrays, tasks)
        current, *advisers = saved.tasks("tasks")
        at.switch_to(current)
        shape = weight_shape(at.game, self._settings)
        knowledge, *copies = saved.knowledge(1 + len(advisers), *shape)
        for task, copy in zip(advisers, copies, strict=True):
            self._advisers.keep(task, copy)
        self._weights.initial_value = float(saved.array("initial_value", np.float64))
        traces = NO_TRACES
        if self._domain.restorable and saved.has_episode_for(at):
            traces = saved.traces(knowledge)
            saved.restore_mix(self._mix)
            at.expect([current], pauses=bool(self._mix.tasks))
            saved.restore_position(at)
        self._weights.set(at.game, knowledge, traces)

    def _learn(self, tally: Tally, last_step: int) -> None:
        """Run the loop, and give the store more room whenever it asks."""
        at, weights = self._at, self._weights
        while True:
            at.make_room(steps := last_step - tally.steps)
            arguments = weights.traces, self._sarsa, self._method, at.play, tally.array, steps
            if weights.call(at.game, loop.train, *arguments):
                return
            weights.set(at.game, weights.knowledge, weights.live_traces)

    def _leave(self) -> None:
        """Keep what a task that was trained on alone can give to others.

        With optimistic transfer, new states then start at the value of this task's start. Those of
        a larger task lie farther from the goal, so that is still optimistic for them, but far less
        so than one initial value that must suit every state.
        """
        at, weights = self._at, self._weights
        if at.task is not None and not self._mix.tasks:
            self._advisers.keep(at.task, weights.knowledge)
            if self._lowers_values and is_win(at.episode["outcome"]) and not at.task.starts:
                values = self.action_values(at.game, at.game.first_state())
                weights.initial_value = min(weights.initial_value, float(values.max()))

    def _set_mix(
        self, tasks: Sequence[Task], weights: Sequence[float], kept: Sequence[Task | None]
    ) -> None:
        if self._at.task is not None:
            self._mix.credit(self._at.task)
        self._mix.set(tasks, weights)
        self._at.expect(kept, pauses=bool(tasks))
