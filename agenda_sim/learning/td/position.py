"""Where a TD learner is: its task, and the episode that it is playing there."""

from collections.abc import Iterable

import numpy as np

from ...tasks.domain import Domain
from ...tasks.game import Game
from ...tasks.rules import TRUNCATED, State
from ...tasks.streams import new_stream
from ...tasks.task import Task
from ..settings import LearnerSettings
from .loop import EPISODE, Play


class Position:
    """The task, its `game` and its `play`. It has none of them before the first `switch_to`."""

    def __init__(self, domain: Domain, settings: LearnerSettings, seed: int) -> None:
        self.task: Task | None = None
        self.rng = new_stream(seed, "game")
        self.episodes = np.zeros(1, EPISODE)
        self.episode = self.episodes[0]
        self.episode["random_bits"] = new_stream(seed, "learner")[0]
        self.episode["first_rng"] = self.rng[0]
        self.epsilons: dict[Task, float] = {}
        """The learner's ε on leaving each task."""
        self._domain, self._settings = domain, settings
        self._actions = np.zeros(0, np.uint8)
        self._pauses = False
        self._plays: dict[Task, tuple[Game, Play]] = {}

    @property
    def actions(self) -> np.ndarray:
        """Those of the episode so far."""
        actions = np.zeros(self.episode["steps"], np.uint8)
        actions[: len(self._actions)] = self._actions[: len(actions)]
        return actions

    @property
    def in_saved_start(self) -> bool:
        """False too for a task known only from a recording, which has no saved states."""
        return bool(self.task and self.task.starts and self.task.starts.saved)

    def switch_to(self, task: Task) -> None:
        """End the episode. The next is of `task`, with the ε that it was left with."""
        episode = self.episode
        if self.task is not None and self._settings.epsilon_decay < 1:
            self.epsilons[self.task] = float(episode["epsilon"])
        episode["epsilon"] = self.epsilons.get(task, self._settings.epsilon)
        episode["outcome"], episode["steps"], episode["earned"] = TRUNCATED, 0, 0
        if task not in self._plays:
            game = self._domain.game(task)
            self._plays[task] = game, self._new_play(game, game.new_state())
        self.task, (self.game, self.play) = task, self._plays[task]

    def expect(self, tasks: Iterable[Task | None], pauses: bool) -> None:
        """Let go of the state of every other task, and say whether episodes may change task."""
        self._plays = {task: self._plays[task] for task in tasks if task and task in self._plays}
        self._pauses = pauses
        self._renew_plays()

    def make_room(self, steps: int) -> None:
        """Make sure that the actions of so many more steps of an episode can be kept."""
        longest = min(self.play.step_cap, int(self.episode["steps"]) + steps)
        if longest > len(self._actions):
            self._actions = np.pad(self._actions, (0, 2 * longest - len(self._actions)))
            self._renew_plays()

    def _new_play(self, game: Game, state: State) -> Play:
        return Play(state, self.rng, self.episodes, game.step_cap, self._actions, self._pauses)

    def _renew_plays(self) -> None:
        for task, (game, play) in self._plays.items():
            self._plays[task] = game, self._new_play(game, play.state)
        if self.task in self._plays:
            self.play = self._plays[self.task][1]
