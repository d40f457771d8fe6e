"""Any game as a Gymnasium environment."""

from typing import Any, ClassVar

import gymnasium
import numpy as np
from numpy.typing import NDArray

from ..errors import AgendaSimError
from .game import Game
from .picture import Picture
from .rules import GOING, TRUNCATED, is_terminal, is_win
from .streams import new_stream
from .task import Descriptor

Observation = NDArray[np.float32]


class GameEnv(gymnasium.Env[Observation, int]):
    """A game as a Gymnasium environment. All the tasks of a domain have the same spaces."""

    metadata: ClassVar[dict[str, Any]] = {"render_modes": ["ansi"], "render_fps": 10}  # type: ignore[misc]

    def __init__(self, game: Game, descriptor: Descriptor, render_mode: str | None = None) -> None:
        self.game = game
        self.descriptor = descriptor
        self.render_mode = render_mode
        self.state = game.first_state()
        self.action_space = gymnasium.spaces.Discrete(len(game.actions))  # type: ignore[assignment]
        self.observation_space = gymnasium.spaces.Box(*game.feature_bounds, (game.feature_count,))
        self._rng = new_stream(0, "game")
        self._steps = 0

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        self._rng[0] = self.np_random.integers(1, 2**63)
        self._steps = 0
        self.game.reset(self.state, self._rng)
        return self.game.observe(self.state).astype(np.float32), {}

    def step(self, action: int) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if not 0 <= action < len(self.game.actions):
            last = len(self.game.actions) - 1
            raise AgendaSimError(f"expected an action from 0 to {last}, found {action!r}")
        reward, outcome, frames = self.game.step(self.state, int(action), self._rng)
        self._steps += frames
        if outcome == GOING and self._steps >= self.game.step_cap:
            outcome = TRUNCATED
        observation = self.game.observe(self.state).astype(np.float32)
        info = {"is_success": is_win(outcome), "frames": frames}
        terminated = is_terminal(outcome)
        return observation, reward, terminated, outcome != GOING and not terminated, info

    def render(self) -> Any:
        return self.to_map() if self.render_mode == "ansi" else None

    def picture(self) -> Picture:
        """How the episode looks now."""
        return self.game.picture(self.state)

    def to_map(self) -> str:
        """The present state as map text."""
        return self.game.to_map(self.state)
