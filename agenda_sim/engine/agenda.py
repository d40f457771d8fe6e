"""The agenda: what a policy sees and does. A policy is a plain function of an `Agenda`."""

import math
from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import AgendaSimError
from ..graph.curriculum import Curriculum
from ..graph.potential import potential
from ..learning.interrupts import Stopped
from ..learning.tally import Stop
from ..tasks.space import TaskSpace
from ..tasks.streams import derive_seed
from ..tasks.task import Task
from . import events
from .arguments import checked_count, checked_mix, checked_share
from .exploration import Exploration
from .new_tasks import TaskMaker
from .session import Session
from .settings import AgendaSettings
from .thinking import ThinkingLimit

BOUTS_KEPT = 10_000
MAX_IDLE_CALLS = 100_000


class Agenda:
    """A position on the task graph, a learner and a budget, with the two options of the SMDP.

    Wherever a task is asked for, its name will do.
    """

    def __init__(self, session: Session, limit: ThinkingLimit) -> None:
        self._session = session
        self._graph = session.graph
        self._maker = TaskMaker(session)
        self._history: deque[events.Bout] = deque(maxlen=BOUTS_KEPT)
        self._trained: set[Task] = set()
        self._idle_calls = 0
        self._limit = limit
        self.targets: Sequence[Task] = self._graph.targets
        self.target: Task = self._graph.target
        """The first of the targets."""
        self.space: TaskSpace = self._graph.space
        """The values that the features of `[pool]` may take."""
        self.fresh_layouts: bool = session.plan.fresh_layouts
        """Whether the scenario says `layout_seed = "fresh"`, so that each seed is another level."""

    @property
    def tasks(self) -> Sequence[Task]:
        """Every task so far. The target is last."""
        return self._graph.tasks

    @property
    def pool(self) -> Sequence[Task]:
        """Every task so far but the targets."""
        return self._graph.pool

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
        """The curriculum over the tasks that the scenario gives."""
        return self._graph.fixed.curriculum

    @cached_property
    def rng(self) -> np.random.Generator:
        """The policy's own generator. Draw from no other, and the run can be repeated."""
        return np.random.default_rng(derive_seed(self._session.seed, "policy"))

    def task(self, name: Task | str) -> Task:
        """The task with that name."""
        return self._graph.task(name)

    def add_task(self, name: str | None = None, map: str | None = None, **features: Any) -> Task:
        """Add the task with these features, or this map, to the graph, unless it is there already.

        Features left out are the target's. It raises `ImpossibleTask` if no layout has them.
        """
        self._count_call(idle=False)
        return self._maker.add(name, map, features)

    def features_of(self, task: Task | str) -> dict[str, Any]:
        """The keywords with which `add_task` makes `task`, or a task like its map."""
        return self._session.plan.domain.features_of(self.task(task))

    def edit_task(self, task: Task | str) -> Task | None:
        """Add a task whose map differs a little from that of `task`, if the game allows one."""
        text = self._session.plan.domain.edit(self.task(task), self.rng)
        return None if text is None else self.add_task(map=text)

    def add_start(
        self,
        states: int | Iterable[int],
        task: Task | str | None = None,
        cap_steps: int | None = None,
        name: str | None = None,
        drop_optimism: bool = False,
    ) -> Task:
        """Add `task`, or the target, with each episode begun in one of these explored `states`.

        With `drop_optimism` and optimistic transfer, a table stops seeking new states there.
        """
        self._count_call(idle=False)
        base = self.task(task or self.target)
        cap_steps = checked_count("cap_steps", cap_steps)
        return self._maker.add_start(name, base, states, cap_steps, bool(drop_optimism))

    def neighbours(self, task: Task | str | None = None, reach: int = 1) -> list[Task]:
        """The other tasks at most `reach` edges from `task`, or from here."""
        return self._graph.neighbours(self.task(task or self.position), reach)

    def potential(self, source: Task | str, destination: Task | str | None = None) -> float:
        """Transfer potential (Eq. 6) for `destination`, or for the target."""
        return potential(self.task(source), self.task(destination or self.target))

    def switch_costs(self) -> NDArray[np.float64]:
        """What a move from here to each of `tasks` would cost."""
        if self._session.position is None:
            return np.zeros(len(self.tasks))
        return self.settings.switch_cost * self._graph.distances(self.position)

    def best_moves(
        self, rewards: NDArray[np.float64], scale: float = 1.0, count: int = 1
    ) -> dict[Task, float]:
        """The `count` highest of `rewards - scale * switch_costs()`, by task and best first.

        On a large graph this is much quicker, because it leaves far tasks unsearched.
        """
        rewards, cost = np.asarray(rewards, float), self.settings.switch_cost
        if rewards.shape != (len(self._graph),) or np.isnan(rewards).any() or not scale >= 0:
            raise AgendaSimError(
                "expected a reward for each of agenda.tasks, and a scale from 0 up"
            )
        position = self._session.position
        return self._graph.best(position, lambda far: rewards - scale * (cost * far), count)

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
        mix: Mapping[Any, float] | None = None,
    ) -> events.Bout:
        """Train here until the first of the rules given fires, or else until the run ends.

        `converged` is so many episodes in a row won with the same length; `mastered`, won without
        changing a greedy action; `share`, one episode earning that share of the maximum return. On
        a source, these three are capped at `sources.cap_steps` unless `steps` is given.

        The learner carries on with what it knows, unless `sources` is given: then it starts from
        the sum of the values that it had on leaving those tasks, or from nothing if it is empty.

        With a `mix` of tasks and weights, each episode draws its task. The walk first moves to the
        heaviest task, unless it stands on one of the mix.
        """
        self._count_call()
        weights = None if mix is None else checked_mix(mix, self._graph)
        task = self.position
        if weights and (task not in weights or self._session.position is None):
            task = max(weights, key=weights.__getitem__)
        stop = Stop(
            checked_count("steps", steps),
            checked_count("episodes", episodes),
            checked_count("converged", converged),
            checked_count("mastered", mastered),
            checked_share(share),
        )
        if stop.open_ended and not steps and not all(map(self._graph.is_target, weights or [task])):
            stop = stop._replace(steps=self._session.plan.sources.cap_steps)
        advisers = None if sources is None else self._advisers(sources)
        self._session.move(task)
        bout = self._spend(self._session.train, task, stop, advisers, weights)
        self._history.append(bout)
        if weights is None:
            self._trained.add(task)
        return bout

    def evaluate(self, task: Task | str | None = None, episodes: int = 1) -> events.Evaluated:
        """Play `task`, or this one, greedily, without learning. Its steps count as experience."""
        self._count_call()
        task = self.task(task or self.position)
        episodes = checked_count("episodes", episodes) or 1
        return self._spend(self._session.evaluate, task, episodes)

    def can_explore(self, task: Task | str | None = None) -> bool:
        """Whether the states of `task`, or of this one, can be saved and gone back to."""
        task = self.task(task or self.position)
        try:
            self._session.explorer(task)
        except AgendaSimError:
            return False
        return True

    def explore(self, steps: int) -> Exploration:
        """Explore here from saved states, without learning. The steps count as experience.

        It ends early at the first win that it finds, and later once it has tried every action.
        """
        self._count_call()
        task, steps = self.position, checked_count("steps", steps) or self.settings.bout_steps
        try:
            self._session.explorer(task)
        except AgendaSimError as error:
            raise AgendaSimError(f"{task.name!r} cannot be explored: {error}") from None
        self._session.move(task)
        return self._spend(self._session.explore, task, steps)

    def _advisers(self, sources: Iterable[Task | str]) -> list[Task]:
        single = isinstance(sources, str) or not isinstance(sources, Iterable)
        named: Any = [sources] if single else sources
        tasks = [self.task(source) for source in named]
        for task in tasks:
            if task not in self._trained:
                raise AgendaSimError(
                    f"{task.name!r} can give no advice: it has had no bout of its own"
                )
        return tasks

    def _spend(self, work: Callable[..., Any], *arguments: Any) -> Any:
        """Do `work`, which takes steps, and unwind the policy if the run is then over."""
        self._limit.pause()
        try:
            done = work(*arguments)
        finally:
            self._limit.restart()
        self._idle_calls = 0
        if self._session.ending:
            raise Stopped
        return done

    def _count_call(self, idle: bool = True) -> None:
        if self._session.ending or self._session.stop_request.is_set():
            raise Stopped
        self._limit.check()
        self._idle_calls += idle
        if self._idle_calls > MAX_IDLE_CALLS:
            raise AgendaSimError(
                f"the policy made {MAX_IDLE_CALLS:,} calls without training; call agenda.train()"
            )


Policy = Callable[[Agenda], object]
