"""The result of a run: a fold of its events."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..engine import events
from ..errors import AgendaSimError
from ..learning.learner import Learner
from ..scenario.scenario import Scenario
from ..tasks.task import TARGET, Descriptor
from .agent import Agent

if TYPE_CHECKING:
    import gymnasium


@dataclass
class TaskResult:
    descriptor: Descriptor
    steps: int = 0
    episodes: int = 0
    successes: int = 0
    total_return: float = 0.0
    bouts: int = 0
    last_return: float | None = None
    """The mean return of the last bout in which an episode finished."""
    capped: bool = False
    """Whether a bout here hit its step cap before its stop rule fired."""

    @property
    def mean_return(self) -> float | None:
        return self.total_return / self.episodes if self.episodes else None


class Curve(NamedTuple):
    steps: NDArray[np.int64]
    """Total experience, sources counted."""
    returns: NDArray[np.float64]


class Result:
    """What has happened so far. `add` each event in turn; after the last, it is final."""

    learner: Learner | None = None

    def __init__(self, scenario: Scenario, seed: int, policy: str) -> None:
        self.scenario = scenario
        self.seed = seed
        self.policy = policy
        self.total_steps = 0
        self.event_count = 0
        self.reached: bool | None = None if scenario.threshold is None else False
        self.ending: str | None = None
        """threshold, budget or policy; None while the run goes on."""
        self.walk: list[str] = []
        """Task names, routed hops included."""
        self.switch_cost = 0.0
        self.tasks = {task.name: TaskResult(task.descriptor) for task in scenario.tasks}
        self.points: list[events.Point] = []
        self.checks: list[events.Checked] = []
        self.seconds: Mapping[str, float] = {}
        """Clock time spent training on each task. It is no part of the digest."""
        self._hash = hashlib.sha256()

    def add(self, event: events.Event, line: bytes | None = None) -> None:
        """`line` is the event as JSON, where that is at hand."""
        self._hash.update(line or events.encode(event))
        self.event_count += 1
        self.total_steps = event.step
        match event:
            case events.Point():
                self.points.append(event)
            case events.Checked():
                self.checks.append(event)
            case events.Moved():
                self.walk += event.route
                self.switch_cost += event.cost
            case events.Bout():
                self._add_bout(event, self.tasks[event.task])
            case events.Evaluated():
                self.tasks[event.task].steps += event.steps
            case events.Ended():
                self.reached, self.ending = event.reached, event.why

    @property
    def digest(self) -> str:
        """A hash of every event: equal for two runs only if the same things happened."""
        return self._hash.hexdigest()

    @property
    def most_trained(self) -> str | None:
        name = max(self.tasks, key=lambda name: self.tasks[name].steps)
        return name if self.tasks[name].steps else None

    @property
    def best_paying(self) -> str | None:
        """The task whose last bout had the highest mean return."""
        paid = {name: t.last_return for name, t in self.tasks.items() if t.last_return is not None}
        return max(paid, key=paid.__getitem__, default=None)

    @property
    def training_curve(self) -> Curve:
        """The mean return of training episodes, on whichever task they were played."""
        return _curve(self.points)

    @property
    def target_curve(self) -> Curve:
        """The return of the greedy policy on the target."""
        return _curve(self.checks)

    def agent(self, env: "gymnasium.Env[Any, Any] | str" = TARGET) -> Agent:
        """The trained agent, in a Gymnasium environment of this domain or in the task so named."""
        if self.learner is None:
            raise AgendaSimError("this result has no learner")
        domain = self.scenario.domain
        task = self.scenario.graph.task(env if isinstance(env, str) else TARGET)
        played = domain.make_env(task) if isinstance(env, str) else env
        game = None if hasattr(self.learner, "act") else domain.game(task)  # not every task has one
        return Agent(self.learner, played, game)

    def to_json(self) -> dict[str, Any]:
        tasks = {
            name: {
                "descriptor": dict(task.descriptor),
                "steps": task.steps,
                "episodes": task.episodes,
                "mean_return": task.mean_return,
                "capped": task.capped,
            }
            for name, task in self.tasks.items()
        }
        return {
            "scenario": self.scenario.name,
            "policy": self.policy,
            "seed": self.seed,
            "total_steps": self.total_steps,
            "reached": self.reached,
            "threshold": self.scenario.threshold and self.scenario.threshold.mean_return,
            "target_return": self.checks[-1].mean_return if self.checks else None,
            "most_trained": self.most_trained,
            "best_paying": self.best_paying,
            "switch_cost": self.switch_cost,
            "seconds": sum(self.seconds.values()),
            "digest": self.digest,
            "walk": self.walk,
            "tasks": tasks,
        }

    def __repr__(self) -> str:
        return (
            f"<Result of {self.policy} on {self.scenario.name}, seed {self.seed}: "
            f"total_steps={self.total_steps}, reached={self.reached}>"
        )

    @staticmethod
    def _add_bout(bout: events.Bout, task: TaskResult) -> None:
        task.steps += bout.steps
        task.episodes += bout.episodes
        task.successes += bout.successes
        task.bouts += 1
        task.capped |= bout.stop == "cap"
        if bout.mean_return is not None:
            task.total_return += bout.mean_return * bout.episodes
            task.last_return = bout.mean_return


def _curve(points: list[events.Point] | list[events.Checked]) -> Curve:
    steps = np.array([point.step for point in points], dtype=np.int64)
    return Curve(steps, np.array([point.mean_return for point in points], dtype=np.float64))
