"""A scenario's task graph and curriculum, for people."""

from rich.text import Text
from rich.tree import Tree

from ..analysis.run_summary import NO_SOURCES
from ..analysis.text_table import TextTable
from ..graph.curriculum import Curriculum
from ..scenario.scenario import Scenario
from ..tasks.task import Task
from .output import out
from .scenario_view import roles

_TASKS_DRAWN = 60


def show_graph(scenario: Scenario, why: bool) -> None:
    """Print the graph's size and its curriculum, and with `why`, the reason for each task."""
    graph = scenario.graph
    if len(graph.tasks) == 1 and not scenario.skipped:
        out.print(f"{scenario.name} · the target alone", style="bold")
        out.print(NO_SOURCES)
        return
    counts = f"{len(graph.tasks):,} tasks, {graph.graph.number_of_edges():,} edges"
    out.print(f"{scenario.name} · {'a sample of ' * graph.space.is_open}{counts}", style="bold")
    for line in roles(scenario):
        out.print(line)
    if not graph.has_curriculum:
        out.print("No curriculum: the features are not amounts, and no task gives `states`.")
    else:
        kept = len(graph.curriculum.dag) - 1
        out.print(
            f"\nCurriculum: {kept:,} of {len(graph.pool):,} tasks, each below the one it advises\n"
        )
        out.print(
            _tree(graph.curriculum) if kept <= _TASKS_DRAWN else "Too many to draw; see --json."
        )
        if why:
            _show_reasons(scenario)
    if scenario.skipped:
        out.print(f"\nSkipped combinations: {len(scenario.skipped):,}", style="bold")
        for name, reason in scenario.skipped[:_TASKS_DRAWN]:
            out.print(f"  {name}: {reason}")


def _tree(curriculum: Curriculum) -> Tree:
    root = Tree(Text(curriculum.target.name, "bold"), guide_style="dim")
    drawn: set[Task] = set()

    def grow(branch: Tree, task: Task) -> None:
        drawn.add(task)
        for edge in [edge for edge in curriculum.edges if edge.destination is task]:
            note = "" if edge.potential is None else f"  ν {edge.potential:.3g}, {edge.kind}"
            again = edge.source in drawn
            twig = branch.add(
                Text.assemble(edge.source.name, (note + " (as above)" * again, "dim"))
            )
            if not again:
                grow(twig, edge.source)

    grow(root, curriculum.target)
    return root


def _show_reasons(scenario: Scenario) -> None:
    curriculum, epsilon = scenario.graph.curriculum, scenario.graph.settings.min_potential
    groups = {task: number for number, group in enumerate(curriculum.groups, 1) for task in group}
    rows = []
    for task in scenario.graph.pool:
        potential = curriculum.potentials.get(task)
        if potential is None:
            verdict = "in `curriculum.edges`" if task in curriculum.dag else "not in any edge"
        elif task in groups:
            verdict = f"kept, in group {groups[task]}: ν > {epsilon:g}"
        elif task.states > scenario.target.states:
            verdict = "pruned: larger than the target"
        else:
            verdict = f"pruned: ν ≤ {epsilon:g}"
        shown = "–" if potential is None else f"{potential:.3g}"
        states = f"{task.states:,.0f}"
        rows.append(
            {"Task": task.name, "States": states, "ν for target": shown, "Verdict": verdict}
        )
    if rows:
        out.print()
        out.print(TextTable("", rows, ["Task", "Verdict"]))
