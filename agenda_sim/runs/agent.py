"""A trained learner, as a player of a Gymnasium environment."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ..errors import AgendaSimError
from ..learning.learner import Learner

if TYPE_CHECKING:
    import gymnasium


@dataclass(frozen=True)
class Agent:
    learner: Learner
    env: "gymnasium.Env[Any, Any]"
    _game: Any
    """One of the domain's, which reads the observations of a user's own environment."""

    def act(self, observation: Any) -> Any:
        """The greedy action for the `observation` that `env` has just given."""
        learner: Any = self.learner
        env: Any = self.env.unwrapped
        if hasattr(learner, "act"):
            return learner.act(observation)
        if not hasattr(learner, "action_values"):
            raise AgendaSimError(f"{type(learner).__name__} has no method act(observation)")
        if hasattr(self._game, "state_of"):
            game, state = self._game, self._game.state_of(observation)
        else:  # a table tells states apart that look alike in a built-in game's observation
            game, state = env.game, env.state
        first = getattr(self.env.action_space, "start", 0)
        return int(first + learner.action_values(game, state).argmax())
