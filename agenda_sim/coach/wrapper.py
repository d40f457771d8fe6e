"""The Gymnasium wrapper whose task a policy chooses at each reset."""

from typing import Any

import gymnasium

from ..scenario.scenario import Scenario
from ..tasks.domain import Domain
from ..tasks.judge import Judge, Step
from ..tasks.task import Task
from .messages import Assignment, Episode
from .remote import RemoteCall
from .travelling import TravellingScenario
from .user_changes import UserChanges

_KEPT_OPEN = 32


class EnvMaker:
    """A coach's `make_env`. A copy in another process serves the same coach."""

    def __init__(self, scenario: Scenario, coach: RemoteCall, domain: Domain | None = None) -> None:
        self.scenario, self.coach, self._domain = scenario, coach, domain

    def __call__(self, render_mode: str | None = None) -> "AgendaWrapper":
        self._domain = self._domain or self.scenario.domain.for_run()
        return AgendaWrapper(self._domain, self.scenario.target, self.coach, render_mode)

    def __reduce__(self) -> tuple[Any, ...]:
        return EnvMaker, (TravellingScenario(self.scenario), self.coach)


class AgendaWrapper(gymnasium.Wrapper[Any, Any, Any, Any]):
    """An environment that plays the coach's tasks. Every `info` names the task, as "task"."""

    def __init__(
        self, domain: Domain, target: Task, coach: RemoteCall, render_mode: str | None = None
    ) -> None:
        super().__init__(domain.make_env(target, render_mode))
        self.observation_space = self.env.observation_space
        self.action_space = self.env.action_space  # so that its seed outlives a switch
        self.task = target
        self._domain, self._target, self._coach = domain, target, coach
        self._judge = Judge(self.env)
        self._open = {target.name: (target, self._judge)}
        """Those of the latest tasks, least recent first."""
        self._changes = UserChanges()
        self._changes.apply_to(self.env)
        self._seeded = False
        self._playing = False
        self._episode = Episode(target.name)

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, dict[str, Any]]:
        self._changes.collect()
        self._report()
        given: Assignment | None = self._coach(None)
        task = given.task if given else self._target
        switched = task.name != self.task.name
        if seed is None and not self._seeded:
            seed = given.seed if given else None
        elif seed is None and switched:
            seed = int(self.env.np_random.integers(2**31))
        if given:
            self._domain.restore_statistics(given.statistics)
        if switched:
            self._switch_to(task)
        self._seeded, self._playing, self._episode = True, True, Episode(task.name)
        inner = self.unwrapped
        observation, info = self._judge.reset(seed, options)
        if self.unwrapped is not inner:  # it is made anew for each level
            self._changes.apply_to(self.env)
        self._changes.leave()
        return observation, {**info, "task": task.name}

    def step(self, action: Any) -> Step:
        if not self._playing:
            raise gymnasium.error.ResetNeeded("call reset() to start an episode before step()")
        self._changes.collect()
        observation, reward, terminated, truncated, info = self._judge.step(action)
        self._episode.steps += self._judge.frames
        self._episode.earned += self._judge.own_reward
        if terminated or truncated:
            self._episode.won = self._judge.won
            self._report()
        self._changes.leave()
        return observation, reward, terminated, truncated, {**info, "task": self.task.name}

    def render(self) -> Any:
        self._changes.collect()
        picture = self.env.render()
        self._changes.leave()
        return picture

    def set_wrapper_attr(self, name: str, value: Any, *, force: bool = True) -> bool:
        self._changes.named[name] = value
        return super().set_wrapper_attr(name, value, force=force)

    def add_td_error(self, error: float) -> None:
        """Tell the policy the TD error of the last step."""
        self._episode.td_error += abs(float(error))

    def close(self) -> None:
        self._report()
        for _, judge in self._open.values():
            judge.env.close()

    def _switch_to(self, task: Task) -> None:
        mode = self.render_mode
        if len(self._open) >= (1 if mode else _KEPT_OPEN) and task.name not in self._open:
            self._open.pop(next(iter(self._open)))[1].env.close()
        kept = self._open.pop(task.name, None) or (task, Judge(self._domain.make_env(task, mode)))
        self.task, self._judge = self._open[task.name] = kept
        self.env = self._judge.env
        self._changes.apply_to(self.env)

    def _report(self) -> None:
        episode, self._episode, self._playing = self._episode, Episode(self.task.name), False
        if episode.steps or episode.td_error:
            episode.statistics = self._domain.statistics()
            self._coach(episode)
