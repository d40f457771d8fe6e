"""A curriculum: a directed acyclic graph of tasks whose only sink is the target."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

import networkx as nx

from ..errors import AgendaSimError
from ..tasks.task import Task


class Edge(NamedTuple):
    """An edge of a curriculum: `source` gives advice to `destination`."""

    source: Task
    destination: Task
    kind: Literal["intra-group", "to-target", "inter-group", "hand-made"]
    potential: float | None = None


@dataclass(frozen=True)
class Curriculum:
    """Which tasks are learned before the target, and whose advice each takes."""

    target: Task
    edges: Sequence[Edge]
    """In the order in which they were added."""
    potentials: Mapping[Task, float] = field(default_factory=dict)
    """Each candidate's potential for the target. Empty for a hand-made curriculum."""
    groups: Sequence[Sequence[Task]] = ()
    """The tasks that pruning kept, by binary descriptor, highest potential first."""

    @cached_property
    def dag(self) -> nx.DiGraph:
        """Its nodes are tasks."""
        dag = nx.DiGraph([(edge.source, edge.destination) for edge in self.edges])
        dag.add_node(self.target)
        return dag

    @cached_property
    def order(self) -> tuple[Task, ...]:
        """Every task after all of its sources, small ones first. The target is last."""
        return tuple(nx.lexicographical_topological_sort(self.dag, lambda t: (t.states, t.name)))

    def sources(self, task: Task) -> list[Task]:
        """X_t: the tasks whose advice `task` takes."""
        return sorted(self.dag.predecessors(task), key=lambda source: source.name)


def hand_made(target: Task, pairs: Iterable[tuple[Task, Task]]) -> Curriculum:
    """The curriculum with these edges, checked against the paper's definition."""
    curriculum = Curriculum(target, [Edge(*pair, "hand-made") for pair in dict.fromkeys(pairs)])
    dag = curriculum.dag
    if dag.out_degree(target):
        raise AgendaSimError("no edge may leave the target")
    if not nx.is_directed_acyclic_graph(dag):
        names = [source.name for source, _ in nx.find_cycle(dag)]
        raise AgendaSimError(f"the edges form a cycle: {' → '.join([*names, names[0]])}")
    for task in dag:
        if task is not target and not dag.out_degree(task):
            raise AgendaSimError(f"no edge leads on from {task.name!r} towards the target")
    return curriculum
