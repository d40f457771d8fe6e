"""A scenario: a file, checked and resolved into all that a run needs."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ..engine.session import Plan
from ..engine.settings import Threshold
from ..errors import AgendaSimError, under, unknown
from ..graph.task_graph import TaskGraph
from ..tasks.catalog import find_domain
from ..tasks.domain import Domain
from ..tasks.task import Task
from .builtin import builtin_paths
from .pool import Skipped, build_tasks
from .schema import ScenarioFile, Table
from .tables import line_of, nested, overlay, parse_toml, read_text


@dataclass(frozen=True)
class Origin:
    """Where a scenario came from, for relative paths and for messages."""

    name: str
    folder: Path = Path()
    label: str = "scenario"
    text: str = ""
    overridden: tuple[str, ...] = ()

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Add the file and the line to any error raised inside."""
        try:
            yield
        except AgendaSimError as error:
            dotted = ".".join(map(str, error.key)).lower()
            if dotted in self.overridden:
                place = f"{self.label}, as overridden"
            elif line := line_of(self.text, error.key):
                place = f"{self.label}, line {line}"
            else:
                place = self.label
            raise AgendaSimError(f"{place}: {error}") from None


class Scenario:
    """It holds no state of a run, so any number of runs can share it."""

    def __init__(self, table: Mapping[str, Any], origin: Origin) -> None:
        self.origin = origin
        self.name = origin.name
        with origin.blamed():
            domain_name = ScenarioFile.parse(table).domain
            with under("domain"):
                kind = find_domain(domain_name)
            self.file = _with_maps(ScenarioFile.parse(overlay(kind.defaults, table)), origin.folder)
            with under("game"):
                self.domain: Domain = kind(self.file.game, origin.folder)
            target, pool, skipped = build_tasks(self.domain, self.file)
            self.skipped: list[Skipped] = skipped
            self.graph = TaskGraph(pool, target, self.file.curriculum)
            self._check_names()
            self.threshold = self._threshold()
        file = self.file
        self.plan = Plan(
            self.domain, self.graph, file.agenda, file.sources, file.evaluation, self.threshold
        )

    @property
    def target(self) -> Task:
        return self.graph.target

    @property
    def tasks(self) -> tuple[Task, ...]:
        return self.graph.tasks

    @property
    def table(self) -> Table:
        """The whole scenario as JSON values, with every default filled in and every map inline."""
        return self.file.model_dump(mode="json")

    def overridden(self, overrides: Mapping[str, Any]) -> "Scenario":
        """This scenario with some dotted keys, such as "learner.alpha", set anew."""
        return _build(self.table, self.origin, overrides) if overrides else self

    def __reduce__(self) -> tuple[Any, ...]:
        return Scenario, (self.table, self.origin)  # a worker rebuilds it

    def _check_names(self) -> None:
        agenda, expect = self.file.agenda, self.file.expect
        named = [("agenda", "start", agenda.start)]
        named += [("agenda", "sequence", name) for name in agenda.sequence]
        named += [("expect", "most_trained", expect.most_trained)] if expect else []
        for table, key, name in named:
            if name is not None:
                with under(table, key):
                    self.graph.task(name)
        if self.file.curriculum.edges is not None:
            _ = self.graph.curriculum

    def _threshold(self) -> Threshold | None:
        level, success_rate = self.file.agenda.threshold, self.file.agenda.success_rate
        if isinstance(level, str):
            with under("agenda", "threshold"):
                level = self.domain.game(self.target).optimal_return()
        return None if level is None and success_rate is None else Threshold(level, success_rate)


ScenarioLike = Scenario | str | os.PathLike[str] | Mapping[str, Any]


def load_scenario(source: ScenarioLike, overrides: Mapping[str, Any] | None = None) -> Scenario:
    """The scenario with that built-in name, at that path, or in that table."""
    overrides = overrides or {}
    if isinstance(source, Scenario):
        return source.overridden(overrides)
    if isinstance(source, Mapping):
        return _build(source, Origin("scenario", Path.cwd()), overrides)
    builtin = builtin_paths()
    path = Path(source).expanduser()
    if not path.is_file() and str(source).lower() in builtin:
        path = builtin[str(source).lower()]
    elif not path.exists() and path.name == str(source) and not path.suffix:
        raise unknown("scenario", str(source), builtin)
    origin = Origin(path.stem, path.absolute().parent, str(source), read_text(path))
    with origin.blamed():
        table = parse_toml(origin.text)
    return _build(table, origin, overrides)


def _build(table: Mapping[str, Any], origin: Origin, overrides: Mapping[str, Any]) -> Scenario:
    top = nested(overrides)
    if isinstance(top.get("target"), Mapping) and {"map", "map_file"} & top["target"].keys():
        table = {key: value for key, value in table.items() if key.lower() != "target"}
    overridden = (*origin.overridden, *map(str.lower, overrides))
    return Scenario(overlay(table, top), replace(origin, overridden=overridden))


def _with_maps(file: ScenarioFile, folder: Path) -> ScenarioFile:
    with under("target"):
        target = _inline_map(file.target, folder)
    tasks = []
    for number, table in enumerate(file.tasks or []):
        with under("tasks", number):
            tasks.append(_inline_map(table, folder))
    return file.model_copy(update={"target": target, "tasks": file.tasks and tasks})


def _inline_map(table: Table, folder: Path) -> Table:
    spelling = {key.lower(): key for key in table}
    if "map_file" not in spelling:
        return table
    rest = dict(table)
    with under("map_file"):
        if "map" in spelling:
            raise AgendaSimError("give either map or map_file, not both")
        name = str(rest.pop(spelling["map_file"])).replace("\\", "/")
        return rest | {"map": read_text(folder / Path(name).expanduser())}
