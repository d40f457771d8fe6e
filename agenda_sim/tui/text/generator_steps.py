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
    phase: int
    says: str
    edges: int = 0
    """How many of the curriculum's edges stand so far."""


def stages(graph: TaskGraph) -> Sequence[GeneratorStep]:
    if not graph.has_curriculum:
        return [
            GeneratorStep(
                DONE, "No curriculum: the features are not amounts, and no task has `states`."
            )
        ]
    curriculum, epsilon = graph.curriculum, graph.settings.min_potential
    edges, kept = curriculum.edges, len(curriculum.dag) - 1
    made = f"{counted(kept, 'source')} and {counted(len(edges), 'edge')}"
    if not curriculum.potentials:
        return [
            GeneratorStep(DONE, f"Nothing was generated. The curriculum has {made}.", len(edges))
        ]
    pruned, groups = len(graph.pool) - kept, counted(len(curriculum.groups), "group")
    return [
        GeneratorStep(
            POTENTIAL, "Transfer potential ν: how much a task can teach the target, for its size."
        ),
        GeneratorStep(
            PRUNE, f"Tasks with ν ≤ {epsilon:g} are pruned: {pruned:,} of {len(graph.pool):,}."
        ),
        GeneratorStep(
            GROUP, f"The rest form {groups}, by which features they have, highest ν first."
        ),
        *(_edge_stage(edge, count) for count, edge in enumerate(edges, 1)),
        GeneratorStep(
            DONE, f"The curriculum has {made}. Each task follows its sources.", len(edges)
        ),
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
    return GeneratorStep(phase, f"{pair}, ν {edge.potential:.3g}: {why}.", count)
