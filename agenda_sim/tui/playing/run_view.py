"""What the screen knows of a run: a fold of its events, which stays small however long it is."""

import re
from collections import defaultdict, deque
from dataclasses import dataclass, field
from typing import TypeVar

from ...engine import events
from ...engine.session import MANUAL_TASK
from ...graph.task_graph import TaskGraph
from ...learning.tally import TaskFigures
from ...tasks.task import Task

DECISIONS_KEPT = 500
TASKS_KEPT = 10_000
TRAIL_LENGTH = 6
LEARNED_STOPS = "converged", "mastered", "share"
"""The stop rules that find the agent good enough at a task."""

_TASK_POINTS = 32
_RECENT_EPISODES = 10
_SWITCH_RESOLUTION = 500
"""Switches closer together than this fraction of the run so far are marked as one."""
_STATED_EPSILON = re.compile(r"ε = (\d+(?:\.\d+)?)")

T = TypeVar("T")


@dataclass
class Decision:
    """One entry of the log: a reason, a move and a bout, as far as each has happened."""

    step: int
    explained: events.Explained | None = None
    moved: events.Moved | None = None
    began: events.Began | None = None
    outcome: events.Bout | events.Evaluated | events.Intervened | events.Ended | None = None


@dataclass(slots=True)
class TaskView:
    """The training on one task so far."""

    steps: int = 0
    episodes: int = 0
    successes: int = 0
    bouts: int = 0
    trained_at: int = 0
    """The step at which its last bout ended."""
    success_rate: float | None = None
    """The share won of the last ten episodes or so, or of a longer bout. Mastery makes it 1."""
    latest: float | None = None
    """The latest mean return."""
    curve: list[tuple[int, float]] = field(default_factory=list)
    """Mean returns against the steps spent on this task."""

    def count(self, figures: TaskFigures, step: int) -> None:
        """Add a bout that ended at `step`."""
        if figures.episodes:
            before = min(self.episodes, max(0, _RECENT_EPISODES - figures.episodes))
            won = before * (self.success_rate or 0) + figures.successes
            self.success_rate = won / (before + figures.episodes)
        self.steps += figures.steps
        self.episodes += figures.episodes
        self.successes += figures.successes
        self.bouts += 1
        self.trained_at = step

    def plot(self, steps: int, mean_return: float) -> None:
        """Add a point to the curve, whose points thin out as it grows."""
        if not self.curve or steps - self.curve[-1][0] > steps // _TASK_POINTS:
            self.curve.append((steps, mean_return))
        self.latest = mean_return


