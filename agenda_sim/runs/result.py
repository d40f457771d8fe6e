"""The result of a run: a fold of its events."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..engine import events
from ..errors import AgendaSimError
from ..graph.growing import GrowingGraph
from ..learning.learner import Learner
from ..scenario.scenario import Scenario
from ..tasks.domain import Domain
from ..tasks.task import Descriptor
from .agent import Agent
from .bout_log import BoutLog

if TYPE_CHECKING:
    import gymnasium
    import pandas
    from matplotlib.figure import Figure


@dataclass(slots=True)
class TaskResult:
    """What a whole run did on one task."""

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


class Change(NamedTuple):
    """The difference between two evaluations."""

    mean_return: float
    success_rate: float


class Curve(NamedTuple):
    """Returns over a run."""

    steps: NDArray[np.int64]
    """Total experience, sources counted."""
    returns: NDArray[np.float64]


class Result:
    """What has happened so far. `add` each event in turn; after the last, it is final."""

    learner: Learner | None = None

    def __init__(
        self, scenario: Scenario, seed: int, policy: str, graph: GrowingGraph | None = None
    ) -> None:
        self.scenario = scenario
        self.seed = seed
        self.policy = policy
        self.graph = GrowingGraph(scenario.graph) if graph is None else graph
        """The scenario's task graph, with the tasks that the policy added."""
        self.total_steps = 0
        self.event_count = 0
        self.reached: bool | None = None if scenario.threshold is None else False
        self.ending: str | None = None
        """threshold, budget or policy; None while the run goes on."""
        self.keeps_history = True
        """False leaves `walk` and `bouts` empty, so that a run can go on for ever."""
        self.walk: list[str] = []
        """Task names, routed hops included."""
        self.bouts = BoutLog()
        self.switch_cost = 0.0
        self.tasks = {task.name: TaskResult(task.descriptor) for task in scenario.tasks}
        self.points: list[events.Point] = []
        self.target_checks: dict[str, list[events.Checked]] = {
            target.name: [] for target in self.graph.targets
        }
        self.checks = self.target_checks[self.graph.target.name]
        """Those of the first target."""
        self.arrivals: dict[str, events.Arrived] = {}
        self.tested: dict[str, list[events.Tested]] = {}
        self.seconds: Mapping[str, float] = {}
        """Clock time spent training on each task. It is no part of the digest."""
        self._hash = hashlib.sha256()
        self._test_hash = hashlib.sha256()

    def add(self, event: events.Event, line: bytes | None = None) -> None:
        """Fold in the next event. `line` is the event as JSON, where that is at hand."""
        digest = self._test_hash if type(event) is events.Tested else self._hash
        digest.update(line or events.encode(event))
        self.event_count += 1
        self.total_steps = event.step
        match event:
            case events.Explained() | events.Began():
                pass
            case events.Bout():
                self._add_bout(event)
            case events.Moved():
                self.walk += event.route if self.keeps_history else ()
                self.switch_cost += event.cost
            case events.Added():
                if event.task not in self.graph:  # a live run shares its graph
                    self.graph.add(event.to_task(self.graph.task))
                self.tasks[event.task] = TaskResult(self.graph.task(event.task).descriptor)
            case events.Point():
                self.points.append(event)
            case events.Checked():
                self.target_checks[event.task].append(event)
            case events.Arrived():
                self.arrivals[event.task] = event
            case events.Tested():
                self.tested.setdefault(event.test, []).append(event)
            case events.Evaluated():
                self.tasks[event.task].steps += event.steps
            case events.Ended():
                self.reached, self.ending = event.reached, event.why

    @cached_property
    def domain(self) -> Domain:
        """The domain as the run left it, with any statistics of its environments."""
        return self.scenario.domain

    @property
    def digest(self) -> str:
        """A hash of the events, tests aside: equal for two runs only if they did the same."""
        return self._hash.hexdigest()

    @property
    def full_digest(self) -> str:
        """The same, with the tests' events too."""
        return self.digest + (self._test_hash.hexdigest() if self.tested else "")

    @property
    def jump_start(self) -> float | None:
        """The return on the first target just before it was first trained on, if it ever was."""
        if self.scenario.file.evaluation.during == "target":
            return self.checks[0].mean_return if self.checks else None
        arrival = self.arrivals.get(self.graph.target.name)
        return arrival.mean_return if arrival else None

    @property
    def forgetting(self) -> dict[str, Change]:
        """For each target, its best check less its last (Chaudhry et al. 2018)."""
        return {
            name: Change(
                max(check.mean_return for check in checks) - checks[-1].mean_return,
                max(check.success_rate for check in checks) - checks[-1].success_rate,
            )
            for name, checks in self.target_checks.items()
            if checks
        }

    @property
    def forward_transfer(self) -> dict[str, Change]:
        """For each target, what was gained before any training on it (Lopez-Paz and Ranzato 2017).

        That is the evaluation on arriving there, or else the last check, less the first check.
        """
        gains = {}
        for name, checks in self.target_checks.items():
            if checks and self.scenario.file.evaluation.during == "all":
                first, later = checks[0], self.arrivals.get(name) or checks[-1]
                gains[name] = Change(
                    later.mean_return - first.mean_return, later.success_rate - first.success_rate
                )
        return gains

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

    def agent(self, env: "gymnasium.Env[Any, Any] | str | None" = None) -> Agent:
        """The trained agent, in a Gymnasium environment of this domain or in the task so named."""
        if self.learner is None:
            raise AgendaSimError("this result has no learner")
        if isinstance(env, str):
            return Agent(self.learner, self.domain, self.graph.task(env), None)
        return Agent(self.learner, self.domain, self.graph.target, env)

    def to_json(self) -> dict[str, Any]:
        """The result as JSON values: what `run --json` prints."""
        forgetting, transfer = self.forgetting, self.forward_transfer
        targets = {
            name: {
                **_figures(checks[-1]),
                "forgetting": forgetting[name]._asdict(),
                "forward_transfer": transfer[name]._asdict() if name in transfer else None,
                "curve": [[c.step, c.mean_return, c.success_rate] for c in checks],
            }
            for name, checks in self.target_checks.items()
            if checks
        }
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
            "targets": targets,
            "tests": {name: _figures(points[-1]) for name, points in self.tested.items()},
            "most_trained": self.most_trained,
            "best_paying": self.best_paying,
            "switch_cost": self.switch_cost,
            "seconds": sum(self.seconds.values()),
            "digest": self.digest,
            "walk": self.walk,
            "tasks": tasks,
        }

    def to_dataframe(self, kind: str = "bouts") -> "pandas.DataFrame":
        """A pandas table with a row for each of the "bouts", "evaluations" or "tasks"."""
        return _notebook().to_dataframe(self, kind)

    def plot(self, kind: str | None = None, *, style: Any = None) -> "Figure":
        """A Matplotlib figure: the learning curve, or the `kind` that a report has under that name.

        `style` is a Matplotlib style's name, its file, or a dict of settings.
        """
        return _notebook().plot(self, kind, style)

    def _repr_html_(self) -> str:
        return _notebook().to_html(self)

    def __repr__(self) -> str:
        return (
            f"<Result of {self.policy} on {self.scenario.name}, seed {self.seed}: "
            f"total_steps={self.total_steps}, reached={self.reached}>"
        )

    def _add_bout(self, bout: events.Bout) -> None:
        self.tasks[bout.task].capped |= bout.stop == "cap"
        for name, figures in bout.by_task.items():
            task = self.tasks[name]
            task.steps += figures.steps
            task.episodes += figures.episodes
            task.successes += figures.successes
            task.total_return += figures.total_return
            task.bouts += 1
            if figures.episodes:
                task.last_return = figures.mean_return if bout.tasks else bout.mean_return
            if self.keeps_history:
                self.bouts.add(bout.step, name, bout.stop, figures)


def _notebook() -> Any:
    from ..analysis import notebook  # a higher layer, so only when it is asked for

    return notebook


def _figures(point: events.Checked | events.Tested) -> dict[str, float]:
    return {"success_rate": point.success_rate, "mean_return": point.mean_return}


def _curve(points: list[events.Point] | list[events.Checked]) -> Curve:
    steps = np.array([point.step for point in points], dtype=np.int64)
    return Curve(steps, np.array([point.mean_return for point in points], dtype=np.float64))
