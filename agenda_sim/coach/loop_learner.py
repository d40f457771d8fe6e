"""The engine's stand-in for a learner that trains in a user's own loop."""

from collections import defaultdict, deque
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ..engine.session import Session
from ..errors import AgendaSimError
from ..learning.greedy import play_greedily
from ..learning.learner import Arrays, Evaluation
from ..learning.tally import Stop, Tally
from ..tasks.domain import Domain
from ..tasks.task import TARGET, Task
from .wrapper import Episode


class LoopLearner:
    """To train is to wait for an episode of the task.

    With several environments, some episodes end after the policy has left their task. Each waits
    for the next bout there, so it counts for the task that it started on.
    """

    def __init__(
        self, domain: Domain, act: Callable[[Any], Any] | None, wait: Callable[[], None]
    ) -> None:
        self.task = TARGET
        self.closed = False
        self.waiting: dict[str, deque[Episode]] = defaultdict(deque)
        self._domain = domain
        self._act = act
        self._wait = wait

    def enter(self, task: Task, sources: Sequence[Task] | None) -> None:
        self.task = task.name

    def train(self, tally: Tally, steps: int) -> None:
        before, episodes = tally.steps, self.waiting[self.task]
        while tally.steps == before and not self.closed:
            if episodes:
                _count(episodes.popleft(), tally)
            else:
                self._wait()

    def evaluate(self, task: Task, episodes: int, seed: int) -> Evaluation:
        if self._act is None:
            raise AgendaSimError("the policy evaluates, so give the coach `act`, the greedy policy")
        return play_greedily(self._domain.make_env(task), self._act, episodes, seed)

    def settle(self, session: Session) -> None:
        """Count the episodes still waiting as the run ends, in one last bout for each task."""
        for name, episodes in self.waiting.items():
            tally = Tally(Stop())
            while episodes:
                _count(episodes.popleft(), tally)
            if tally.steps:
                session.count_late(session.plan.graph.task(name), tally)

    def save(self) -> Arrays:
        return {}  # what is learned is the user's to keep

    def load(self, arrays: Arrays, tasks: Mapping[str, Task]) -> None:
        pass


def _count(episode: Episode, tally: Tally) -> None:
    tally.add_steps(episode.steps, episode.td_error)
    if episode.won is not None:
        tally.add_episode(episode.earned, episode.steps, episode.won)
