"""The curriculum generator of Svetlik et al. (2017): Eq. 7 and Algorithms 2–4."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import permutations

import numpy as np

from ..tasks.task import Task
from .curriculum import Curriculum, Edge
from .potential import factors_of, potentials

Group = Sequence[Task]

_PAIRS_AT_ONCE = 50_000


def generate(pool: Sequence[Task], target: Task, epsilon: float) -> Curriculum:
    """Algorithm 4: curriculum graph generation. `pool` does not hold the target."""
    if not pool:
        return Curriculum(target, [])
    for_target = potentials(factors_of(pool), factors_of([target]))[0]
    potential = dict(zip(pool, for_target.tolist(), strict=True))
    groups = partition(potential, epsilon)

    edges = [edge for group in groups for edge in intra_group(group, epsilon)]
    leading_on = {edge.source for edge in edges}
    sinks = [task for group in groups for task in group if task not in leading_on]
    edges += [Edge(task, target, "to-target", potential[task]) for task in sinks]

    present = [{i for i, flag in enumerate(group[0].flags) if flag} for group in groups]
    for destination, source in permutations(range(len(groups)), 2):
        if present[source] < present[destination]:
            edges += inter_group(groups[source], groups[destination], epsilon)
    return Curriculum(target, edges, potential, groups)


def partition(potential: Mapping[Task, float], epsilon: float) -> list[Group]:
    """Prune by Eq. 7, and group by binary descriptor, each group in descending potential."""
    groups: dict[tuple[bool, ...], list[Task]] = {}
    for task in sorted(potential, key=lambda task: (-potential[task], task.name)):
        if potential[task] > epsilon:
            groups.setdefault(task.flags, []).append(task)
    return [groups[flags] for flags in sorted(groups, key=lambda flags: (sum(flags), flags))]


def intra_group(group: Group, epsilon: float) -> list[Edge]:
    """Algorithm 2: each task takes advice from the best of those after it in its group."""
    best = _best_sources(group, group, only_later=True)
    return [Edge(s, t, "intra-group", value) for s, t, value in best if value > epsilon]


def inter_group(sources: Group, destinations: Group, epsilon: float) -> list[Edge]:
    """Algorithm 3: each destination takes advice from the best task of the source group."""
    best = _best_sources(sources, destinations, only_later=False)
    return [Edge(s, t, "inter-group", value) for s, t, value in best if value > epsilon]


def _best_sources(
    sources: Group, destinations: Group, only_later: bool
) -> Iterator[tuple[Task, Task, float]]:
    """argmax ν(s, t) over sources for each destination t. Ties go to the first name."""
    by_name = np.array(sorted(range(len(sources)), key=lambda i: sources[i].name))
    of_sources, of_destinations = factors_of(sources)[by_name], factors_of(destinations)
    block = max(1, _PAIRS_AT_ONCE // len(sources))
    for first in range(0, len(destinations), block):
        values = potentials(of_sources, of_destinations[first : first + block])
        rows = np.arange(len(values))
        if only_later:
            values[by_name <= first + rows[:, None]] = -np.inf
        best = values.argmax(axis=1)
        for row, source, value in zip(
            rows, by_name[best], values[rows, best].tolist(), strict=True
        ):
            yield sources[source], destinations[first + int(row)], value
