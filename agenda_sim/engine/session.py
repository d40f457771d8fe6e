"""A session: the state of one run, and all that spends experience."""

import math
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Protocol

import msgspec
import numpy as np

from ..errors import AgendaSimError
from ..graph.growing import GrowingGraph
from ..learning import interrupts
from ..learning.interrupts import Stopped
from ..learning.learner import Lagging, Learner, Mixing
from ..learning.tally import NEVER, Stop, Tally, TaskFigures
from ..tasks.task import Task
from . import events
from .bouts import RunningBout
from .curves import FIRST_GAP_STEPS, RecentEpisodes, next_point
from .evaluator import Evaluator, Schedule, finite
from .exploration import Exploration, Explorer
from .mixing import EpisodeMixer
from .plan import Plan
from .settings import AgendaSettings

MANUAL_TASK = "wheel"
"""The setting, as recordings name it, by which a user chooses the task."""

_SLICE_SECONDS = 0.02
_SHORT_SLICE_STEPS = 200

Callback = Callable[["Session"], int | None]
"""Called before each slice of training, and once the budget is spent. It may wait, intervene or
stop the run, and may return the most steps that the slice can take."""


class SessionState(msgspec.Struct):
    """What a session holds in the middle of a bout, besides its learner and the bout's tally."""

    steps: int
    seconds: dict[str, float]
    recent: RecentEpisodes
    next_point: int
    schedule: Schedule
    figures: dict[str, TaskFigures]


class RecordedResults(Protocol):
    """A source of results that were found before, which a session uses instead of its learner."""

    def recall_bout(self, session: "Session", bout: RunningBout) -> events.Bout | None:
        """Emit the bout's events. If the record ends within it, restore `session` and give None."""

    def recall_evaluation(self, task: Task, episodes: int) -> events.Evaluated | None: ...


