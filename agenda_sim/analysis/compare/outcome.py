"""The outcome of a run: the little that a comparison keeps of its result."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from ...engine import events
from ...runs.result import Result
from ...scenario.scenario import Scenario
from .course import Course, course_of, most_trained

MAX_TASKS = 500

Point = TypeVar("Point")


class Score(msgspec.Struct, frozen=True, omit_defaults=True):
    """A run's last evaluation on a test or a target, and the curve that led to it."""

    mean_return: float
    success_rate: float
    forgetting: float | None = None
    forward_transfer: float | None = None
    curve: list[tuple[int, float, float]] = []
    """Total steps, the return and the success rate. Runs of equal points keep only their ends."""


class Outcome(msgspec.Struct, frozen=True, omit_defaults=True):
    """One run's figures. A run that failed has those that it had reached by then."""

    seed: int
    steps: int
    """Total experience (Eq. 5). A run that misses its threshold, or fails, counts its budget."""
    reached: bool | None
    critical_steps: int
    """The steps on the longest chain of advice: the cost if branches were learned in parallel."""
    source_steps: int = 0
    seconds: float | None = None
    first_return: float | None = None
    """The evaluated return just before the target was first trained on."""
    final_return: float | None = None
    """The last evaluated return on the target, or its mean over several."""
    final_success: float | None = None
    mean_return: float | None = None
    """The mean of all training episodes, on whichever task they were played."""
    digest: str = ""
    error: str = ""
    curve: list[tuple[int, int, float]] = []
    """Target steps, source steps and the evaluated return on the first target."""
    training: list[tuple[int, float]] = []
    """Total steps and the return in training, in a scenario without a threshold."""
    tasks: dict[str, tuple[int, float | None]] = {}
    """The steps and the mean return on each task, up to the `MAX_TASKS` most trained."""
    course: Course = Course()
    tests: dict[str, Score] = {}
    targets: dict[str, Score] = {}
    cell: str = ""
    """The key of its scenario and arm."""

    @property
    def test_success(self) -> float | None:
        """The share of held-out episodes won at the end, as a mean over the tests."""
        return _mean(test.success_rate for test in self.tests.values())

    @property
    def forgetting(self) -> float | None:
        """The mean over the targets that have the figure."""
        return _mean(target.forgetting for target in self.targets.values())

    @property
    def forward_transfer(self) -> float | None:
        """The mean over the targets that have the figure."""
        return _mean(target.forward_transfer for target in self.targets.values())


class CriticalPath:
    """A listener that measures the critical path.

    A bout waits for its sources, or else for the bout before it.
    """

    def __init__(self) -> None:
        self.steps = 0
        self._done_at: dict[str, int] = {}

    def __call__(self, event: events.Event) -> None:
        if isinstance(event, events.Began) and event.sources is not None:
            self.steps = max((self._done_at.get(name, 0) for name in event.sources), default=0)
        elif isinstance(event, events.Bout):
            self.steps += event.steps
            self._done_at.update(dict.fromkeys([event.task, *event.tasks], self.steps))
        elif isinstance(event, events.Evaluated):
            self.steps += event.steps


def outcome_of(result: Result, path: CriticalPath, detailed: bool, error: str = "") -> Outcome:
    """The outcome of a run. With `detailed`, it also holds what a report draws."""
    budget = result.scenario.file.agenda.budget_steps
    reached = result.reached and not error
    unspent = max(0, budget - result.total_steps) if reached is False else 0
    episodes = sum(task.episodes for task in result.tasks.values())
    earned = sum(task.total_return for task in result.tasks.values())
    on_targets = sum(result.tasks[target.name].steps for target in result.graph.targets)
    targets = _targets(result, detailed)
    outcome = Outcome(
        seed=result.seed,
        steps=result.total_steps + unspent,
        reached=reached,
        critical_steps=path.steps + unspent,
        source_steps=result.total_steps - on_targets,
        seconds=sum(result.seconds.values()),
        first_return=result.jump_start,
        final_return=_mean(target.mean_return for target in targets.values()),
        final_success=_mean(target.success_rate for target in targets.values()),
        mean_return=earned / episodes if episodes else None,
        digest=result.digest,
        error=error,
        tests={name: _score(points, detailed) for name, points in result.tested.items()},
        targets=targets,
    )
    if not detailed:
        return outcome
    curve = [(c.target_steps, c.step - c.target_steps, c.mean_return) for c in result.checks]
    on_target_only = result.scenario.file.evaluation.during == "target"
    trained = {name: result.tasks[name] for name in most_trained(result.tasks, MAX_TASKS)}
    return replace(
        outcome,
        curve=_thinned(curve, lambda point: point[1:] if on_target_only else point[2]),
        training=[(p.step, p.mean_return) for p in result.points if reached is None],
        tasks={name: (task.steps, task.mean_return) for name, task in trained.items()},
        course=course_of(result),
    )


def failed(scenario: Scenario, seed: int, error: str) -> Outcome:
    """The outcome of a run of which nothing is known but its error."""
    budget = scenario.file.agenda.budget_steps
    return Outcome(seed, budget, None if scenario.threshold is None else False, budget, error=error)


def _mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return sum(known) / len(known) if known else None


def _targets(result: Result, detailed: bool) -> dict[str, Score]:
    forgetting, transfer = result.forgetting, result.forward_transfer
    return {
        name: replace(
            _score(checks, detailed),
            forgetting=forgetting[name].mean_return,
            forward_transfer=transfer[name].mean_return if name in transfer else None,
        )
        for name, checks in result.target_checks.items()
        if checks
    }


def _score(points: Sequence[events.Checked | events.Tested], detailed: bool) -> Score:
    curve = [(each.step, each.mean_return, each.success_rate) for each in points if detailed]
    last = points[-1]
    return Score(last.mean_return, last.success_rate, curve=_thinned(curve, lambda p: p[1:]))


def _thinned(points: list[Point], value: Callable[[Point], Any]) -> list[Point]:
    """`points`, less each one that has the same value as both of its neighbours."""
    values = [None, *map(value, points), None]
    return [p for i, p in enumerate(points) if not values[i] == values[i + 1] == values[i + 2]]
