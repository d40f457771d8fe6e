"""What a policy sees and does. A policy is a plain function of an `Agenda`."""

import inspect
import math
from collections import deque
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext, suppress
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import AgendaSimError
from ..graph.curriculum import Curriculum
from ..graph.growing import GrowingGraph
from ..graph.potential import potential
from ..learning.tally import Stop
from ..tasks.streams import derive_seed
from ..tasks.task import Task
from ..tasks.user_code import describe, own_lines
from . import events
from .session import Session
from .settings import MAX_STEPS, AgendaSettings
from .watchdog import Stalled, Watchdog

BOUTS_KEPT = 10_000
MAX_IDLE_CALLS = 100_000

_NUMBER = int, float, np.integer, np.floating


class RunEnded(BaseException):
    """Unwinds the policy. Like `SystemExit`, it passes through `except Exception`."""


class Agenda:
    """A position on the task graph, a learner and a budget, with the two options of the SMDP.

    Wherever a task is asked for, its name will do.
    """

    def __init__(self, session: Session) -> None:
        self._session = session
        self._graph = session.plan.graph
        self._history: deque[events.Bout] = deque(maxlen=BOUTS_KEPT)
        self._trained: set[Task] = set()
        self._idle_calls = 0
        self._watchdog = Watchdog(session.settings.think_seconds)
        self.tasks: Sequence[Task] = self._graph.tasks
        """Every task. The target is last."""
        self.pool: Sequence[Task] = self._graph.pool
        """Every task but the target."""
        self.target: Task = self._graph.target

    @property
    def position(self) -> Task:
        """Where the walk stands: the target, before it has started."""
        return self._session.position or self.target

    @property
    def steps(self) -> int:
        """The experience spent so far."""
        return self._session.steps

    @property
    def settings(self) -> AgendaSettings:
        """The scenario's `[agenda]` table. A user may change it in mid-run, so read it afresh."""
        return self._session.settings

    @property
    def options(self) -> Mapping[str, Any]:
        """The scenario's `[agenda.options]` table."""
        return self.settings.options

    @property
    def source_rule(self) -> Mapping[str, Any]:
        """The scenario's `[sources]` table, for `train(**agenda.source_rule)`."""
        return self._session.plan.sources.rule

    @property
    def history(self) -> Sequence[events.Bout]:
        """The policy's last 10,000 bouts, oldest first."""
        return list(self._history)

    @property
    def curriculum(self) -> Curriculum:
        return self._graph.curriculum

    @cached_property
    def rng(self) -> np.random.Generator:
        """The policy's own generator. Draw from no other, and the run can be repeated."""
        return np.random.default_rng(derive_seed(self._session.seed, "policy"))

    def task(self, name: Task | str) -> Task:
        return self._graph.task(name)

    def neighbours(self, task: Task | str | None = None, reach: int = 1) -> list[Task]:
        """The other tasks at most `reach` edges from `task`, or from here."""
        return GrowingGraph(self._graph).neighbours(self.task(task or self.position), reach)

    def potential(self, source: Task | str, destination: Task | str | None = None) -> float:
        """Transfer potential (Eq. 6) for `destination`, or for the target."""
        return potential(self.task(source), self.task(destination or self.target))

    def switch_costs(self) -> NDArray[np.float64]:
        """What a move from here to each of `tasks` would cost."""
        if self._session.position is None:
            return np.zeros(len(self.tasks))
        return self.settings.switch_cost * self._graph.distances(self.position)

    def explain(self, reason: str, values: Mapping[str, float | None] | None = None) -> None:
        """Say why the next choice is made, and what some options are worth, for the screen."""
        self._count_call()
        weighed = {
            name.name if isinstance(name, Task) else str(name): float(value)
            for name, value in (values or {}).items()
            if value is not None and math.isfinite(value)
        }
        self._session.emit(events.Explained(self.steps, str(reason), weighed))

    def move(self, task: Task | str) -> float:
        """Go to `task` by the shortest route, and return the switch cost. It takes no steps."""
        self._count_call()
        return self._session.move(self.task(task))

    def train(
        self,
        *,
        steps: int | None = None,
        episodes: int | None = None,
        converged: int | None = None,
        mastered: int | None = None,
        share: float | None = None,
        sources: Iterable[Task | str] | None = None,
    ) -> events.Bout:
        """Train here until the first of the rules given fires, or else until the run ends.

        `converged` is so many episodes in a row won with the same length; `mastered`, won without
        changing a greedy action; `share`, one episode earning that share of the maximum return. On
        a source, these three are capped at `sources.cap_steps` unless `steps` is given.

        The learner carries on with what it knows, unless `sources` is given: then it starts from
        the sum of the values that it had on leaving those tasks, or from nothing if it is empty.
        """
        self._count_call()
        task = self.position
        if steps is None and (converged or mastered or share) and task is not self.target:
            steps = self._session.plan.sources.cap_steps
        if share is not None and not (isinstance(share, _NUMBER) and 0 < share <= 1):
            raise AgendaSimError(f"share should be above 0 and at most 1, found {share!r}")
        stop = Stop(
            _count("steps", steps),
            _count("episodes", episodes),
            _count("converged", converged),
            _count("mastered", mastered),
            share and float(share),
        )
        advisers = None if sources is None else self._advisers(sources)
        self._session.move(task)
        with self._watchdog.paused():
            bout = self._session.train(task, stop, advisers)
        self._history.append(bout)
        self._trained.add(task)
        self._spent()
        return bout

    def evaluate(self, task: Task | str | None = None, episodes: int = 1) -> events.Evaluated:
        """Play `task`, or this one, greedily, without learning. Its steps count as experience."""
        self._count_call()
        task = self.task(task or self.position)
        episodes = _count("episodes", episodes) or 1
        with self._watchdog.paused():
            found = self._session.evaluate(task, episodes)
        self._spent()
        return found

    def _advisers(self, sources: Iterable[Task | str]) -> list[Task]:
        single = isinstance(sources, str) or not isinstance(sources, Iterable)
        named: Any = [sources] if single else sources
        tasks = [self.task(source) for source in named]
        for task in tasks:
            if task not in self._trained:
                raise AgendaSimError(
                    f"{task.name!r} can give no advice: it has not been trained on"
                )
        return tasks

    def _spent(self) -> None:
        self._idle_calls = 0
        if self._session.ending:
            raise RunEnded

    def _count_call(self) -> None:
        if self._session.ending:
            raise RunEnded
        self._idle_calls += 1
        if self._idle_calls > MAX_IDLE_CALLS:
            raise AgendaSimError(
                f"the policy made {MAX_IDLE_CALLS:,} calls without training; call agenda.train()"
            )