class Session:
    """One run in progress. A policy sees it only through `Agenda`."""

    def __init__(
        self,
        plan: Plan,
        learner: Learner,
        seed: int,
        listeners: Sequence[events.Listener] = (),
        callbacks: Sequence[Callback] = (),
    ) -> None:
        self.plan = plan
        self.learner = learner
        self.seed = seed
        self.graph = GrowingGraph(plan.graph)
        self.evaluator = Evaluator(plan, learner, seed, self.emit)
        self.settings = plan.agenda
        """As a user's interventions have left them."""
        self.steps = 0
        self.position: Task | None = None
        """None until the walk has started."""
        self.manual_task: Task | None = None
        """The task that a user has chosen, while the policy waits."""
        self.seconds: dict[str, float] = defaultdict(float)
        """Clock time spent training at each position."""
        self.listeners = list(listeners)
        self.callbacks = list(callbacks)
        self.recorded: RecordedResults | None = None
        self.stop_request = threading.Event()
        self.can_explore = True
        """False where every step must be taken by a user's own loop."""
        self.player: object = learner
        """The learner, or the explorer while that takes the steps."""
        self._explorers: dict[Task, Explorer] = {}
        self._trainer = learner if isinstance(learner, Mixing) else EpisodeMixer(learner, seed)
        self._paused: RunningBout | None = None
        self._recent, self._next_point = RecentEpisodes(), FIRST_GAP_STEPS
        self._slice_steps = 1_000

    @property
    def reached(self) -> bool:
        return self.evaluator.reached

    @property
    def ending(self) -> str:
        """Why the run is over, or an empty string."""
        if self.evaluator.reached:
            return "threshold"
        return "budget" if self.steps >= self.settings.budget_steps else ""

    @property
    def waiting_bout(self) -> Tally | None:
        """The tally of the policy's bout, while that waits for a callback."""
        return self._paused.tally if self._paused else None

    def emit(self, event: events.Event) -> None:
        if self.stop_request.is_set():
            raise Stopped
        for listener in self.listeners:
            listener(event)

    def add_task(self, task: Task, states: Sequence[int] = ()) -> None:
        self.graph.add(task)
        self.emit(events.Added.of(self.steps, task, states))

    def move(self, task: Task, by_user: bool = False) -> float:
        """Walk to `task` along the graph, and return the switch cost paid."""
        if task is self.position:
            return 0.0
        route, length = self.graph.route(self.position, task) if self.position else ([task], 0)
        self.position = task
        cost = self.settings.switch_cost * length
        self.emit(events.Moved(self.steps, task.name, [hop.name for hop in route], cost, by_user))
        return cost

    def train(
        self,
        task: Task,
        stop: Stop,
        sources: Sequence[Task] | None,
        mix: Mapping[Task, float] | None = None,
    ) -> events.Bout:
        """One bout on `task`, where the walk stands, or on a `mix` that holds it."""
        games = map(self.plan.domain.game, mix or [task])
        tally = Tally(stop, max(game.max_return for game in games) if stop.share else math.inf)
        bout = RunningBout(task, stop, tally, mix, self.graph.targets)
        return self._play(bout, sources)

    def explorer(self, task: Task) -> Explorer:
        """The explorer of `task`. It raises if the task's states cannot be saved."""
        if not self.can_explore:
            raise AgendaSimError("every step is taken by your own training loop")
        if task not in self._explorers:
            self._explorers[task] = Explorer(self.plan.domain, task, self.seed)
        return self._explorers[task]

    def explore(self, task: Task, steps: int) -> Exploration:
        """One bout of exploring `task`, where the walk stands."""
        explorer, stop = self.explorer(task), Stop(steps)
        explorer.news = ""
        bout = RunningBout(task, stop, Tally(stop), explorer=explorer)
        spent = self._play(bout, None).steps
        while bout.tally.steps < spent and not explorer.news:  # a record holds no states
            explorer.train(bout.tally, min(spent - bout.tally.steps, _SHORT_SLICE_STEPS))
            interrupts.check()
        return explorer.findings()

    def _play(self, bout: RunningBout, sources: Sequence[Task] | None) -> events.Bout:
        stop, tally = bout.stop, bout.tally
        self.emit(bout.began(self.steps, sources))
        if self.recorded is None:
            self._enter(bout, sources)
        elif recalled := self.recorded.recall_bout(self, bout):
            return recalled
        while not (why := self._why_ended(bout)):
            allowed = self._call_back(bout)
            if self.manual_task is not None:
                self._train_manually(bout, allowed)
            elif not self.ending:
                self._train_slice(bout, min(allowed, (stop.steps or NEVER) - tally.steps))
        return self._finish(bout, why)

    def evaluate(self, task: Task, episodes: int) -> events.Evaluated:
        """An evaluation whose steps count as experience."""
        event = self.recorded.recall_evaluation(task, episodes) if self.recorded else None
        if event is None:
            earned, won, steps = self.evaluator.play_for_policy(task, episodes, self.steps)
            event = events.Evaluated(self.steps + steps, task.name, steps, episodes, earned, won)
        self.steps = event.step
        self.emit(event)
        self._last_call()
        return event

    def intervene(self, setting: str, value: float | str | None) -> None:
        """Change a key of `[agenda]`, or the `MANUAL_TASK`, in mid-run, from a callback."""
        if setting == MANUAL_TASK:
            self.manual_task = None if value is None else self.graph.task(str(value))
        else:
            self.settings = AgendaSettings.parse(self.settings.model_dump() | {setting: value})
        self.emit(events.Intervened(self.steps, setting, value))

    def end(self) -> None:
        """End the run here, as if its budget were spent."""
        self.settings = self.settings.model_copy(update={"budget_steps": self.steps})

    def count_late(self) -> None:
        """Count the episodes that ended after their bout had, in one last bout for each task."""
        late = self.learner.late_episodes() if isinstance(self.learner, Lagging) else {}
        for task, tally in late.items():
            if tally.steps:
                self.steps += tally.steps
                self._finish(RunningBout(task, Stop(), tally), "late")

    def save(self) -> tuple[SessionState, Tally] | None:
        """The state, if a callback asks in a bout of the policy's, from which a run can go on."""
        mixed = isinstance(self._trainer, EpisodeMixer) and self._trainer.has_mixed
        if self._paused is None or self._paused.explorer or self.manual_task or mixed:
            return None
        curves = self._recent, self._next_point, self.evaluator.schedule
        state = SessionState(self.steps, dict(self.seconds), *curves, self._paused.figures)
        return state, self._paused.tally

    def restore(self, state: SessionState, bout: RunningBout) -> None:
        """Go on from `state`, with the learner, and no longer from a record."""
        self.steps, self._recent, self._next_point = state.steps, state.recent, state.next_point
        self.evaluator.schedule, bout.figures = state.schedule, state.figures
        self.seconds.update(state.seconds)
        self.recorded = None

    def _call_back(self, bout: RunningBout | None = None) -> int:
        allowed, self._paused = self._slice_steps, bout
        try:
            for callback in self.callbacks:
                allowed = min(allowed, callback(self) or NEVER)
        finally:
            self._paused = None
        if self.stop_request.is_set():
            raise Stopped
        return allowed

    def _last_call(self, bout: RunningBout | None = None) -> None:
        """Let a callback raise a spent budget, before the policy can learn that it was spent."""
        if self.ending == "budget":
            self._call_back(bout)

    def _why_ended(self, bout: RunningBout) -> str:
        self._last_call(bout)
        return "threshold" if self.evaluator.reached else bout.fired or self.ending

    def _train_manually(self, suspended: RunningBout, allowed: int) -> None:
        """Train where the user says until they hand back, then return to the policy's bout."""
        self._recent.add(suspended.tally)
        suspended.count(self._trainer.task_figures())
        while (chosen := self.manual_task) and not self.ending:
            self.move(chosen, by_user=True)
            bout = RunningBout(chosen, Stop(), Tally(Stop()), None, self.graph.targets)
            self._enter(bout, None)
            while self.manual_task is chosen and not self.ending:
                self._train_slice(bout, allowed)
                allowed = 0 if self.reached else self._call_back()
            self._finish(bout, self.ending or "user", by_user=True)
        self._recent.add(suspended.tally, -1)
        if not self.ending:
            self.move(suspended.task, by_user=True)
            self._enter(suspended, None)

    def _enter(self, bout: RunningBout, sources: Sequence[Task] | None) -> None:
        player = bout.explorer or self.learner
        if player is not self.player:  # the two differ greatly in speed
            self.player, self._slice_steps = player, min(self._slice_steps, _SHORT_SLICE_STEPS)
        if bout.explorer is None and (bout.mix is None or sources is not None):
            self._trainer.enter(bout.task, sources)
        if bout.mix is not None:
            weights = np.fromiter(bout.mix.values(), np.float64)
            self._trainer.enter_mix(list(bout.mix), weights / weights.sum())
        self.evaluator.arrive(self.steps, bout.targets)
        self.evaluator.evaluate_if_due(self.steps, bool(bout.targets))

    def _train_slice(self, bout: RunningBout, allowed: int) -> None:
        tally, on_target = bout.tally, bool(bout.targets)
        steps = min(
            allowed,
            self.settings.budget_steps - self.steps,
            max(1, self._next_point - self.steps),
            self.evaluator.steps_allowed(self.steps, on_target),
        )
        before, started = tally.steps, time.perf_counter()
        (bout.explorer or self._trainer).train(tally, steps)
        taken, seconds = tally.steps - before, time.perf_counter() - started
        if not (taken or bout.fired or self.ending):
            raise AgendaSimError(
                "the learner's train() took no steps; report each with tally.add_steps"
            )
        self.steps += taken
        self.seconds[bout.task.name] += seconds
        if taken >= self._slice_steps or seconds > 2 * _SLICE_SECONDS:
            # Short slices keep Ctrl-C and the screen responsive, and never change a result.
            self._slice_steps = 1 + int(taken * min(8, _SLICE_SECONDS / (seconds or 1e-9)))

        if self.steps >= self._next_point:
            self._next_point = next_point(self.steps)
            if (mean := self._recent.close(tally)) is not None:
                self.emit(events.Point(self.steps, bout.task.name, finite(mean, "return")))
        if on_target:
            self.evaluator.schedule.target_steps += taken
        self.evaluator.evaluate_if_due(self.steps, on_target)

    def _finish(self, bout: RunningBout, why: str, by_user: bool = False) -> events.Bout:
        self._recent.add(bout.tally)
        bout.count(self._trainer.task_figures())
        self.emit(event := bout.ended(self.steps, why, by_user))
        return event
