"""A scenario: a file, checked and resolved into all that a run needs."""

import os
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from ..engine.agenda import Policy
from ..engine.plan import Plan
from ..engine.settings import Threshold
from ..errors import AgendaSimError, under, unknown
from ..graph.task_graph import TaskGraph
from ..tasks.catalog import find_domain
from ..tasks.domain import Domain
from ..tasks.task import Task
from ..tasks.user_code import load_named
from .builtin import builtin_paths
from .layers import PolicyLayers, laid_over, layers_of
from .map_files import maps_inlined
from .origin import Origin
from .policy_catalog import builtin_name, find_policy
from .pool import check_size
from .schema import ScenarioFile, settled
from .tables import Table, leaves, nested, overlay
from .tasks import TASK_TABLES, Tasks, build_tasks
from .toml_text import parse_toml, read_text

_NO_POLICY = PolicyLayers()


class Resolved(NamedTuple):
    """What a domain makes of a scenario's file. A recording keeps it, as releases may differ."""

    tasks: Tasks
    thresholds: Mapping[str, Threshold]
    """By the name of each target. Empty if there is no threshold."""


class Scenario:
    """A checked scenario file: its tasks, learner and policy. One can be run many times.

    A recording gives what was `resolved` for its run, and then `table` is taken as it is. Otherwise
    `layers` are those of a policy, and whatever is the same as in `like` is not made again.
    """

    def __init__(
        self,
        table: Mapping[str, Any],
        origin: Origin,
        resolved: Resolved | None = None,
        layers: PolicyLayers = _NO_POLICY,
        like: "Scenario | None" = None,
    ) -> None:
        self.origin, self.name = origin, origin.name
        self.written = settled(table)
        """The keys that the user gave, with overrides and maps in place, and with no defaults."""
        self._recorded, self._layers = resolved is not None, layers
        self._variants = {repr(layers): self}
        with origin.blamed():
            self.file = ScenarioFile.parse(self.written)
            like = None if like is None or like._recorded else like
            self.resolved = resolved or self._resolve(like)
            self.targets, pool, self.skipped, self.space, self.tests = self.resolved.tasks
            self.thresholds = self.resolved.thresholds
            if like and self._same(like, *TASK_TABLES, "curriculum"):
                self.graph: TaskGraph = like.graph
            else:
                self.graph = TaskGraph(pool, self.targets, self.file.curriculum, self.space)
            self._check_names()

    @cached_property
    def domain(self) -> Domain:
        """The domain. It is made on first use, so a recording is read without running any code."""
        if ":" in self.file.learner.algorithm or _holds_text(self.file.learner.options):
            self.origin.require_trust("the [learner] table")
        with self.origin.blamed():
            kind = self._kind
            with under("game"):
                domain = kind(self.file.game, self.origin.folder)
            for target in self.targets if self._recorded else ():
                if target.map is not None:
                    domain.describe_map(target.map)  # the pool may be made from a target's map
        return domain

    @cached_property
    def plan(self) -> Plan:
        """All that the engine needs for a run."""
        file = self.file
        settings = file.agenda, file.sources, file.evaluation
        judged = self.thresholds, self.tests
        return Plan(self.domain, self.graph, *settings, *judged, file.fresh_layouts)

    @property
    def target(self) -> Task:
        """The first target."""
        return self.graph.target

    @property
    def threshold(self) -> Threshold | None:
        """The first target's threshold."""
        return self.thresholds.get(self.target.name)

    @property
    def tasks(self) -> tuple[Task, ...]:
        """The sources and then the targets, with the first target last."""
        return self.graph.tasks

    @property
    def table(self) -> Table:
        """The whole scenario as JSON values, with every default filled in and every map inline."""
        return self.file.model_dump(mode="json")

    def overridden(self, overrides: Mapping[str, Any]) -> "Scenario":
        """This scenario with some dotted keys, such as "learner.alpha", set anew."""
        if not overrides:
            return self
        return _build(self.written, self.origin, overrides, self._layers, self)

    def find_policy(self, policy: Policy | str | None = None) -> tuple[Policy, str]:
        """The function and the name of `policy`, or of the scenario's own.

        The path of a policy's file starts beside the scenario only if the scenario gives it.
        """
        if policy is None:
            name = self.file.agenda.policy
            with self.origin.blamed(), under("agenda", "policy"):
                if not builtin_name(name):
                    self.origin.require_trust(f"the policy {name!r}")
                return find_policy(name, self.origin.folder), builtin_name(name) or name
        if isinstance(policy, str):
            return find_policy(policy, Path()), builtin_name(policy) or policy
        return policy, getattr(policy, "__name__", type(policy).__name__)

    def for_policy(self, policy: Policy | str | None = None) -> "Scenario":
        """This scenario as `policy`, or its own, plays it: with its needs and `[policies.NAME]`.

        They take the place of any other policy's. A recording's scenario stays as it was played.
        """
        if self._recorded:
            return self
        layers = layers_of(self.find_policy(policy)[0], self.file)
        if (key := repr(layers)) not in self._variants:
            variant = Scenario(self.written, self.origin, None, layers, self)
            variant._variants, self._variants[key] = self._variants, variant
        return self._variants[key]

    def __reduce__(self) -> tuple[Any, ...]:
        resolved = self.resolved if self._recorded else None  # otherwise a worker makes it again
        return Scenario, (self.written, self.origin, resolved, self._layers)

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

    def _resolve(self, like: "Scenario | None") -> Resolved:
        """Fill in the maps and the defaults, and then make the tasks and their thresholds."""
        if like and self._same(like, "domain"):
            self._kind = like._kind
        kind = self._kind
        with maps_inlined(self.written, self.origin) as self.written:
            self.file = laid_over(kind, self.written, self._layers, self.origin.overridden)
            if like and self._same(like, *TASK_TABLES) and self.origin.trusted:
                self.domain, tasks = like.domain, like.resolved.tasks
            else:
                tasks = build_tasks(self.domain, self.file)
        same_targets = like and self._same(like, "domain", "game", "target", "targets")
        solved = like and same_targets and like.file.agenda.threshold == "optimal"
        return Resolved(tasks, self._thresholds(tasks, like.thresholds if like and solved else {}))

    def _same(self, other: "Scenario", *keys: str) -> bool:
        # Unlike ==, repr tells the range from 0 to 1 from the range from 0.0 to 1.0.
        return all(repr(getattr(self.file, key)) == repr(getattr(other.file, key)) for key in keys)

    def _thresholds(self, tasks: Tasks, solved: Mapping[str, Threshold]) -> dict[str, Threshold]:
        wanted, success_rate = self.file.agenda.threshold, self.file.agenda.success_rate
        if wanted is None and success_rate is None:
            return {}

        def mean_return(target: Task) -> float | None:
            if not isinstance(wanted, str):
                return wanted
            if target.name in solved:
                return solved[target.name].mean_return
            if target.fresh and self.file.fresh_layouts:
                raise AgendaSimError(
                    f'{target.name!r} has fresh layouts, so it has no one "optimal" return; '
                    "give a number, or use success_rate"
                )
            return self.domain.game(target).optimal_return()

        with under("agenda", "threshold"):
            return {each.name: Threshold(mean_return(each), success_rate) for each in tasks.targets}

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


def _build(
    table: Mapping[str, Any],
    origin: Origin,
    overrides: Mapping[str, Any],
    layers: PolicyLayers = _NO_POLICY,
    like: Scenario | None = None,
) -> Scenario:
    table, top = settled(table), settled(nested(overrides))
    if isinstance(top.get("target"), Mapping) and {"map", "map_file"} & top["target"].keys():
        table.pop("target", None)
    overridden = (*origin.overridden, *(key.lower() for key, _ in leaves(top)))
    return Scenario(overlay(table, top), replace(origin, overridden=overridden), None, layers, like)


def _holds_text(value: object) -> bool:
    """Whether anything in `value` could be a path or the name of some code."""
    if isinstance(value, Mapping | list):
        return any(map(_holds_text, value.values() if isinstance(value, Mapping) else value))
    return isinstance(value, str)
