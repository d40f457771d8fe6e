"""The top level of a scenario file. Each table is declared beside the code that reads it."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import Field, ValidationInfo, field_validator

from ..engine.settings import AgendaSettings, EvaluationSettings, SourceSettings
from ..errors import AgendaSimError, Key, under
from ..graph.task_graph import CurriculumSettings
from ..learning.settings import LearnerSettings
from ..settings import Settings
from ..tasks.task import FRESH
from .policy_catalog import table_name
from .tables import Table, leaves, lower_keys, lower_settings, nested, overlay, plain, table_kind

Seed = Annotated[int, Field(ge=0, lt=2**63)]

TASK_KEYS = "name", "map", "map_file", "states", "layout_seed"
"""The keys that a task's table may have in any domain."""
TASK_LISTS = "targets", "tasks", "tests"

_SAME_FOR_EVERY_POLICY = {
    *("domain", "seed", "game", "target", "targets", "tests", "evaluation", "policies"),
    *("agenda.threshold", "agenda.success_rate"),
}


class ExpectSettings(Settings):
    """The `[expect]` table, which `agenda-sim replay SCENARIO` checks."""

    reached: bool | None = None
    max_steps: int | None = Field(default=None, ge=0)
    most_trained: str | None = None


class ScenarioFile(Settings):
    """The checked keys and tables of a scenario file."""

    domain: str
    description: str = ""
    seed: Seed = 1
    game: Table = {}
    target: Table = {}
    targets: list[Table] | None = None
    pool: Table | None = None
    tasks: list[Table] | None = None
    tests: list[Table] | None = None
    derive: bool | None = None
    """Whether to add the sources cut from the target. Left out: if no others are given."""
    learner: LearnerSettings = LearnerSettings.model_construct()
    curriculum: CurriculumSettings = CurriculumSettings.model_construct()
    sources: SourceSettings = SourceSettings.model_construct()
    agenda: AgendaSettings = AgendaSettings.model_construct()
    evaluation: EvaluationSettings = EvaluationSettings.model_construct()
    expect: ExpectSettings | None = None
    policies: dict[str, Table] = {}
    """For a policy, by its function's name: the keys that are laid over the rest when it runs."""

    @classmethod
    def parse(cls, table: object) -> Self:
        """Check `table`. A key that stands in the wrong table is told where it belongs."""
        try:
            return super().parse(table)
        except AgendaSimError as error:
            raise _misplaced(error) or error from None

    @property
    def target_tables(self) -> dict[Key, Table]:
        """The table of each target, by its place in the file."""
        if self.targets is None:
            return {("target",): self.target}
        return {("targets", number): table for number, table in enumerate(self.targets)}

    @property
    def fresh_layouts(self) -> bool:
        """Whether it asks for fresh layouts in training.

        Gymnasium's tasks are fresh unless they have a seed, even where there is only one layout.
        """
        tables = [*self.target_tables.values(), self.pool or {}, *(self.tasks or ())]
        seeds = [table.get("layout_seed") for table in tables]
        return any(FRESH in each if isinstance(each, list) else each == FRESH for each in seeds)

    @field_validator(*TASK_LISTS, mode="before")
    @classmethod
    def _check_brackets(cls, tables: Any, info: ValidationInfo) -> Any:
        if isinstance(tables, dict):
            raise AgendaSimError(
                f"should be a list of tables: write [[{info.field_name}]] above each one"
            )
        return tables

    @field_validator("targets")
    @classmethod
    def _check_targets(cls, targets: list[Table] | None, info: ValidationInfo) -> Any:
        if targets is not None and info.data.get("target"):
            raise AgendaSimError("give either [target] or [[targets]], not both")
        if targets == []:
            raise AgendaSimError("is empty; a scenario needs at least one target")
        return targets

    @field_validator("policies")
    @classmethod
    def _name_policies(cls, written: dict[str, Table], info: ValidationInfo) -> dict[str, Table]:
        own = info.data["agenda"].policy if "agenda" in info.data else ""
        policies: dict[str, Table] = {}
        for name, table in written.items():
            with under(name):
                name = table_name(name, own)
                check_own_settings(table)
            policies[name] = overlay(policies.get(name, {}), table)
        return policies


def settled(table: Mapping[str, Any]) -> Table:
    """`table` with every key of the file format in lower case. Past here, keys match exactly."""
    table = lower_settings(table, ScenarioFile)
    for key in table.keys() & {"target", "pool"}:
        table[key] = _settled_task(table[key])
    for key in table.keys() & {*TASK_LISTS}:
        if isinstance(table[key], list | tuple):
            table[key] = list(map(_settled_task, table[key]))
    if isinstance(policies := table.get("policies"), Mapping):
        table["policies"] = {
            name: settled(own) if isinstance(own, Mapping) else own
            for name, own in policies.items()
        }
    return table


def settled_key(dotted: str) -> str:
    """A dotted key as `settled` spells it: "Learner.Alpha" is "learner.alpha"."""
    return next(leaves(settled(nested({dotted: None}))))[0]


def check_own_settings(table: Mapping[str, Any]) -> None:
    """Refuse a policy's own settings if they would make a comparison with others unfair."""
    for key in [*table, *dict(leaves(table))]:
        if key in _SAME_FOR_EVERY_POLICY:
            raise AgendaSimError("must be the same for every policy", tuple(key.split(".")))


def _settled_task(table: Any) -> Any:
    if not isinstance(table, Mapping):
        return table
    table = lower_keys(plain(table), TASK_KEYS)
    if "layout_seed" in table:
        table["layout_seed"] = _settled_seeds(table["layout_seed"])
    return table


def _settled_seeds(seeds: Any) -> Any:
    if isinstance(seeds, list):
        return list(map(_settled_seeds, seeds))
    return FRESH if isinstance(seeds, str) and seeds.strip().lower() == FRESH else seeds


def _misplaced(error: AgendaSimError) -> AgendaSimError | None:
    """A better message for a key that is spelt right, but stands in the wrong table."""
    if not error.message.startswith("unknown key"):
        return None
    homes = _homes(str(error.key[-1]).lower(), ScenarioFile, "")
    message = f"unknown key {error.key[-1]!r} here; it belongs {' or '.join(homes)}"
    return AgendaSimError(message, error.key) if homes else None


def _homes(key: str, kind: type[Settings], path: str) -> list[str]:
    """Each table, from `kind` at `path` downwards, that has this key."""
    homes = []
    for name, annotation in kind.kinds().items():
        if name == key:
            homes.append(
                f"in [{path[1:]}]" if path else "at the top of the file, before any [table]"
            )
        if inner := table_kind(annotation):
            homes += _homes(key, inner, f"{path}.{name}")
    return homes
