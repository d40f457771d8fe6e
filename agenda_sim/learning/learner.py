"""The `Learner` protocol, and a small protocol for each further thing that a learner may do."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from ..tasks.domain import Domain
from ..tasks.game import Game
from ..tasks.picture import Picture
from ..tasks.rules import State
from ..tasks.task import Task
from .settings import LearnerSettings
from .tally import Tally, TaskFigures

Arrays = Mapping[str, NDArray[Any]]


class Evaluation(NamedTuple):
    """The result of playing some episodes without learning."""

    mean_return: float
    success_rate: float
    steps: int


@runtime_checkable
class Learner(Protocol):
    """What the engine needs of any learner."""

    def enter(self, task: Task, sources: Sequence[Task] | None) -> None:
        """Get ready to train on `task`: with what it knows, or else with advice from `sources`."""

    def train(self, tally: Tally, steps: int) -> None:
        """Take up to `steps` steps and report them to `tally`. Return early once it has `fired`.

        The next call carries on in mid-episode.
        """

    def evaluate(self, task: Task, episodes: int, seed: int) -> Evaluation:
        """Play greedily. This must change nothing that training depends on."""


@runtime_checkable
class Saving(Protocol):
    """A learner that a recording can keep.

    If its class sets `exact_checkpoints = True`, then after `load` it does just what it would have
    done, and a run resumes without training again.
    """

    def save(self) -> Arrays:
        """All that `load` needs to carry on from here, as plain arrays."""

    def load(self, arrays: Arrays, tasks: Mapping[str, Task]) -> None:
        """Carry on from what `save` gave. `tasks` are the run's, by name."""


@runtime_checkable
class Acting(Protocol):
    """A learner that can play a Gymnasium environment."""

    def act(self, observation: Any) -> Any:
        """The greedy action for `observation`."""


@runtime_checkable
class Choosing(Protocol):
    """A learner that can play a `Game`."""

    def choose(self, game: Game, state: State) -> int:
        """The index of its action in `state`. This changes nothing that a run depends on."""


@runtime_checkable
class Sampling(Protocol):
    """A learner whose evaluations may draw actions at random, as an actor-critic's do."""

    samples: bool


@runtime_checkable
class LevelEvaluating(Protocol):
    """A learner that plays many tasks side by side more quickly than one after another."""

    def evaluate_levels(self, tasks: Sequence[Task], episodes: int, seed: int) -> Evaluation:
        """Like `evaluate`, with so many episodes on each of `tasks`."""


@runtime_checkable
class Mixing(Protocol):
    """A learner that draws a task for each episode by itself. The engine does so for others."""

    def enter_mix(self, tasks: Sequence[Task], weights: NDArray[np.float64]) -> None:
        """Until it next enters anything, draw each new episode's task. `weights` sum to 1."""

    def task_figures(self) -> Mapping[Task, TaskFigures]:
        """What it has done on each task since the last call. The engine asks as each bout ends."""


@runtime_checkable
class Lagging(Protocol):
    """A learner some of whose episodes end after their bout has, and are not counted in another."""

    def late_episodes(self) -> Mapping[Task, Tally]:
        """Those of each task. The engine asks once, as the run ends."""


class Snapshot(NamedTuple):
    """A moment of a training episode, for animation. Taking one never changes a run."""

    picture: Picture
    episode_steps: int = 0
    episode_return: float = 0.0
    overlay: Mapping[tuple[int, int], tuple[str, float]] = {}
    """For a row and column: the greedy action's glyph and its value, where anything is learned."""
    task: str = ""
    """The name of the episode's task, where that may not be the task that the walk stands on."""
    stride: int = 1
    """The steps that the learner takes for each one of this episode, if it plays many at once."""


@runtime_checkable
class Watchable(Protocol):
    """A learner that can show the episode that it is playing."""

    def snapshot(self, overlay: bool) -> Snapshot | None: ...


LearnerFactory = Callable[[Domain, LearnerSettings, int], Learner]
"""Makes a learner from the domain, the `[learner]` table and the run's seed."""
