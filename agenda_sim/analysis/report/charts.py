"""Every kind of chart, by name. To add one, write its function and list it here."""

from typing import Any

from matplotlib.figure import Figure

from ...errors import AgendaSimError, match_name
from ..compare.findings import Findings
from . import curriculum, curves, intervals, task_space, timeline
from .chart import Drawer, Subject
from .style import styled

OF_ALL_SCENARIOS: dict[str, Drawer] = {
    "ranking": intervals.ranking,
    "scenarios": intervals.by_scenario,
}
OF_ONE_SCENARIO: dict[str, Drawer] = {
    "tests": curves.test_curves,
    "curves": curves.learning_curves,
    "training": curves.training_curves,
    "reached": curves.share_reached,
    "time-on-tasks": timeline.time_on_tasks,
    "task-matrix": timeline.task_matrix,
    "task-space": task_space.steps_in_space,
    "task-returns": task_space.returns_in_space,
    "distance": task_space.return_by_distance,
    "curriculum": curriculum.curriculum,
}


def plot(found: Findings, kind: str | None, scenario: str | None, style: Any) -> Figure:
    """The figure of that kind, or else the first that has something to show."""
    drawers = OF_ONE_SCENARIO | OF_ALL_SCENARIOS
    kinds = list(drawers) if kind is None else [match_name("kind of figure", str(kind), drawers)]
    if kind is None and scenario is None and len(found.outcomes) > 1:
        kinds = ["scenarios"]
    name = match_name("scenario", scenario or next(iter(found.outcomes)), found.outcomes)
    with styled(style):
        for each in kinds:
            if chart := drawers[each](Subject(found, name)):
                chart.figure.draw_without_rendering()  # Matplotlib makes its ticks only now
                return chart.figure
    raise AgendaSimError(f"these runs have nothing to show in {kind or 'any'} figure")
