"""The curriculum generator of Svetlik et al. (2017): Eq. 7 and Algorithms 2–4."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import permutations

import numpy as np

from ..tasks.task import Task
from .curriculum import Curriculum, Edge
from .potential import factors_of, potentials

Group = Sequence[Task]

_BLOCK = 64
"""How many destinations are searched for together."""
_ROUNDING = 1e-9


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
    best = _best_sources(group, group, epsilon, only_later=True)
    return [Edge(s, t, "intra-group", value) for s, t, value in best if value > epsilon]


def inter_group(sources: Group, destinations: Group, epsilon: float) -> list[Edge]:
    """Algorithm 3: each destination takes advice from the best task of the source group."""
    best = _best_sources(sources, destinations, epsilon, only_later=False)
    return [Edge(s, t, "inter-group", value) for s, t, value in best if value > epsilon]


def _best_sources(
    sources: Group, destinations: Group, epsilon: float, only_later: bool
) -> Iterator[tuple[Task, Task, float]]:
    """argmax ν(s, t) over sources for each destination t, where that is above ε.

    Ties go to the first name. ν is at most |S_s| / (1 + |S_t| − |S_s|), so the search starts with
    the largest sources that fit, and takes in smaller ones only while they could do better.
    """
    of_sources, of_destinations = factors_of(sources), factors_of(destinations)
    name_ranks = np.argsort(sorted(range(len(sources)), key=lambda i: sources[i].name))
    source_sizes, sizes = of_sources.prod(axis=1), of_destinations.prod(axis=1)
    by_size = source_sizes.argsort()
    rising = source_sizes[by_size]
    best, values = np.zeros(len(sizes), int), np.zeros(len(sizes))
    for rows in np.array_split(sizes.argsort(), 1 + len(sizes) // _BLOCK):
        end, width = int(rising.searchsorted(sizes[rows].max(initial=0), "right")), _BLOCK
        while len(rows) and end:
            first, width = max(0, end - 4 * width), 4 * width
            tried = by_size[first:end][name_ranks[by_size[first:end]].argsort()]
            table = potentials(of_sources[tried], of_destinations[rows])
            table[only_later & (tried <= rows[:, None])] = 0
            best[rows], values[rows] = tried[table.argmax(axis=1)], table.max(axis=1)
            next_size = np.minimum(rising[first - 1], sizes[rows]) * (first > 0)
            most = next_size / (1 + (sizes[rows] - next_size)) * (1 + _ROUNDING)
            rows = rows[(most > epsilon) & (most >= values[rows])]
    return zip([sources[i] for i in best], destinations, values.tolist(), strict=True)
