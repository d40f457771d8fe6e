"""The state of one run, and all that spends experience. A policy sees it only through `Agenda`."""

import math
import time
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from ..errors import AgendaSimError
from ..graph.task_graph import TaskGraph
from ..learning.learner import Evaluation, Learner
from ..learning.tally import NEVER, Stop, Tally
from ..tasks.domain import Domain
from ..tasks.streams import derive_seed
from ..tasks.task import Task
from . import events
from .curves import Schedule, next_point
from .evaluator import Test
from .settings import AgendaSettings, EvaluationSettings, SourceSettings, Threshold

MANUAL_TASK = "wheel"

_SLICE_SECONDS = 0.02

Callback = Callable[["Session"], int | None]
"""Called before each slice of training, and once the budget is spent. It may wait, intervene, or
raise to stop the run, and may return the most steps that the slice can take."""


@dataclass(frozen=True)
class Plan:
    """All that the engine needs of a scenario."""

    domain: Domain
    graph: TaskGraph
    agenda: AgendaSettings
    sources: SourceSettings
    evaluation: EvaluationSettings
    thresholds: Mapping[str, Threshold]
    """By the name of each target. Empty if the run has no threshold."""
    tests: Sequence[Test] = ()

    @property
    def threshold(self) -> Threshold | None:
        return self.thresholds.get(self.graph.target.name)