Policy = Callable[[Agenda], object]


def follow(policy: Policy, session: Session) -> None:
    """Run `policy` until it returns, the budget is spent or the threshold is reached."""
    if session.settings.start is not None:
        session.move(session.plan.graph.task(session.settings.start))
    with suppress(RunEnded), own_lines(unless_through=inspect.getfile(Session)):
        _call(policy, Agenda(session))
    reached = session.reached if session.plan.threshold else None
    session.emit(events.Ended(session.steps, session.ending or "policy", reached))


def _call(policy: Policy, agenda: Agenda) -> None:
    built_in = str(getattr(policy, "__module__", "")).startswith("agenda_sim.policies")
    if not built_in:
        _check_signature(policy)
        _ = agenda._graph.graph  # building a large one is not the policy's thinking
    try:
        with nullcontext() if built_in else agenda._watchdog.watching():
            returned = policy(agenda)
    except Stalled as stalled:
        message = (
            f"the policy computed for {agenda._watchdog.seconds:g} s without training; "
            "call agenda.train(), or raise agenda.think_seconds"
        )
        raise AgendaSimError(describe(stalled, message)) from None
    if not agenda.steps and isinstance(returned, Task | str | list | Iterator | Awaitable):
        raise AgendaSimError(
            f"the policy returned {returned!r:.80} without training; "
            "it should call agenda.move(task) and agenda.train() itself"
        )


def _check_signature(policy: Policy) -> None:
    try:
        inspect.signature(policy).bind(None)
    except TypeError as error:
        raise AgendaSimError(f"a policy is a function of one agenda: {error}") from None


def _count(name: str, amount: Any) -> int | None:
    if amount is None:
        return None
    if not (isinstance(amount, _NUMBER) and 1 <= amount <= MAX_STEPS) or amount % 1:
        raise AgendaSimError(f"{name} should be a whole number from 1 up, found {amount!r}")
    return int(amount)
