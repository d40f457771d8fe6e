"""The charts of one run: its training, its targets and its tests."""

from bisect import bisect_right
from itertools import cycle, product

from textual.app import ComposeResult
from textual.containers import Container

from ...engine.events import Intervened
from ...engine.session import MANUAL_TASK
from ...scenario.scenario import Scenario
from ..playing.measure import Measure
from ..playing.run_view import RunView
from .chart import Chart, Plot, Series

_CHANGE_LABELS = {"epsilon": "ε", "switch_cost": "cost", "budget_steps": "budget"}


def until(points: list[tuple[int, float]], step: int) -> list[tuple[int, float]]:
    """The part of a curve up to `step`."""
    return points[: bisect_right(points, step, key=lambda point: point[0])]


class Curves(Container):
    """A chart for the training, one for the targets, and one for the tests if there are any."""

    def __init__(self, scenario: Scenario, id: str) -> None:
        super().__init__(id=id, classes="-tested" * bool(scenario.tests))
        self.last_run: RunView | None = None
        self._training_goal = scenario.threshold and scenario.threshold.mean_return
        self._charts = {
            Measure("training"): Chart("training"),
            Measure.on_targets(scenario): Chart("targets"),
        }
        if scenario.tests:
            self._charts[Measure.on_tests(scenario)] = Chart("tests")

    def compose(self) -> ComposeResult:
        yield from self._charts.values()

    def show(self, run_view: RunView, scratch: RunView | None, now: int) -> None:
        """Draw the run up to step `now`. Once it has ended, all of scratch is drawn too."""
        changes = [(change.step, _label(change)) for change in list(run_view.changes)]
        for measure, chart in self._charts.items():
            palette, reach, series = chart.palette, now, []
            if self.last_run:
                series.append(Series("last run", palette.faint, measure.curve(self.last_run), ""))
            if measure.kind == "training":
                series.append(Series("", palette.agent, measure.curve(run_view)))
                plot = Plot(series, now, self._training_goal, list(run_view.switches), changes)
            else:
                if scratch:
                    points = measure.curve(scratch)
                    points = points if run_view.ended else until(points, now)
                    series.append(Series("scratch", palette.muted, points, ""))
                    reach = max(now, points[-1][0] if points else 0)
                series += reversed(_each(measure, run_view, chart))
                plot = Plot(series, reach, measure.goal, (), changes, measure.by_wins)
                plot = plot._replace(waiting="Not evaluated yet")
            chart.entitle(measure.heading)
            chart.show(plot)


def _each(measure: Measure, run_view: RunView, chart: Chart) -> list[Series]:
    """A curve for each target or test of `measure`, or their mean if the chart is too small."""
    names, colours = measure.names, chart.palette.curves
    if len(names) == 1 or not chart.has_room_for([*names, "scratch"]):
        name = "this run" if len(names) == 1 else f"mean of {len(names)}"
        return [Series(name, colours[0], measure.curve(run_view))]
    looks = cycle(product("●◆■", colours))
    return [
        Series(name, colour, measure._replace(names=(name,)).curve(run_view), end)
        for name, (end, colour) in zip(names, looks, strict=False)
    ]


def _label(change: Intervened) -> str:
    if change.setting == MANUAL_TASK:
        return "manual" if change.value else "policy"
    value = f"{change.value:g}" if isinstance(change.value, int | float) else "own"
    return f"{_CHANGE_LABELS.get(change.setting, change.setting)} {value}"
