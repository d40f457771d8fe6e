"""The task graph: tasks, the edges between near ones, and the curriculum over them."""

from collections.abc import Hashable, Sequence
from functools import cached_property

import networkx as nx
import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from ..errors import AgendaSimError, match_name, under
from ..settings import Settings
from ..tasks.space import TaskSpace
from ..tasks.task import Task
from .curriculum import Curriculum, hand_made
from .generator import generate
from .neighbours import Points, Scale, near_pairs
from .routes import Routes


class CurriculumSettings(Settings):
    """The `[curriculum]` table."""

    min_potential: float = Field(default=0.01, ge=0)
    """ε of Eq. 7: a task or an edge needs more transfer potential than this."""
    edges: list[tuple[str, str]] | None = None
    """A hand-made curriculum, as (source, destination) pairs of names."""


class TaskGraph:
    """The tasks that a scenario gives, and the edges between them.

    Each part is built when first asked for, and then shared by every run of the scenario.
    """

    def __init__(
        self,
        pool: Sequence[Task],
        targets: Sequence[Task],
        settings: CurriculumSettings,
        space: TaskSpace | None = None,
    ) -> None:
        self.pool = tuple(pool)
        """The sources. Those of an open space are a sample of it."""
        self.targets = tuple(targets)
        self.target = targets[0]
        self.tasks = (*pool, *reversed(targets))
        self.settings = settings
        self.space = space or TaskSpace()
        self.index = {task: i for i, task in enumerate(self.tasks)}
        self.named = {task.name: task for task in self.tasks}

    def task(self, task: Task | str) -> Task:
        """The task of this graph with that name."""
        name = task.name if isinstance(task, Task) else task
        if not isinstance(name, str):
            raise AgendaSimError(f"expected a task or its name, found {task!r:.80}")
        found = self.named.get(name) or self.named[match_name("task", name, self.named)]
        return found.standing_for(task)

    def is_target(self, task: Task) -> bool:
        return task in self.targets

    @cached_property
    def by_identity(self) -> dict[Hashable, Task]:
        return {task.identity: task for task in self.tasks}

    @cached_property
    def scale(self) -> Scale:
        return Scale(self.tasks, self.space)

    @property
    def shown_curriculum(self) -> Curriculum:
        """The curriculum, or an empty one where there can be none."""
        return self.curriculum if self.has_curriculum else Curriculum(self.target, [])

    @property
    def has_curriculum(self) -> bool:
        """False where none is drawn by hand, and there are no state counts to generate one."""
        counted = all(task.factors is not None for task in self.tasks)
        return counted or self.settings.edges is not None or not self.pool

    @cached_property
    def curriculum(self) -> Curriculum:
        if self.settings.edges is None:
            return generate(self.pool, self.target, self.settings.min_potential)
        with under("curriculum", "edges"):
            pairs = [(self.task(a), self.task(b)) for a, b in self.settings.edges]
            return hand_made(self.target, pairs)

    @cached_property
    def graph(self) -> nx.Graph:
        """Its nodes are tasks, and an edge's `weight` is the distance between their descriptors."""
        graph: nx.Graph = nx.Graph()
        graph.add_nodes_from(self.tasks)
        if len(self.tasks) > 1:
            pairs = near_pairs(self._points)
            if self.has_curriculum:
                pairs += [(self.index[a], self.index[b]) for a, b in self.curriculum.dag.edges]
            weights = self._points.distances(np.array(pairs)).tolist()
            graph.add_weighted_edges_from(
                (self.tasks[a], self.tasks[b], weight)
                for (a, b), weight in zip(pairs, weights, strict=True)
            )
        return graph

    def neighbours(self, task: Task) -> list[Task]:
        """The tasks one edge away."""
        return list(self.graph.adj[task])

    def distances(self, origin: Task) -> NDArray[np.float64]:
        """The length of the shortest route to each of `tasks`."""
        return self.routes.distances(self.index[origin])

    def route(self, origin: Task, destination: Task) -> tuple[list[Task], float]:
        """The tasks after `origin` on a shortest route, and its length."""
        if edge := self.graph.get_edge_data(origin, destination):
            return [destination], edge["weight"]
        route, length = self.routes.route(self.index[origin], self.index[destination])
        return [self.tasks[at] for at in route], length

    @cached_property
    def routes(self) -> Routes:
        """The shortest routes between tasks, by their places in `tasks`."""
        return Routes(nx.to_scipy_sparse_array(self.graph, self.tasks, dtype=float), self._points)

    @cached_property
    def _points(self) -> Points:
        return Points.of(self.tasks, self.scale)
