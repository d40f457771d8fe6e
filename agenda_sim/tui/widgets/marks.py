"""What a run adds to a layout of its tasks: where it trains, and how it does at each place."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import islice
from statistics import fmean
from typing import NamedTuple

from ...tasks.task import Task
from ..playing.run_view import RunView, TaskView
from .layout import Layout, Place
from .shading import RETURN, STEPS, Shading

ADDED_SHOWN = 400

_TASKS_AVERAGED = 8
"""A part of an open space is judged by so many of its tasks, those trained last."""


class Progress(NamedTuple):
    """How the agent does everywhere. It takes a pass over every task that the view keeps."""

    shading: Shading = Shading()
    latest: Mapping[Place, Task] = {}
    """The task that was trained last at each place."""
    frontiers: Mapping[str, Mapping[int, float]] = {}
    """The share of wins in each part of an open space's further axes, by feature."""


class Marks(NamedTuple):
    """All that the graph or the heat map shows of a run at one step."""

    trail: Sequence[Task] = ()
    """The last tasks of the walk. It stands on the last."""
    selected: Task | None = None
    progress: Progress = Progress()
    mix: Mapping[Place, float] = {}
    """Each place's share of the episodes, while a mix is in training."""
    advisers: Sequence[Task] = ()
    """The tasks whose advice the present bout takes."""
    added: Sequence[Task] = ()
    """The newest of the added tasks that the layout has no cell for."""

    @property
    def here(self) -> Task | None:
        """The one task in training. A mix has none."""
        return self.trail[-1] if self.trail and not self.mix else None


def progress_of(run_view: RunView, layout: Layout, measure: str, now: int) -> Progress:
    """The `measure` at each place, at step `now`."""
    views = run_view.tasks.copy()
    running = [name for name in run_view.mix or [run_view.here] if name]
    views |= {
        name: TaskView() for name in running if name not in views and run_view.steps_on(name, now)
    }
    at: dict[Place, list[TaskView]] = defaultdict(list)
    along: list[dict[int, list[TaskView]]] = [defaultdict(list) for _ in layout.bins[2:]]
    latest: dict[Place, Task] = {}
    steps: dict[Place, float | None] = {}
    for name, view in sorted(views.items(), key=lambda item: item[1].trained_at):
        if task := run_view.task(name):
            latest[place := layout.place_of(task)] = task
            at[place].append(view)
            if measure == STEPS:
                steps[place] = (steps.get(place) or 0) + run_view.steps_on(name, now)
            for bins, parts in zip(layout.bins[2:], along, strict=True):
                parts[bins.part_of(task)].append(view)
    values = steps if measure == STEPS else {p: _recent(v, measure) for p, v in at.items()}
    frontiers = {
        bins.feature: {
            p: won for p, v in parts.items() if (won := _recent(v, count=32)) is not None
        }
        for bins, parts in zip(layout.bins[2:], along, strict=True)
    }
    return Progress(Shading(measure, values), latest, frontiers)


def marks_of(run_view: RunView, layout: Layout, progress: Progress, selected: Task | None) -> Marks:
    """Where the run trains now. This is quick, however many tasks it has."""

    def known(names: Sequence[str]) -> list[Task]:
        return [task for name in names if (task := run_view.task(name))]

    mix: dict[Place, float] = defaultdict(float)
    for name, share in run_view.mix.items():
        for task in known([name]):
            mix[layout.place_of(task)] += share
    began = run_view.decisions[-1].began if run_view.decisions else None
    advisers = known(began.sources or ()) if began else []
    added = [] if layout.bins else list(run_view.added.values())[-ADDED_SHOWN:]
    return Marks(known(list(run_view.trail)), selected, progress, dict(mix), advisers, added)


def _recent(views: list[TaskView], measure: str = "", count: int = _TASKS_AVERAGED) -> float | None:
    """The mean return or share of wins of the last `views` in which an episode has ended."""
    values = (view.latest if measure == RETURN else view.success_rate for view in reversed(views))
    last = list(islice((value for value in values if value is not None), count))
    return fmean(last) if last else None
