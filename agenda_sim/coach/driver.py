"""A policy's run, driven by the episodes that a user's own training loop plays."""

import os
import threading
from collections.abc import Callable, Iterator
from typing import Any

from ..engine.agenda import Policy
from ..errors import AgendaSimError
from ..learning.greedy import play_greedily
from ..learning.learner import Evaluation
from ..learning.pausable import Pausable
from ..runs.runner import Run
from ..scenario.scenario import Scenario
from ..tasks.streams import derive_seed
from ..tasks.task import Task
from .history import History
from .loop_learner import LoopLearner
from .messages import Assignment, Episode


class Driver:
    """A run on a thread of its own, which goes on a little with each episode that is reported."""

    def __init__(
        self,
        scenario: Scenario,
        policy: Policy | str | None,
        seed: int | None,
        judged: bool,
        tensorboard: str | os.PathLike[str] | None = None,
    ) -> None:
        self.act: Callable[[Any], Any] | None = None
        self._learner = LoopLearner(self._wait, self._evaluate)
        self._run = Run(scenario, policy, seed, self._learner, tensorboard=tensorboard)
        self._run.session.can_explore = False  # every episode is the user's own
        self.result = self._run.result
        self._judged = judged
        if not judged:
            self._run.session.evaluator.switch_off()
        self._play = Pausable(self._run.play, hurry=self._run.stop)
        self._lock = threading.Lock()
        self._history = History()
        self._history.settle(self.result.digest)
        self._past_episodes: Iterator[Episode] = iter(())
        self._past_evaluations: Iterator[Evaluation] = iter(())

    @property
    def done(self) -> bool:
        """Whether the run has ended."""
        return self._play.ended

    def answer(self, episode: Episode | None) -> Assignment | None:
        """Take in an episode; or with None, give the task for a reset."""
        with self._lock:
            if self.done:
                return None
            if self._judged and self.act is None:
                raise AgendaSimError(
                    "this coach evaluates, but its `act` could not be saved; set coach.act first"
                )
            if episode is None:
                return self._assign()
            self.result.domain.restore_statistics(episode.statistics)
            self._add(episode)
            self._resume()
            return None

    def history(self) -> History:
        """A copy of all that the run has been told. A closing or an interruption is left out."""
        with self._lock:
            return self._history.settled(self.result.domain.statistics())

    def replay(self, history: History) -> None:
        """Bring a new run to where the one that gave `history` stood."""
        self._past_episodes, self._past_evaluations = history.episodes(), iter(history.evaluations)
        self._history.resets = history.resets
        self.result.domain.restore_statistics(history.statistics)
        if history.resets:
            self._resume()
        if self.result.digest != history.digest:
            self._play.close()
            raise _not_repeated()

    def close(self) -> None:
        """End the run here, as if its budget were spent."""
        with self._lock:
            if not self.done:
                if self.act is None:
                    self._run.session.evaluator.switch_off()
                self._run.session.end()
                self._learner.closed = True
                self._play.resume()

    def _assign(self) -> Assignment | None:
        if not self._history.resets:  # only now, as `act` may need a model made from the env
            self._resume()
        self._history.resets += 1
        if self.done:
            return None
        drawn = derive_seed(self.result.seed, f"reset/{self._history.resets}")
        task = self._learner.task_at((drawn >> 31) / 2**31)
        return Assignment(task, drawn % 2**31, self.result.domain.statistics())

    def _add(self, episode: Episode) -> None:
        self._history.add(episode)
        self._learner.add(self.result.graph.task(episode.task), episode)

    def _wait(self) -> None:
        if (episode := next(self._past_episodes, None)) is None:
            self._play.pause()
        elif episode.task in self.result.graph:
            self._add(episode)
        else:
            raise _not_repeated()

    def _evaluate(self, task: Task, episodes: int, seed: int) -> Evaluation:
        if (found := next(self._past_evaluations, None)) is None:
            if self.act is None:
                raise AgendaSimError(
                    "the policy evaluates, so give the coach `act`, the greedy policy"
                )
            found = play_greedily(self.result.domain.make_env(task), self.act, episodes, seed)
        self._history.evaluations.append(found)
        return found

    def _resume(self) -> None:
        self._play.resume()
        self._history.settle(self.result.digest)


def _not_repeated() -> AgendaSimError:
    return AgendaSimError(
        "the saved coach cannot carry on, as its policy now chooses differently. The policy and "
        "the scenario must be unchanged, and the policy must draw only from agenda.rng"
    )
