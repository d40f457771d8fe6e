"""The curriculum generator's work, retold as stages from the curriculum that it made."""

from collections.abc import Sequence
from typing import NamedTuple

from ...graph.curriculum import Edge
from ...graph.task_graph import TaskGraph
from ...tasks.task import Task
from .wording import counted

PHASES = ("Potential", "Prune", "Group", "Within", "To target", "Between", "Done")
POTENTIAL, PRUNE, GROUP, WITHIN, TO_TARGET, BETWEEN, DONE = range(len(PHASES))

_EDGE_KINDS = {
    "intra-group": (WITHIN, "the best source after it in its own group (Algorithm 2)"),
    "to-target": (TO_TARGET, "it advises no task of its group, so it leads to the target"),
    "inter-group": (BETWEEN, "the best source in a group with fewer features (Algorithm 3)"),
}


class GeneratorStep(NamedTuple):
    """One stage of the generator's work."""

    phase: int
    says: str
    levels: Sequence[tuple[str, Task]] = ()
    """The one or two tasks that it is about, each after its part in the stage."""
    edges: int = 0
    """How many of the curriculum's edges stand so far."""


def stages(graph: TaskGraph) -> Sequence[GeneratorStep]:
    """The stages that lead to the graph's curriculum."""
    target = "Target", graph.target
    if not graph.has_curriculum:
        says = "No curriculum: the features are not amounts, and no task has `states`."
        return [GeneratorStep(DONE, says, [target])]
    curriculum, epsilon = graph.curriculum, graph.settings.min_potential
    edges, potentials, groups = curriculum.edges, curriculum.potentials, curriculum.groups
    made = f"The curriculum has {counted(len(curriculum.dag) - 1, 'source')} and "
    made += f"{counted(len(edges), 'edge')}."
    ends = [*(("First task", task) for task in curriculum.order[:-1][:1]), target]
    if not potentials:
        return [GeneratorStep(DONE, f"Nothing was generated. {made}", ends, len(edges))]
    ranked = sorted(potentials, key=lambda task: (-potentials[task], task.name))
    kept = sum(map(len, groups))
    border = [("Last kept", task) for task in ranked[:kept][-1:]]
    border += [("First pruned", task) for task in ranked[kept:][:1]]
    firsts = [(f"Best of group {n}", group[0]) for n, group in enumerate(groups, 1)]
    return [
        GeneratorStep(
            POTENTIAL,
            "Transfer potential ν: how much a task can teach the target, for its size.",
            [("Highest ν", ranked[0]), target],
        ),
        GeneratorStep(
            PRUNE,
            f"Tasks with ν ≤ {epsilon:g} are pruned: {len(ranked) - kept:,} of {len(ranked):,}.",
            [*border, target][:2],
        ),
        GeneratorStep(
            GROUP,
            f"The rest form {counted(len(groups), 'group')}, by which features they have, "
            "highest ν first.",
            [*firsts[:1], *firsts[1:][-1:], target][:2],
        ),
        *(_edge_stage(edge, count) for count, edge in enumerate(edges, 1)),
        GeneratorStep(DONE, f"{made} Each task follows its sources.", ends, len(edges)),
    ]


def group_headings(groups: Sequence[Sequence[Task]]) -> list[str]:
    """The features that each group lacks, after any amounts that part it from one that does too."""
    absent = [[f for f in g[0].descriptor if not any(t.descriptor[f] for t in g)] for g in groups]
    spans = list(map(_spans, groups))
    headings = []
    for number, (lacks, own) in enumerate(zip(absent, spans, strict=True), 1):
        alike = [other for other, its in zip(spans, absent, strict=True) if its == lacks]
        parts = [
            f"{feature} {low:g}" + f"–{high:g}" * (low < high)
            for feature, (low, high) in own.items()
            if any(high < other[feature][0] or other[feature][1] < low for other in alike)
        ]
        parts += [f"no {', '.join(lacks)}"] * bool(lacks)
        headings.append(f"Group {number}" + f": {'; '.join(parts)}" * bool(parts))
    return headings


def _spans(group: Sequence[Task]) -> dict[str, tuple[float, float]]:
    """The least and the most of each feature. A category counts as 0."""
    amounts = {
        feature: [0 if isinstance(f := task.descriptor[feature], str) else f for task in group]
        for feature in group[0].descriptor
    }
    return {feature: (min(each), max(each)) for feature, each in amounts.items()}


def _edge_stage(edge: Edge, count: int) -> GeneratorStep:
    phase, why = _EDGE_KINDS[edge.kind]
    pair = f"{edge.source.name} → {edge.destination.name}"
    levels = [("Gives advice", edge.source), ("Takes advice", edge.destination)]
    return GeneratorStep(phase, f"{pair}, ν {edge.potential:.3g}: {why}.", levels, count)
