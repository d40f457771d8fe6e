"""What the screen knows of a run: a fold of its events, which stays small however long it is."""

from collections import defaultdict, deque
from dataclasses import dataclass, field

from ...engine import events
from ...engine.session import MANUAL_TASK

DECISIONS_KEPT = 500
TRAIL_LENGTH = 6

_TASK_POINTS = 256
_SWITCH_RESOLUTION = 500
"""Switches closer together than this fraction of the run so far are marked as one."""


@dataclass
class Decision:
    """One entry of the log: a reason, a move and a bout, as far as each has happened."""

    step: int
    explained: events.Explained | None = None
    moved: events.Moved | None = None
    began: events.Began | None = None
    outcome: events.Bout | events.Evaluated | events.Intervened | events.Ended | None = None


@dataclass
class TaskStory:
    steps: int = 0
    episodes: int = 0
    successes: int = 0
    bouts: int = 0
    curve: list[tuple[int, float]] = field(default_factory=list)
    """Mean returns against the steps spent on this task."""
    latest: float | None = None

    def plot(self, steps: int, mean_return: float) -> None:
        if not self.curve or steps - self.curve[-1][0] > steps // _TASK_POINTS:
            self.curve.append((steps, mean_return))
        self.latest = mean_return


class RunView:
    """A run's thread may `add` while the screen reads, so readers copy what they loop over."""

    def __init__(self) -> None:
        self.tasks: dict[str, TaskStory] = defaultdict(TaskStory)
        self.trail: deque[str] = deque(maxlen=TRAIL_LENGTH)
        self.decisions: deque[Decision] = deque(maxlen=DECISIONS_KEPT)
        self.training: list[tuple[int, float]] = []
        self.checks: list[events.Checked] = []
        self.switches: list[int] = []
        self.learned: set[str] = set()
        """The tasks where a stop rule has found the agent good enough."""
        self.manual_task: str | None = None
        self.new_budget: int | None = None
        """Once a resumed run has been extended."""
        self.ended: events.Ended | None = None
        self._counted = 0
        """The steps that `tasks` accounts for."""
        self._last_point = self._arrived = 0

    @property
    def here(self) -> str | None:
        return self.trail[-1] if self.trail else None

    def steps_on(self, name: str, now: int) -> int:
        """With those of the bout that is running at step `now`."""
        done = self.tasks[name].steps if name in self.tasks else 0
        return done + (max(0, now - self._counted) if name == self.here else 0)

    def add(self, event: events.Event) -> None:
        match event:
            case events.Explained():
                self.decisions.append(Decision(event.step, event))
            case events.Moved():
                self._move(event)
            case events.Began():
                self._open(event.step).began = event
            case events.Bout():
                self._end_bout(event)
            case events.Point():
                self.training.append((event.step, event.mean_return))
                if self._arrived <= self._last_point:  # or else it mixes several tasks
                    steps = self.steps_on(event.task, event.step)
                    self.tasks[event.task].plot(steps, event.mean_return)
                self._last_point = event.step
            case events.Checked():
                self.checks.append(event)
            case events.Evaluated():
                self._count(event.step - event.steps)
                self.tasks[event.task].steps += event.steps
                self._counted = event.step
                self._open(event.step - event.steps).outcome = event
            case events.Intervened():
                if event.setting == MANUAL_TASK:
                    self.manual_task = None if event.value is None else str(event.value)
                elif event.setting == "budget_steps" and isinstance(event.value, int):
                    self.new_budget = event.value
                self.decisions.append(Decision(event.step, outcome=event))
            case events.Ended():
                self.ended = event
                self.decisions.append(Decision(event.step, outcome=event))

    def _move(self, move: events.Moved) -> None:
        self._count(move.step)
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
        self._count(bout.step)
        task = self.tasks[bout.task]
        task.bouts += 1
        task.episodes += bout.episodes
        task.successes += bout.successes
        earned = bout.mean_return
        if bout.stop in ("converged", "mastered", "share") and bout.returns:
            self.learned.add(bout.task)
            earned = bout.returns[-1]  # the bout's mean is mostly of the time before it had learned
        if earned is not None:
            task.plot(task.steps, earned)
        for decision in reversed(self.decisions):
            # A user's bout has no `began`, and may interrupt one of the policy's.
            chosen = not decision.began and decision.moved if bout.by_user else decision.began
            if chosen and chosen.task == bout.task and not decision.outcome:
                decision.outcome = bout
                return
        self.decisions.append(Decision(bout.step - bout.steps, outcome=bout))

    def _count(self, step: int) -> None:
        if self.here:
            self.tasks[self.here].steps += step - self._counted
        self._counted = step

    def _open(self, step: int) -> Decision:
        """The entry that is still being decided, or else a new one."""
        last = self.decisions[-1] if self.decisions else None
        if last is None or last.began or last.outcome:
            self.decisions.append(last := Decision(step))
        return last
