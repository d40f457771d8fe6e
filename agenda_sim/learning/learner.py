"""The small interface by which the engine knows any learner."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol, runtime_checkable

from numpy.typing import NDArray

from ..tasks.domain import Domain
from ..tasks.picture import Picture
from ..tasks.task import Task
from .settings import LearnerSettings
from .tally import Tally

Arrays = Mapping[str, NDArray[Any]]


class Evaluation(NamedTuple):
    mean_return: float
    success_rate: float
    steps: int


class Learner(Protocol):
    def enter(self, task: Task, sources: Sequence[Task] | None) -> None:
        """Get ready to train on `task`: with what it knows, or else with advice from `sources`."""

    def train(self, tally: Tally, steps: int) -> None:
        """Take up to `steps` steps and report them to `tally`. Return early once it has `fired`.

        The next call carries on in mid-episode.
        """

    def evaluate(self, task: Task, episodes: int, seed: int) -> Evaluation:
        """Play greedily. This must change nothing that training depends on."""

    def save(self) -> Arrays:
        """All that `load` needs to carry on from here, as plain arrays."""

    def load(self, arrays: Arrays, tasks: Mapping[str, Task]) -> None:
        """Carry on from what `save` gave. `tasks` are the scenario's, by name."""


class Snapshot(NamedTuple):
    """A moment of a training episode, for animation. Taking one never changes a run."""

    picture: Picture
    episode_steps: int = 0
    episode_return: float = 0.0
    overlay: Mapping[tuple[int, int], tuple[str, float]] = {}
    """For a row and column: the greedy action's glyph and its value, where anything is learned."""


@runtime_checkable
class Watchable(Protocol):
    """A learner that can show the episode that it is playing."""

    def snapshot(self, overlay: bool) -> Snapshot | None: ...


LearnerFactory = Callable[[Domain, LearnerSettings, int], Learner]
"""Makes a learner from the domain, the `[learner]` table and the run's seed."""
