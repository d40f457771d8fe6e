"""A policy's run, driven by the episodes that a user's own training loop plays."""

import threading
from collections.abc import Callable, Mapping
from typing import Any, Self, cast

from ..engine.agenda import Agenda, Policy
from ..learning.pausable import Pausable
from ..runs.result import Result
from ..runs.runner import Run
from ..scenario.scenario import ScenarioLike, load_scenario
from ..tasks.streams import derive_seed
from .loop_learner import LoopLearner
from .remote import RemoteCall
from .wrapper import AgendaWrapper, Assignment, Episode


class Coach:
    """One policy that chooses the task at each reset of every environment from `make_env`.

    `act` gives the greedy action for an observation. Without it nothing can be evaluated, so the
    scenario's threshold does not apply.
    """

    def __init__(
        self,
        scenario: ScenarioLike,
        policy: Policy | str | None = None,
        seed: int | None = None,
        *,
        overrides: Mapping[str, Any] | None = None,
        act: Callable[[Any], Any] | None = None,
    ) -> None:
        unjudged = {} if act else {"agenda.threshold": None, "agenda.success_rate": None}
        loaded = load_scenario(scenario, {**(overrides or {}), **unjudged})
        self._run = Run(
            loaded, policy, seed, lambda domain, *_: LoopLearner(domain, act, self._wait)
        )
        self._learner = cast(LoopLearner, self._run.session.learner)
        self._scenario = self._run.result.scenario  # a policy may add tasks of its own
        self._policy: Policy = self._run.policy
        self._run.policy = self._follow
        if act is None:
            self._run.session.evaluator.switch_off()
        self._play = Pausable(self._run.play)
        self._lock = threading.Lock()
        self._resets = 0
        self._remote = RemoteCall(self._answer)

    @property
    def result(self) -> Result:
        """What has happened so far. It is final once the coach is `done`."""
        return self._run.result

    @property
    def done(self) -> bool:
        """Whether the agenda has ended. From then on, every episode is on the target."""
        return self._play.ended

    def make_env(self, render_mode: str | None = None) -> AgendaWrapper:
        """A new environment. It may be called in another process on this machine."""
        return AgendaWrapper(self._scenario, self._remote, render_mode)

    def close(self) -> None:
        """End the agenda here, as if its budget were spent."""
        self._remote.close()
        with self._lock:
            session = self._run.session
            session.settings = session.settings.model_copy(update={"budget_steps": session.steps})
            self._learner.closed = True
            if not self.done:
                self._play.resume()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __getstate__(self) -> dict[str, Any]:
        return {"_scenario": self._scenario, "_remote": self._remote}  # all that `make_env` needs

    def _answer(self, episode: Episode | None) -> Assignment | None:
        """Take in an episode; or with None, give the task for a reset."""
        with self._lock:
            if self.done:
                return None
            if episode is not None:
                self._learner.waiting[episode.task].append(episode)
                self._play.resume()
                return None
            if not self._resets:  # only now, as `act` may need a model made from the environment
                self._play.resume()
            self._resets += 1
            seed = derive_seed(self.result.seed, f"reset/{self._resets}") % 2**31
            return None if self.done else Assignment(self._learner.task, seed)

    def _wait(self) -> None:
        self._play.pause()

    def _follow(self, agenda: Agenda) -> object:
        try:
            return self._policy(agenda)
        finally:
            self._learner.settle(self._run.session)
