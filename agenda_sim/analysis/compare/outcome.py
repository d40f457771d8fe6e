"""The outcome of a run: the little that a comparison keeps of its result."""

from collections.abc import Iterable

import msgspec

from ...engine import events
from ...runs.result import Result
from ...scenario.scenario import Scenario


class Score(msgspec.Struct, frozen=True, omit_defaults=True):
    """A run's last evaluation on a test, or on one of several targets."""

    mean_return: float
    success_rate: float
    forgetting: float | None = None
    forward_transfer: float | None = None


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
    """Target steps, source steps and the greedy return, wherever one of the last two changes."""
    training: list[tuple[int, float]] = []
    """Total steps and the return in training, in a scenario without a threshold."""
    tasks: dict[str, tuple[int, float | None]] = {}
    """The steps and mean return on each task that was trained on."""
    tests: dict[str, Score] = {}
    targets: dict[str, Score] = {}
    """Empty unless there are several."""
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
            self.steps = max((self._done_at[name] for name in event.sources), default=0)
        elif isinstance(event, events.Bout):
            self.steps = self._done_at[event.task] = self.steps + event.steps
        elif isinstance(event, events.Evaluated):
            self.steps += event.steps


def outcome_of(result: Result, path: CriticalPath, detailed: bool, error: str = "") -> Outcome:
    """The outcome of a run. With `detailed`, it also holds what a report draws."""
    budget, checks = result.scenario.file.agenda.budget_steps, result.checks
    endless = result.reached is None
    unspent = max(0, budget - result.total_steps) if result.reached is False else 0
    trained = {name: task for name, task in result.tasks.items() if task.steps}
    episodes = sum(task.episodes for task in trained.values())
    earned = sum(task.total_return for task in trained.values())
    return Outcome(
        seed=result.seed,
        steps=result.total_steps + unspent,
        reached=result.reached,
        critical_steps=path.steps + unspent,
        source_steps=result.total_steps - result.tasks[result.scenario.target.name].steps,
        seconds=sum(result.seconds.values()),
        first_return=checks[0].mean_return if checks else None,
        final_return=checks[-1].mean_return if checks else None,
        final_success=checks[-1].success_rate if checks else None,
        error=error,
        mean_return=earned / episodes if episodes else None,
        digest=result.digest,
        curve=_changes(checks) if detailed else [],
        training=[(p.step, p.mean_return) for p in result.points if detailed and endless],
        tasks={name: (t.steps, t.mean_return) for name, t in trained.items() if detailed},
    )


def failed(scenario: Scenario, seed: int, error: str) -> Outcome:
    """The outcome of a run of which nothing is known but its error."""
    budget = scenario.file.agenda.budget_steps
    return Outcome(seed, budget, None if scenario.threshold is None else False, budget, error=error)


def _mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return sum(known) / len(known) if known else None


def _changes(checks: list[events.Checked]) -> list[tuple[int, int, float]]:
    points = [(c.target_steps, c.step - c.target_steps, c.mean_return) for c in checks]
    return [p for i, p in enumerate(points) if i == 0 or p[1:] != points[i - 1][1:]]
