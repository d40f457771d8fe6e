"""A scenario: a file, checked and resolved into all that a run needs."""

import os
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from ..engine.session import Plan
from ..engine.settings import Threshold
from ..errors import AgendaSimError, under, unknown
from ..graph.task_graph import TaskGraph
from ..tasks.catalog import find_domain
from ..tasks.domain import Domain
from ..tasks.task import Task
from ..tasks.user_code import load_named
from .builtin import builtin_paths
from .map_files import maps_inlined
from .origin import Origin
from .policy_catalog import builtin_name
from .pool import Skipped, Tasks, build_tasks, check_size
from .schema import ScenarioFile, Table
from .tables import leaves, nested, overlay, plain
from .toml_text import parse_toml, read_text

_DEFAULTS = {"policies": {"auto": {"derive": True}}}


class Resolved(NamedTuple):
    """What a domain makes of a scenario's file. A recording keeps it, as releases may differ."""

    tasks: Tasks
    threshold: Threshold | None


class Scenario:
    """It holds no state of a run, so any number of runs can share it."""

    def __init__(
        self, table: Mapping[str, Any], origin: Origin, resolved: Resolved | None = None
    ) -> None:
        self.origin = origin
        self.name = origin.name
        self._given = resolved
        self._variants: dict[str, Scenario] = {}
        with origin.blamed():
            self.file = ScenarioFile.parse(table)
            target, pool, skipped = resolved.tasks if resolved else self._resolve(table)
            self.skipped: list[Skipped] = skipped
            self.graph = TaskGraph(pool, [target], self.file.curriculum)
            self._check_names()
            self.threshold = resolved.threshold if resolved else self._threshold()

    @cached_property
    def domain(self) -> Domain:
        """Made on first use, so that a recording can be read without running what it names."""
        if ":" in self.file.learner.algorithm or _holds_text(self.file.learner.options):
            self.origin.require_trust("the [learner] table")
        with self.origin.blamed():
            kind = self._kind
            with under("game"):
                domain = kind(self.file.game, self.origin.folder)
            if self._given and self.target.map is not None:
                domain.describe_map(self.target.map)  # the pool may be made from the target's map
        return domain

    @cached_property
    def plan(self) -> Plan:
        file = self.file
        thresholds = {self.target.name: self.threshold} if self.threshold else {}
        return Plan(self.domain, self.graph, file.agenda, file.sources, file.evaluation, thresholds)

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
        return _build(self.file.model_dump(), self.origin, overrides) if overrides else self

    def for_policy(self, policy: object = None) -> "Scenario":
        """This scenario as `policy`, or its own, plays it: with `[policies.NAME]` laid over."""
        name = builtin_name(self.file.agenda.policy if policy is None else policy)
        if name not in self.file.policies or self._given:
            return self
        if name not in self._variants:
            changes = {
                key: value
                for key, value in leaves(self.file.policies[name])
                if key.lower() not in self.origin.overridden
            }
            table = self.file.model_dump()
            changed = overlay(table, nested(changes))
            same = plain(changed) == plain(table)
            self._variants[name] = self if same else Scenario(changed, self.origin)
        return self._variants[name]

    def __reduce__(self) -> tuple[Any, ...]:
        return Scenario, (self.file.model_dump(), self.origin, self._given)  # a worker rebuilds it

    @cached_property
    def _kind(self) -> type[Domain]:
        name = self.file.domain
        with under("domain"):
            installed = None if ":" in name else find_domain(name)
            if installed is None or not installed.self_contained:
                self.origin.require_trust(f"the domain {name!r}")
            kind = installed or load_named(name, self.origin.folder)
            if not (isinstance(kind, type) and issubclass(kind, Domain)):
                raise AgendaSimError(f"{name} should be a subclass of agenda_sim.Domain")
        return kind

    def _resolve(self, table: Mapping[str, Any]) -> Tasks:
        """Fill in the domain's defaults and the maps, and make the tasks."""
        file = ScenarioFile.parse(overlay(_defaults(self._kind, table), table))
        file = file.model_copy(update={"game": self._kind.complete(file.game, file.target)})
        with maps_inlined(file, self.origin) as self.file:
            tasks = build_tasks(self.domain, self.file)
        with under("game"):
            self.domain.check([*tasks.pool, tasks.target])
        return tasks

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
    if not isinstance(source, str | os.PathLike):
        raise AgendaSimError(f"expected a scenario's name, path or table, found {source!r:.80}")
    builtin = builtin_paths()
    path, name = Path(os.path.expanduser(source)), str(source).lower()
    if not os.path.isfile(path) and name in builtin:
        path = builtin[name]
    elif not os.path.exists(path) and path.name == str(source) and not path.suffix:
        nearby = [each.name for each in Path().glob("*.toml") if each.stem.lower() == name]
        raise unknown("scenario", str(source), nearby or builtin)
    origin = Origin(path.stem, path.absolute().parent, str(source), read_text(path))
    with origin.blamed():
        check_size(origin.text.count("\n[[tasks]]"))  # parsing far too many would take seconds
        table = parse_toml(origin.text)
    return _build(table, origin, overrides)


def _build(table: Mapping[str, Any], origin: Origin, overrides: Mapping[str, Any]) -> Scenario:
    top = nested(overrides)
    if isinstance(top.get("target"), Mapping) and {"map", "map_file"} & top["target"].keys():
        table = {key: value for key, value in table.items() if key.lower() != "target"}
    overridden = (*origin.overridden, *(key.lower() for key, _ in leaves(top)))
    return Scenario(overlay(table, top), replace(origin, overridden=overridden))


def _defaults(kind: type[Domain], table: Mapping[str, Any]) -> Table:
    """The domain's, less any setting for a policy that would undo what `table` itself says.

    A `[sources]` rule beside a given pool is for that pool, not for sources that a policy derives.
    """
    said = {key.lower() for key, _ in leaves(table)}
    if {"pool", "tasks"} & set(map(str.lower, table)):
        said = {key for key in said if not key.startswith("sources.")}
    defaults = overlay(_DEFAULTS, kind.defaults)
    defaults["policies"] = {
        name: nested({key: value for key, value in leaves(own) if key not in said})
        for name, own in defaults["policies"].items()
    }
    return defaults


def _holds_text(value: object) -> bool:
    """Whether anything in `value` could be a path or the name of some code."""
    if isinstance(value, Mapping | list):
        return any(map(_holds_text, value.values() if isinstance(value, Mapping) else value))
    return isinstance(value, str)
