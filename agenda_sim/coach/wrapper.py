"""The Gymnasium wrapper whose task a policy chooses at each reset."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, SupportsFloat

import gymnasium

from ..scenario.scenario import Scenario


@dataclass
class Episode:
    task: str
    steps: int = 0
    earned: float = 0.0
    td_error: float = 0.0
    won: bool | None = None
    """None for a part of an episode: then only its steps and TD error count."""


class Assignment(NamedTuple):
    task: str
    seed: int


class AgendaWrapper(gymnasium.Wrapper[Any, Any, Any, Any]):
    """`info["task"]` names the task, on a reset and on every step."""

    def __init__(
        self,
        scenario: Scenario,
        coach: Callable[[Episode | None], Assignment | None],
        render_mode: str | None = None,
    ) -> None:
        super().__init__(scenario.domain.make_env(scenario.target, render_mode))
        self.observation_space = self.env.observation_space
        self.action_space = self.env.action_space  # so that its seed outlives a switch
        self.task = scenario.target
        self._scenario = scenario
        self._coach = coach
        self._seeded = False
        self._playing = False
        self._episode = Episode(self.task.name)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        self._report()
        given = self._coach(None)
        task = self._scenario.graph.task(given.task) if given else self._scenario.target
        if seed is None and not self._seeded:
            seed = given.seed if given else None
        elif seed is None and task is not self.task:
            seed = int(self.env.np_random.integers(2**31))
        if task is not self.task:
            self.env.close()
            self.task, self.env = task, self._scenario.domain.make_env(task, self.render_mode)
        self._seeded, self._playing, self._episode = True, True, Episode(task.name)
        observation, info = self.env.reset(seed=seed, options=options)
        return observation, {**info, "task": task.name}

    def step(self, action: Any) -> tuple[Any, SupportsFloat, bool, bool, dict[str, Any]]:
        if not self._playing:
            raise gymnasium.error.ResetNeeded("call reset() to start an episode before step()")
        observation, reward, terminated, truncated, info = self.env.step(action)
        self._episode.steps += int(info.get("frames", 1))
        self._episode.earned += float(reward)
        if terminated or truncated:
            self._episode.won = bool(info.get("is_success"))
            self._report()
        return observation, reward, terminated, truncated, {**info, "task": self.task.name}

    def add_td_error(self, error: float) -> None:
        """Tell the policy the TD error of the last step."""
        self._episode.td_error += abs(float(error))

    def close(self) -> None:
        self._report()
        super().close()

    def _report(self) -> None:
        episode, self._episode, self._playing = self._episode, Episode(self.task.name), False
        if episode.steps or episode.td_error:
            self._coach(episode)
