"""The top level of a scenario file. Each table is declared beside the code that reads it."""

from typing import Annotated, Any, Self, get_args

from pydantic import Field, field_validator

from ..engine.settings import AgendaSettings, EvaluationSettings, SourceSettings
from ..errors import AgendaSimError, under
from ..graph.task_graph import CurriculumSettings
from ..learning.settings import LearnerSettings
from ..settings import Settings
from .policy_catalog import match_builtin
from .tables import leaves, overlay, plain

Table = dict[str, Any]
Seed = Annotated[int, Field(ge=0, lt=2**63)]

_SAME_FOR_EVERY_POLICY = {
    *("domain", "seed", "game", "target", "evaluation", "policies"),
    *("agenda.threshold", "agenda.success_rate"),
}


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
    derive: bool | None = None
    """Whether to add the sources cut from the target. Left out: if no others are given."""
    learner: LearnerSettings = LearnerSettings.model_construct()
    curriculum: CurriculumSettings = CurriculumSettings.model_construct()
    sources: SourceSettings = SourceSettings.model_construct()
    agenda: AgendaSettings = AgendaSettings.model_construct()
    evaluation: EvaluationSettings = EvaluationSettings.model_construct()
    expect: ExpectSettings | None = None
    policies: dict[str, Table] = {}
    """For a built-in policy, the keys that are laid over the scenario when it runs."""

    @classmethod
    def parse(cls, table: object) -> Self:
        try:
            return super().parse(table)
        except AgendaSimError as error:
            raise _misplaced(error) or error from None

    @field_validator("tasks", mode="before")
    @classmethod
    def _check_brackets(cls, tasks: Any) -> Any:
        if isinstance(tasks, dict):
            raise AgendaSimError("should be a list of tables: write [[tasks]] above each task")
        return tasks

    @field_validator("target", "pool", "tasks")
    @classmethod
    def _plain_features(cls, tables: Any) -> Any:
        return plain(tables)

    @field_validator("policies")
    @classmethod
    def _check_policies(cls, written: dict[str, Table]) -> dict[str, Table]:
        policies: dict[str, Table] = {}
        for name, table in written.items():
            with under(name):
                name = match_builtin(name)
                for key in [*table, *dict(leaves(table))]:
                    if key.lower() in _SAME_FOR_EVERY_POLICY:
                        place = tuple(key.split("."))
                        raise AgendaSimError("must be the same for every policy", place)
                cls.parse({"domain": "", **table})
            policies[name] = overlay(policies.get(name, {}), table)
        return policies


def _misplaced(error: AgendaSimError) -> AgendaSimError | None:
    """A better message for a key that is spelt right, but stands in the wrong table."""
    if not error.message.startswith("unknown key"):
        return None
    key, homes = str(error.key[-1]).lower(), []
    for name, field in ScenarioFile.model_fields.items():
        if name == key:
            homes.append("at the top of the file, before any [table]")
        for kind in get_args(field.annotation) or [field.annotation]:
            fields = getattr(kind, "model_fields", {})
            if key in [inner.alias or written for written, inner in fields.items()]:
                homes.append(f"in [{name}]")
    message = f"unknown key {error.key[-1]!r} here; it belongs {' or '.join(homes)}"
    return AgendaSimError(message, error.key) if homes else None
