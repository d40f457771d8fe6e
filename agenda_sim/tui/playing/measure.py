"""What runs are judged by, as a curve and as a last figure."""

from collections.abc import Sequence
from statistics import fmean
from typing import Literal, NamedTuple

from ...engine.events import Checked, Tested
from ...scenario.scenario import Scenario
from ..text.wording import short
from .demonstration import LevelSet
from .run_view import RunView


class Measure(NamedTuple):
    """The return or the share of wins: in training, or as a mean over some targets or tests."""

    kind: Literal["training", "target", "test"]
    names: tuple[str, ...] = ()
    by_wins: bool = False
    goal: float | None = None

    @classmethod
    def on_targets(cls, scenario: Scenario, *names: str) -> "Measure":
        """The measure of these targets, or of all: what their thresholds ask for."""
        names = names or tuple(target.name for target in scenario.targets)
        goals = [goal for name in names if (goal := scenario.thresholds.get(name))]
        by_wins = all(goal.mean_return is None for goal in goals) and bool(goals or scenario.tests)
        levels = [goal.success_rate if by_wins else goal.mean_return for goal in goals]
        known = [level for level in levels if level is not None]
        return cls("target", names, by_wins, fmean(known) if len(known) == len(names) else None)

    @classmethod
    def on_tests(cls, scenario: Scenario) -> "Measure":
        """The measure of all the tests."""
        return cls("test", tuple(test.name for test in scenario.tests), by_wins=True)

    @classmethod
    def on(cls, scenario: Scenario, levels: LevelSet) -> "Measure":
        """The measure of one target or test."""
        if levels.is_test:
            return cls("test", (levels.name,), by_wins=True)
        return cls.on_targets(scenario, levels.name)

    @classmethod
    def deciding(cls, scenario: Scenario) -> "Measure":
        """What says which of two runs did better, where the steps to a threshold do not."""
        if scenario.threshold:
            return cls.on_targets(scenario)
        if scenario.tests:
            return cls.on_tests(scenario)
        return cls("training")

    @property
    def title(self) -> str:
        """Its name in lower case, such as "return on the target"."""
        if self.kind == "training":
            return "return in training"
        where = f"the {self.kind}s" if len(self.names) > 1 else self.names[0]
        return f"{'wins' if self.by_wins else 'return'} on {'the ' * (where == self.kind)}{where}"

    @property
    def heading(self) -> str:
        """Its name at the start of a sentence."""
        return self.title[0].upper() + self.title[1:]

    def curve(self, run_view: RunView) -> list[tuple[int, float]]:
        """Its value against total steps."""
        if self.kind == "training":
            return list(run_view.training)
        found = sorted(
            (each.step, name, self._value(each))
            for name in self.names
            for each in list(self._evaluations(run_view, name))
        )
        latest: dict[str, float] = {}
        points = {}
        for step, name, value in found:
            latest[name] = value
            if len(latest) == len(self.names):
                points[step] = fmean(latest.values())
        return list(points.items())

    def latest(self, run_view: RunView) -> float | None:
        """Its last value. A finished run's training counts all its episodes, as in `compare`."""
        if self.kind == "training" and not run_view.ended:
            return run_view.training[-1][1] if run_view.training else None
        if self.kind == "training":
            return run_view.total_return / run_view.episodes if run_view.episodes else None
        found = [self._evaluations(run_view, name) for name in self.names]
        return fmean(self._value(each[-1]) for each in found) if all(found) else None

    def shown(self, value: float) -> str:
        """`value` as text."""
        return f"{value:.0%}" if self.by_wins else short(value)

    def _evaluations(self, run_view: RunView, name: str) -> Sequence[Checked | Tested]:
        return (run_view.tests if self.kind == "test" else run_view.checks).get(name, [])

    def _value(self, found: Checked | Tested) -> float:
        return found.success_rate if self.by_wins else found.mean_return
