"""Settings that do nothing: keys that are given, but that no run would read."""

import difflib
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ..engine.agenda import Policy
from ..engine.needs import needs_of
from ..errors import AgendaSimError
from .policy_catalog import builtin_policies, function_name
from .scenario import Scenario
from .schema import ScenarioFile, settled
from .tables import leaves, nested

Player = tuple[Scenario, Policy | str | None]
"""A scenario with its overrides set, and the policy that plays it (None for its own)."""

_POLICY_TABLES = "agenda", "sources", "curriculum"
_ENGINE_READS = {
    *("agenda.policy", "agenda.budget_steps", "agenda.threshold", "agenda.success_rate"),
    *("agenda.start", "agenda.switch_cost", "agenda.think_seconds"),
}
_STOPS_THAT_READ = {
    "sources.share": ("share",),
    "sources.streak_episodes": ("converged", "mastered"),
}


def unread(
    settings: Mapping[str, Any], players: Sequence[Player], own_learner: bool = False
) -> dict[str, str]:
    """Each dotted key of `settings` that none of `players` reads, with the reason.

    With `own_learner`, the learner was given in Python, and so it may read any key of `[learner]`.
    """
    found = [(scenario, *scenario.find_policy(policy)) for scenario, policy in players]
    runs = [(scenario.for_policy(policy).file, policy, name) for scenario, policy, name in found]
    reasons = {}
    for key in _keys(settings):
        whys = [_why_unread(key, *run, own_learner) for run in runs]
        if whys and all(whys):
            reasons[key] = "; ".join(dict.fromkeys(map(str, whys)))
    return reasons


def refuse_unread(
    settings: Mapping[str, Any], players: Sequence[Player], own_learner: bool = False
) -> None:
    """Raise for the first key of `settings` that none of `players` reads."""
    for key, reason in unread(settings, players, own_learner).items():
        raise AgendaSimError(f"setting {key} would change nothing: {reason}")


def unread_in_file(scenario: Scenario, policy: Policy | str | None = None) -> dict[str, str]:
    """Each key of the file that does nothing when `policy`, or its own, plays, with the reason.

    A `[policies.NAME]` table is judged by the policy that it names.
    """
    function, _ = scenario.find_policy(policy)
    general = {key: value for key, value in scenario.written.items() if key != "policies"}
    reasons = unread(general, [(scenario, policy)])
    for name, table in scenario.file.policies.items():
        if name == function_name(function) or name in builtin_policies():
            player = scenario, function if name == function_name(function) else name
            reasons |= unread({"policies": {name: table}}, [player])
        else:
            reasons[f"policies.{name}"] = f"it is read only by a function named {name}"
    return reasons


def _keys(settings: Mapping[str, Any]) -> list[str]:
    return [key for key, value in leaves(settled(nested(settings))) if not _is_empty(value)]


def _is_empty(value: object) -> bool:
    return isinstance(value, Mapping) and not value


def _why_unread(
    key: str, file: ScenarioFile, policy: Policy, name: str, own_learner: bool
) -> str | None:
    """Why one run does not read `key`, or None if it may."""
    table, _, rest = key.partition(".")
    if table == "policies" and "." in rest:
        owner, _, inner = rest.partition(".")
        if owner.lower().replace("_", "-") != function_name(policy):
            return f"it is for the policy {owner}, not for {name}"
        return _why_unread(inner, file, policy, name, own_learner)
    if table == "learner" and not own_learner and not _among(rest, file.learner.keys_read()):
        learner = file.learner
        values = f' with values = "{learner.values}"' if learner.self_contained else ""
        return f'the algorithm "{learner.algorithm}"{values} does not read it'
    if table not in _POLICY_TABLES or key in _ENGINE_READS:
        return None
    if (reads := needs_of(policy).reads) is not None and not _among(key, reads):
        alike = [each for each in reads if each.rpartition(".")[0] == key.rpartition(".")[0]]
        near = difflib.get_close_matches(key, alike, n=1, cutoff=0.9)
        return f"the policy {name} does not read it" + "".join(f" (it reads {n})" for n in near)
    if file.sources.stop not in _STOPS_THAT_READ.get(key, [file.sources.stop]):
        return f'sources.stop = "{file.sources.stop}" does not use it'
    if key == "curriculum.min_potential" and file.curriculum.edges is not None:
        return "the curriculum is drawn by hand, in curriculum.edges"
    return None


def _among(key: str, keys: Iterable[str]) -> bool:
    """Whether `key` is one of `keys`, or lies below one, or is a table that holds one."""
    key = f"{key.lower()}."
    return any(key.startswith(f"{each.lower()}.") or each.startswith(key) for each in keys)
