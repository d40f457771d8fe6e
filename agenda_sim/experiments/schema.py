"""The top level of a scenario file. Each table is declared beside the code that reads it."""

from typing import Annotated, Any

from pydantic import Field

from ..engine.settings import AgendaSettings, EvaluationSettings, SourceSettings
from ..graph.task_graph import CurriculumSettings
from ..learning.settings import LearnerSettings
from ..settings import Settings

Table = dict[str, Any]
Seed = Annotated[int, Field(ge=0, lt=2**63)]


class ExpectSettings(Settings):
    """The `[expect]` table, which `agenda-sim replay SCENARIO` checks."""

    reached: bool | None = None
    max_steps: int | None = Field(default=None, ge=0)
    most_trained: str | None = None


class ScenarioFile(Settings):
    domain: str
    description: str = ""
    seed: Seed = 1
    game: Table = {}
    target: Table = {}
    pool: Table | None = None
    tasks: list[Table] | None = None
    learner: LearnerSettings = LearnerSettings.model_construct()
    curriculum: CurriculumSettings = CurriculumSettings.model_construct()
    sources: SourceSettings = SourceSettings.model_construct()
    agenda: AgendaSettings = AgendaSettings.model_construct()
    evaluation: EvaluationSettings = EvaluationSettings.model_construct()
    expect: ExpectSettings | None = None
