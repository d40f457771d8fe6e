"""A plan: all that the engine needs of a scenario."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..graph.task_graph import TaskGraph
from ..tasks.domain import Domain
from ..tasks.task import Task
from .settings import AgendaSettings, EvaluationSettings, SourceSettings, Threshold


class Test(NamedTuple):
    """A named set of levels that are evaluated, and never trained on."""

    name: str
    levels: tuple[Task, ...]


@dataclass(frozen=True)
class Plan:
    """The tasks and settings of a run."""

    domain: Domain
    graph: TaskGraph
    agenda: AgendaSettings
    sources: SourceSettings
    evaluation: EvaluationSettings
    thresholds: Mapping[str, Threshold]
    """By the name of each target. Empty if the run has no threshold."""
    tests: Sequence[Test] = ()
    fresh_layouts: bool = False
    """Whether the scenario asks for fresh layouts. A domain's default does not count."""