class Session:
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
        self.settings = plan.agenda
        """As a user's interventions have left them."""
        self.steps = 0
        self.reached = False
        self.position: Task | None = None
        """None until the walk has started."""
        self.manual_task: Task | None = None
        """The task that a user has chosen, while the policy waits."""
        self.seconds: dict[str, float] = defaultdict(float)
        """Clock time spent training on each task."""
        self.schedule = Schedule()
        self.paused: Tally | None = None
        """The policy's bout, while it waits for the callbacks. A run can be resumed from there."""
        self.callbacks = list(callbacks)
        self._listeners = listeners
        self._evaluation_seed = derive_seed(seed, "evaluation")
        self._slice_steps = 1_000

    @property
    def ending(self) -> str:
        """Why the run is over, or an empty string."""
        if self.reached:
            return "threshold"
        return "budget" if self.steps >= self.settings.budget_steps else ""

    def emit(self, event: events.Event) -> None:
        for listener in self._listeners:
            listener(event)

    def move(self, task: Task, by_user: bool = False) -> float:
        """Walk to `task` along the graph, and return the switch cost paid."""
        if task is self.position:
            return 0.0
        route, length = self.plan.graph.route(self.position, task) if self.position else ([task], 0)
        self.position = task
        cost = self.settings.switch_cost * length
        self.emit(events.Moved(self.steps, task.name, [hop.name for hop in route], cost, by_user))
        return cost

    def train(self, task: Task, stop: Stop, sources: Sequence[Task] | None) -> events.Bout:
        """One bout on `task`, where the walk stands."""
        tally = self._begin(task, stop, sources)
        self._enter(task, sources)
        return self._carry_on(task, stop, tally)

    def evaluate(self, task: Task, episodes: int) -> events.Evaluated:
        """An evaluation whose steps count as experience."""
        found = self._play_greedily(task, episodes, self._evaluation_seed + 2 * self.steps + 1)
        self.steps += found.steps
        event = events.Evaluated(
            self.steps, task.name, found.steps, episodes, found.mean_return, found.success_rate
        )
        self.emit(event)
        self._last_call()
        return event

    def intervene(self, setting: str, value: float | str | None) -> None:
        """Change a key of `[agenda]`, or the `MANUAL_TASK`, in mid-run, from a callback."""
        if setting == MANUAL_TASK:
            self.manual_task = None if value is None else self.plan.graph.task(str(value))
        else:
            self.settings = AgendaSettings.parse(self.settings.model_dump() | {setting: value})
        self.emit(events.Intervened(self.steps, setting, value))

    def count_late(self, task: Task, tally: Tally) -> None:
        """Count episodes that ended after their bout had."""
        self.steps += tally.steps
        self._finish(task, tally, "late")

    def stop_checking(self) -> None:
        """Make no free evaluations: the learner has no greedy policy to play."""
        self.schedule.next_check = NEVER

    def _begin(self, task: Task, stop: Stop, sources: Sequence[Task] | None) -> Tally:
        rules = {rule: amount for rule, amount in zip(stop._fields, stop, strict=True) if amount}
        names = None if sources is None else [source.name for source in sources]
        self.emit(events.Began(self.steps, task.name, rules, names))
        return Tally(stop, self.plan.domain.game(task).max_return if stop.share else math.inf)

    def _carry_on(self, task: Task, stop: Stop, tally: Tally) -> events.Bout:
        while not (why := self._stopped(stop, tally)):
            allowed = self._pace(tally)
            if self.manual_task is not None:
                self._train_manually(task, tally, allowed)
            elif not self.ending:
                self._train_slice(task, tally, min(allowed, (stop.steps or NEVER) - tally.steps))
        return self._finish(task, tally, why)

    def _pace(self, bout: Tally | None = None) -> int:
        allowed, self.paused = self._slice_steps, bout
        try:
            for callback in self.callbacks:
                allowed = min(allowed, callback(self) or NEVER)
        finally:
            self.paused = None
        return allowed

    def _last_call(self, bout: Tally | None = None) -> None:
        """Let a callback raise a spent budget, before the policy can learn that it was spent."""
        if self.ending == "budget":
            self._pace(bout)

    def _stopped(self, stop: Stop, tally: Tally) -> str:
        self._last_call(None if self.manual_task else tally)
        if self.reached:
            return "threshold"
        if stop.steps and tally.steps >= stop.steps and not tally.fired:
            return "cap" if stop.converged or stop.mastered or stop.share else "steps"
        return tally.fired or self.ending

    def _train_manually(self, task: Task, suspended: Tally, allowed: int) -> None:
        """Train where the user says until they hand back, then return to the policy's `task`."""
        self.schedule.window.add(suspended)
        while (chosen := self.manual_task) and not self.ending:
            self.move(chosen, by_user=True)
            tally = Tally(Stop())
            self._enter(chosen, None)
            while self.manual_task is chosen and not self.ending:
                self._train_slice(chosen, tally, allowed)
                allowed = 0 if self.reached else self._pace()
            self._finish(chosen, tally, self.ending or "user", by_user=True)
        self.schedule.window.add(suspended, -1)
        if not self.ending:
            self.move(task, by_user=True)
            self._enter(task, None)

    def _enter(self, task: Task, sources: Sequence[Task] | None) -> None:
        self.learner.enter(task, sources)
        if task is self.plan.graph.target and self.schedule.next_check == 0:
            self._check()  # the jump start

    def _train_slice(self, task: Task, tally: Tally, allowed: int) -> None:
        schedule, on_target = self.schedule, task is self.plan.graph.target
        steps = min(allowed, self.settings.budget_steps - self.steps)
        steps = min(steps, max(1, schedule.next_point - self.steps))
        if on_target:
            steps = min(steps, schedule.next_check - schedule.target_steps)

        before, started = tally.steps, time.perf_counter()
        self.learner.train(tally, steps)
        taken, seconds = tally.steps - before, time.perf_counter() - started
        if not (taken or tally.fired or self.ending):
            raise AgendaSimError(
                "the learner's train() took no steps; report each with tally.add_steps"
            )
        self.steps += taken
        self.seconds[task.name] += seconds
        if taken >= self._slice_steps or seconds > 2 * _SLICE_SECONDS:
            # Short slices keep Ctrl-C and the screen responsive, and never change a result.
            self._slice_steps = 1 + int(taken * min(8, _SLICE_SECONDS / (seconds or 1e-9)))

        if self.steps >= schedule.next_point:
            schedule.next_point = next_point(self.steps)
            if (mean := schedule.window.close(tally)) is not None:
                self.emit(events.Point(self.steps, task.name, _finite(mean, "return")))
        if on_target:
            schedule.target_steps += taken
            if schedule.target_steps >= schedule.next_check:
                self._check()

    def _check(self) -> None:
        """Evaluate on the target for free. Without a threshold, only the curve's points need it."""
        plan, schedule = self.plan, self.schedule
        done = schedule.target_steps
        every, seed = plan.evaluation.every_steps, self._evaluation_seed + 2 * done
        found = self._play_greedily(plan.graph.target, plan.evaluation.episodes, seed)
        self.reached = plan.threshold is not None and plan.threshold.met_by(found)
        if self.reached or done >= schedule.next_shown_check:
            schedule.next_shown_check = next_point(done, every)
            self.emit(events.Checked(self.steps, done, found.mean_return, found.success_rate))
        following = (done // every + 1) * every
        schedule.next_check = following if plan.threshold else schedule.next_shown_check

    def _play_greedily(self, task: Task, episodes: int, seed: int) -> Evaluation:
        """A user's learner may answer with a plain tuple, of NumPy's numbers."""
        earned, won, steps = self.learner.evaluate(task, episodes, seed)
        return Evaluation(_finite(earned, "return"), _finite(won, "success rate"), int(steps))

    def _finish(self, task: Task, tally: Tally, why: str, by_user: bool = False) -> events.Bout:
        self.schedule.window.add(tally)
        steps, (episodes, earned) = tally.steps, tally.earnings
        bout = events.Bout(
            step=self.steps,
            task=task.name,
            stop=why,
            steps=steps,
            episodes=episodes,
            successes=int(tally.record["successes"]),
            mean_return=_finite(earned, "return") / episodes if episodes else None,
            td_error=_finite(tally.record["total_td_error"], "TD error") / steps if steps else 0.0,
            returns=tally.returns,
            by_user=by_user,
        )
        self.emit(bout)
        return bout


def _finite(number: float, what: str) -> float:
    if not math.isfinite(number):
        raise AgendaSimError(f"the learner reported a {what} of {number}")
    return float(number)
