"""A trained learner, as a player of a Gymnasium environment."""

from typing import TYPE_CHECKING, Any, Protocol, runtime_checkable

from ..errors import AgendaSimError
from ..learning.learner import Acting, Choosing, Learner
from ..tasks.domain import Domain
from ..tasks.rules import State
from ..tasks.task import Task

if TYPE_CHECKING:
    from ..tasks.judge import Env


@runtime_checkable
class Observed(Protocol):
    """A game that a learner can play from a Gymnasium observation alone."""

    def state_of(self, observation: Any) -> State:
        """A state in which a learner sees `observation`."""


class Agent:
    """A `learner` and an `env` for it: the one given, or else a new one of `task`."""

    def __init__(self, learner: Learner, domain: Domain, task: Task, env: "Env | None") -> None:
        self.learner = learner
        with domain.evaluating():
            self.env = domain.make_env(task) if env is None else domain.judged(env)
        self._domain, self._task = domain, task

    def act(self, observation: Any) -> Any:
        """The greedy action for the `observation` that `env` has just given."""
        if isinstance(self.learner, Acting):
            return self.learner.act(observation)
        if not isinstance(self.learner, Choosing):
            raise AgendaSimError(f"{type(self.learner).__name__} has no method act(observation)")
        env: Any = self.env
        if isinstance(game := self._domain.game(self._task), Observed):
            index = self.learner.choose(game, game.state_of(observation))
            return int(env.action_space.start) + index
        # A table tells apart states that look alike in a built-in game's observation.
        return self.learner.choose(env.unwrapped.game, env.unwrapped.state)
