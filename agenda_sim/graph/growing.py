"""The task graph of one run: the scenario's graph, and the tasks that the policy adds to it."""

from collections import defaultdict
from collections.abc import Hashable

import numpy as np
from numpy.typing import NDArray

from ..errors import AgendaSimError
from ..tasks.task import Starts, Task
from .routes import Worth, highest
from .task_graph import TaskGraph

MAX_ADDED_TASKS = 1_000_000
_HUBS = 1_000
"""Only so many of the first added tasks take others as children, so adding never slows down."""


class GrowingGraph:
    """A `TaskGraph` that tasks can be added to. Each hangs by one edge from the nearest older task.

    Edges are found only when they are asked for, and never depend on when that is.
    """

    def __init__(self, fixed: TaskGraph) -> None:
        self.fixed = fixed
        self.target, self.targets, self.space = fixed.target, fixed.targets, fixed.space
        self.is_target = fixed.is_target
        self.added: list[Task] = []
        self._named: dict[str, Task] = {}
        self._by_identity: dict[Hashable, Task] = {}
        self._numbers: dict[Task, int] = {}
        self._parents: dict[Task, tuple[Task, float]] = {}
        self._children: dict[Task, list[Task]] = defaultdict(list)
        self._children_known = 0
        self._points = np.zeros(0)
        """A row for each task of the fixed graph, and then for each hub."""
        self._tasks = fixed.tasks
        self._pool = fixed.pool

    @property
    def pool(self) -> tuple[Task, ...]:
        """Every task but the targets."""
        if len(self._pool) != len(self.fixed.pool) + len(self.added):
            self._pool = (*self.fixed.pool, *self.added)
        return self._pool

    @property
    def tasks(self) -> tuple[Task, ...]:
        """Every task. The first target is last."""
        if len(self._tasks) != len(self):
            self._tasks = (*self.pool, *self.fixed.tasks[len(self.fixed.pool) :])
        return self._tasks

    def __len__(self) -> int:
        return len(self.fixed.tasks) + len(self.added)

    def __contains__(self, name: str) -> bool:
        return name in self._named or name in self.fixed.named

    def task(self, task: Task | str) -> Task:
        """The task of this graph with that name."""
        name = task.name if isinstance(task, Task) else task
        found = self._named.get(name) if isinstance(name, str) else None
        return self.fixed.task(task) if found is None else found.standing_for(task)

    def equal_to(self, task: Task) -> Task | None:
        """The task of this graph that is `task` under any name."""
        identity = task.identity
        return self._by_identity.get(identity) or self.fixed.by_identity.get(identity)

    def add(self, task: Task) -> None:
        if task.name in self:
            raise AgendaSimError(f"another task is named {task.name!r}")
        if len(self.added) >= MAX_ADDED_TASKS:
            raise AgendaSimError(
                f"a run can add at most {MAX_ADDED_TASKS:,} tasks; train on those that it has, or "
                'use layout_seed = "fresh", which needs only one task for any number of levels'
            )
        self._numbers[task] = len(self.added)
        self._named[task.name] = task
        self._by_identity.setdefault(task.identity, task)
        self.added.append(task)

    def parent(self, task: Task) -> tuple[Task, float]:
        """The task that an added task hangs from, and their distance."""
        if task not in self._parents and task.starts:
            self._parents[task] = self._nearest_start(task, task.starts)
        elif task not in self._parents:
            fixed, scale = self.fixed.tasks, self.fixed.scale
            count = len(fixed) + min(self._numbers[task], _HUBS)
            if len(self._points) < count:
                missing = (*fixed, *self.added[:_HUBS])[len(self._points) :]
                rows = np.array([scale.point(each) for each in missing])
                self._points = np.vstack([self._points.reshape(-1, rows.shape[1]), rows])
            gaps = np.minimum(np.abs(self._points[:count] - scale.point(task)), 1)
            nearest = int((squares := np.einsum("ij,ij->i", gaps, gaps)).argmin())
            parent = fixed[nearest] if nearest < len(fixed) else self.added[nearest - len(fixed)]
            self._parents[task] = parent, float(squares[nearest]) ** 0.5
        return self._parents[task]

    def neighbours(self, task: Task, reach: int = 1) -> list[Task]:
        """The other tasks at most `reach` edges away."""
        for added in self.added[self._children_known :]:
            self._children[self.parent(added)[0]].append(added)
        self._children_known = len(self.added)
        found, edge = {task: None}, [task]
        while edge and reach:
            ahead = dict.fromkeys(near for each in edge for near in self._adjacent(each))
            edge = [each for each in ahead if each not in found]
            found |= ahead
            reach -= 1
        return list(found)[1:]

    def distances(self, origin: Task) -> NDArray[np.float64]:
        """The length of the shortest route to each of `tasks`."""
        if not self.added:
            return self.fixed.distances(origin)
        above = self._way_up(origin)
        root, depth = next(reversed(above.items()))
        lengths = dict(zip(self.fixed.tasks, depth + self.fixed.distances(root), strict=True))
        for task in self.added:
            parent, length = self.parent(task)
            lengths[task] = above.get(task, lengths[parent] + length)
        return np.array([lengths[task] for task in self.tasks])

    def best(self, origin: Task | None, worth: Worth, count: int) -> dict[Task, float]:
        """The `count` tasks that are worth most from `origin`. From None, no move costs."""
        if origin is None or self.added:
            distances = self.distances(origin) if origin else np.zeros(len(self))
            best = highest(worth(distances), count)
        else:
            best = self.fixed.routes.best(self.fixed.index[origin], worth, count)
        return {self.tasks[index]: value for index, value in best.items()}

    def route(self, origin: Task, destination: Task) -> tuple[list[Task], float]:
        """The tasks after `origin` on a shortest route, and its length."""
        if origin not in self._numbers and destination not in self._numbers:
            return self.fixed.route(origin, destination)
        up, down = self._way_up(origin), self._way_up(destination)
        ups, downs = list(up), list(down)
        if shared := next((task for task in ups if task in down), None):
            route = ups[1 : ups.index(shared) + 1] + downs[: downs.index(shared)][::-1]
            return route, up[shared] + down[shared]
        across, length = self.fixed.route(ups[-1], downs[-1])
        return ups[1:] + across + downs[-2::-1], up[ups[-1]] + length + down[downs[-1]]

    def _nearest_start(self, task: Task, starts: Starts) -> tuple[Task, float]:
        """Tasks that differ only in where they start are as far apart as their starts."""
        gaps = {self.task(starts.base.name): starts.distance}
        for older in self.added[: min(self._numbers[task], _HUBS)]:
            if older.starts and older.starts.base.name == starts.base.name:
                gaps[older] = abs(older.starts.distance - starts.distance)
        nearest = min(gaps, key=gaps.__getitem__)
        return nearest, gaps[nearest]

    def _adjacent(self, task: Task) -> list[Task]:
        own = [self.parent(task)[0]] if task in self._numbers else self.fixed.neighbours(task)
        return own + self._children.get(task, [])

    def _way_up(self, task: Task) -> dict[Task, float]:
        """`task` and each task that it hangs from, up to the fixed graph, with their distances."""
        way = {task: 0.0}
        while task in self._numbers:
            parent, length = self.parent(task)
            way[parent], task = way[task] + length, parent
        return way
