"""The built-in neural learner: PPO or DQN, for any game."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...tasks.domain import Domain
from ...tasks.game import Game
from ...tasks.rules import State
from ...tasks.streams import derive_seed
from ...tasks.task import Task
from ..advice import Advisers
from ..learner import Arrays, Evaluation, Snapshot
from ..settings import LearnerSettings
from ..stored import Stored, names_of, require
from ..tally import Tally, TaskFigures
from .checkpoint import load_training, save_training
from .dqn import DQN
from .environments import shape_of
from .evaluation import Evaluator
from .ppo import PPO
from .training import Algorithm, Knowledge, Training


class NetworkLearner:
    """A network that plays many episodes side by side.

    An episode goes on to its end when the learner enters another task, and counts for its own.
    """

    exact_checkpoints = True

    def __init__(self, domain: Domain, settings: LearnerSettings, seed: int) -> None:
        self._domain, self._settings, self._seed = domain, settings, seed
        kind = PPO if settings.algorithm == "actor-critic" else DQN
        self._algorithm: Algorithm = kind(settings)
        self.samples = self._algorithm.critic and not settings.greedy
        self._choices = np.random.default_rng(derive_seed(seed, "choices"))
        self._training: Training | None = None
        """Made on meeting the first game, which gives the network's shape."""
        self._mix: dict[Task, float] = {}
        self._advisers = Advisers[Knowledge](settings)

    def enter(self, task: Task, sources: Sequence[Task] | None) -> None:
        if sources is None and list(self._mix) == [task]:
            return
        self._leave()
        if sources is not None:
            self._meet(task).start_from(self._advisers.of(sources))
        self._set_mix([task], np.ones(1))

    def enter_mix(self, tasks: Sequence[Task], weights: NDArray[np.float64]) -> None:
        self._leave()
        self._set_mix(tasks, weights)

    def train(self, tally: Tally, steps: int) -> None:
        assert self._training is not None
        self._training.advance(tally, steps)

    def task_figures(self) -> Mapping[Task, TaskFigures]:
        return self._training.environments.take_figures() if self._training else {}

    def evaluate(self, task: Task, episodes: int, seed: int) -> Evaluation:
        return self.evaluate_levels([task], episodes, seed)

    def evaluate_levels(self, tasks: Sequence[Task], episodes: int, seed: int) -> Evaluation:
        self._meet(tasks[0])
        return self._evaluator.evaluate(tasks, episodes, seed)

    def choose(self, game: Game, state: State) -> int:
        """The action as an evaluation would choose it: an actor-critic's is drawn at random."""
        self._meet_game(game)
        scores = self._evaluator.outputs(game.observe(state))[: len(game.actions)]
        noise = self._choices.gumbel(size=len(scores)) if self.samples else 0
        return int((scores + noise).argmax())

    def snapshot(self, overlay: bool) -> Snapshot | None:
        """The episode of the first environment."""
        if self._training is None or not self._mix:
            return None
        environments, unit = self._training.environments, self._training.value_unit
        episode, task = environments.batch.episodes[0], environments.tasks[0]
        if task is None:
            task = next(iter(self._mix))
            game = self._domain.game(task)
            state = game.first_state()
        else:
            game, state = environments.game_and_state(0)
        favourites = {}
        for row, column, probe in game.probes(state) if overlay else ():
            outputs = self._evaluator.outputs(game.observe(probe))
            scores = outputs[: len(game.actions)]
            if scores.min() < scores.max():
                value = outputs[-1] if self._algorithm.critic else scores.max()
                favourites[row, column] = (
                    game.actions[int(scores.argmax())].glyph,
                    unit * float(value),
                )
        so_far = int(episode["steps"]), float(episode["earned"])
        stride = len(environments.tasks)
        return Snapshot(game.picture(state), *so_far, favourites, task.name, stride)

    def save(self) -> Arrays:
        if self._training is None or not self._mix:
            return {}
        copies, size = self._advisers.copies, self._training.knowledge().weights.size
        weights = np.array([each.weights for each in copies.values()], np.float32)
        return save_training(self._training) | {
            "mix_tasks": names_of(self._mix),
            "mix_weights": np.array(list(self._mix.values())),
            "advisers": names_of(copies),
            "adviser_weights": weights.reshape(-1, size),
            "adviser_units": np.array([each.value_unit for each in copies.values()]),
        }

    def load(self, arrays: Arrays, tasks: Mapping[str, Task]) -> None:
        if not arrays:
            return
        stored, self._training = Stored(arrays, tasks), None
        mixed, advisers = stored.tasks("mix_tasks"), stored.tasks("advisers")
        shares = stored.array("mix_weights", np.float64, len(mixed))
        require((shares >= 0).all() and shares.sum() > 1e-9, "the mix has no task to draw")
        training = self._meet(mixed[0])
        load_training(training, stored, self._domain.restorable)
        self._set_mix(mixed, shares)

        size = training.knowledge().weights.size
        weights = stored.array("adviser_weights", np.float32, len(advisers), size)
        units = stored.array("adviser_units", np.float64, len(advisers)).tolist()
        self._advisers = Advisers(self._settings)
        for task, copy in zip(advisers, map(Knowledge, weights, units), strict=True):
            self._advisers.keep(task, copy)

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy goes through `save` and `load`, as compiled code holds the arrays' addresses."""
        known: list[Task | None] = [*self._mix, *self._advisers.copies]
        if self._training is not None:
            known += [*self._training.environments.tasks, *self._training.environments.figures]
        state = self.save(), {task.name: task for task in known if task}
        return type(self), (self._domain, self._settings, self._seed), state

    def __setstate__(self, state: tuple[Arrays, Mapping[str, Task]]) -> None:
        self.load(*state)

    def _meet(self, task: Task) -> Training:
        return self._training or self._meet_game(self._domain.game(task))

    def _meet_game(self, game: Game) -> Training:
        if self._training is None:
            domain, shape = self._domain, shape_of(game)
            self._training = Training(domain, shape, self._algorithm, self._settings, self._seed)
            self._evaluator = Evaluator(domain, self._training, self.samples)
        return self._training

    def _set_mix(self, given: Sequence[Task], weights: NDArray[np.float64]) -> None:
        mix = dict.fromkeys(given, 0.0)
        for task, weight in zip(given, weights.tolist(), strict=True):
            mix[task] += weight
        self._mix, tasks, ends = mix, list(mix), list(accumulate(mix.values()))
        environments = self._meet(tasks[0]).environments
        environments.draw = lambda fraction: tasks[bisect_right(ends, fraction * ends[-1])]
        environments.progress["mixing"] = len(tasks) > 1
        environments.batch.episodes["counts"] = [task in mix for task in environments.tasks]

    def _leave(self) -> None:
        if self._training is not None and len(self._mix) == 1:
            self._advisers.keep(next(iter(self._mix)), self._training.knowledge())