class RunView:
    """The events of a run so far, as the panels need them.

    The run's thread may `add` while the screen reads, so readers copy what they loop over.
    """

    def __init__(self, graph: TaskGraph) -> None:
        self.graph = graph
        """The scenario's own, which has none of the `added` tasks."""
        self.added: dict[str, Task] = {}
        self.tasks: dict[str, TaskView] = {}
        """The `TASKS_KEPT` that were trained most recently."""
        self.trail: deque[str] = deque(maxlen=TRAIL_LENGTH)
        self.decisions: deque[Decision] = deque(maxlen=DECISIONS_KEPT)
        self.training: list[tuple[int, float]] = []
        self.checks: dict[str, list[events.Checked]] = defaultdict(list)
        self.tests: dict[str, list[events.Tested]] = defaultdict(list)
        self.switches: list[int] = []
        self.changes: list[events.Intervened] = []
        self.learned: set[str] = set()
        """The tasks where a stop rule has found the agent good enough."""
        self.episodes = self.successes = 0
        self.total_return = 0.0
        self.settings: dict[str, float | str | None] = {}
        """The keys of `[agenda]` that a user has changed."""
        self.stated_epsilon: float | None = None
        """The last ε that the policy gave in a reason."""
        self.manual_task: str | None = None
        self.exploring = False
        """Whether the last bout to begin explores from saved states, and does not train."""
        self.ended: events.Ended | None = None
        self._mix: dict[str, float] = {}
        self._suspended: dict[str, float] = defaultdict(float)
        """The steps of a bout that a user has interrupted."""
        self._counted = self._last_point = self._arrived = 0

    @property
    def here(self) -> str | None:
        """The task that the walk stands on."""
        return self.trail[-1] if self.trail else None

    @property
    def mix(self) -> dict[str, float]:
        """Each task's share of the episodes, while a mix is in training."""
        return {} if self.manual_task else self._mix

    def task(self, name: str) -> Task | None:
        """The scenario's task of that name, or an added one that is still kept."""
        return self.graph.named.get(name) or self.added.get(name)

    def steps_on(self, name: str, now: int) -> int:
        """The steps spent on a task, with its share of the bout that is running at step `now`."""
        known = self.tasks.get(name)
        running = self._shares().get(name, 0) * max(0, now - self._counted)
        return (known.steps if known else 0) + round(self._suspended.get(name, 0) + running)

    def add(self, event: events.Event) -> None:
        """Take in the next event."""
        match event:
            case events.Explained():
                self.decisions.append(Decision(event.step, event))
                if stated := _STATED_EPSILON.search(event.reason):
                    self.stated_epsilon = float(stated[1])
            case events.Added():
                self._keep(self.added, event.task, event.to_task(self.task))
            case events.Moved():
                self._move(event)
            case events.Began():
                total = sum(event.mix.values()) if event.mix else 1
                self._mix = {name: weight / total for name, weight in (event.mix or {}).items()}
                self.exploring = event.explores
                self._open(event.step).began = event
            case events.Bout():
                self._end_bout(event)
            case events.Point():
                self.training.append((event.step, event.mean_return))
                if self._arrived <= self._last_point and not self.mix:  # it is of this task alone
                    steps = self.steps_on(event.task, event.step)
                    self._trained(event.task).plot(steps, event.mean_return)
                self._last_point = event.step
            case events.Checked():
                self.checks[event.task].append(event)
            case events.Tested():
                self.tests[event.test].append(event)
            case events.Evaluated():
                self._trained(event.task).steps += event.steps
                self._counted = event.step
                self._open(event.step - event.steps).outcome = event
            case events.Intervened():
                self._intervene(event)
            case events.Ended():
                self.ended = event
                self.decisions.append(Decision(event.step, outcome=event))

    def _intervene(self, change: events.Intervened) -> None:
        if change.setting == MANUAL_TASK:
            if not self.manual_task:
                for name, share in self._shares().items():
                    self._suspended[name] += share * (change.step - self._counted)
                self._counted = change.step
            self.manual_task = None if change.value is None else str(change.value)
        else:
            self.settings[change.setting] = change.value
        self.changes.append(change)
        self.decisions.append(Decision(change.step, outcome=change))

    def _move(self, move: events.Moved) -> None:
        last = self.switches[-1] if self.switches else 0
        if move.step - last > move.step // _SWITCH_RESOLUTION:
            self.switches.append(move.step)
        self.trail.extend(move.route)
        self._arrived = move.step
        decision = self._open(move.step)
        if decision.moved:
            self.decisions.append(decision := Decision(move.step))
        decision.moved = move

    def _end_bout(self, bout: events.Bout) -> None:
        self._counted = bout.step
        if not bout.by_user:
            self._suspended.clear()
        learned = bout.stop in LEARNED_STOPS and not self.mix
        for name, figures in bout.by_task.items():
            task = self._trained(name)
            task.count(figures, bout.step)
            self.episodes += figures.episodes
            self.successes += figures.successes
            self.total_return += figures.total_return
            if learned and name == bout.task and bout.returns:
                self.learned.add(name)
                task.success_rate = 1.0 if bout.stop == "mastered" else task.success_rate
                task.plot(task.steps, bout.returns[-1])  # the mean is mostly of the time before
            elif figures.episodes:
                task.plot(task.steps, figures.total_return / figures.episodes)
        for decision in reversed(self.decisions):
            # A user's bout has no `began`, and may interrupt one of the policy's.
            chosen = not decision.began and decision.moved if bout.by_user else decision.began
            if chosen and chosen.task == bout.task and not decision.outcome:
                decision.outcome = bout
                return
        self.decisions.append(Decision(bout.step - bout.steps, outcome=bout))

    def _shares(self) -> dict[str, float]:
        return self.mix or ({self.here: 1.0} if self.here else {})

    def _trained(self, name: str) -> TaskView:
        if task := self.added.get(name):
            self._keep(self.added, name, task)
        return self._keep(self.tasks, name, self.tasks.get(name) or TaskView())

    def _keep(self, recent: dict[str, T], name: str, value: T) -> T:
        """Make `name` the newest of `recent`, and forget the oldest if there are too many."""
        if len(recent) > TASKS_KEPT // 2:  # until then the order does not matter
            recent.pop(name, None)
        recent[name] = value
        if len(recent) > TASKS_KEPT:
            self.learned.discard(oldest := next(iter(recent)))
            del recent[oldest]
        return value

    def _open(self, step: int) -> Decision:
        """The entry that is still being decided, or else a new one."""
        last = self.decisions[-1] if self.decisions else None
        if last is None or last.began or last.outcome:
            self.decisions.append(last := Decision(step))
        return last
