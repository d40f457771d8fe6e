"""The layers of a scenario's settings. Each wins over those before it.

1. The domain's `defaults`.
2. What the policy's function `needs`.
3. The file.
4. The file's `[policies.NAME]` table for that function.
5. Overrides, as from `--set`.
"""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from ..engine.agenda import Policy
from ..engine.needs import needs_of
from ..errors import AgendaSimError, under
from ..tasks.domain import Domain
from .policy_catalog import function_name
from .schema import ScenarioFile, check_own_settings, settled
from .tables import Table, lower_settings, nested, overlay, without


class PolicyLayers(NamedTuple):
    """What one policy adds to a scenario. It is plain data, so a worker needs no function."""

    needs: Mapping[str, Any] = {}
    derived_sources: bool = False
    table_name: str = ""
    """The NAME of its `[policies.NAME]` table, if the file has one."""


def layers_of(policy: Policy, file: ScenarioFile) -> PolicyLayers:
    """What `policy` adds to `file`."""
    declared, name = needs_of(policy), function_name(policy)
    needs = settled(nested(declared.settings))
    try:
        _check_over(file, needs)
    except AgendaSimError as error:
        raise AgendaSimError(f"in the needs of the policy {name!r}, {error}") from None
    return PolicyLayers(needs, declared.derived_sources, name if name in file.policies else "")


def laid_over(
    kind: type[Domain], written: Table, layers: PolicyLayers, overridden: Collection[str]
) -> ScenarioFile:
    """The settings from every layer. `written` is the file, with its `overridden` keys set."""
    table: Table = dict(kind.defaults)
    own: Table = {}
    if layers.derived_sources:
        table = overlay(table, {"derive": True, **kind.derived_settings})
        if written.get("pool") is not None or written.get("tasks") is not None:
            # The file's rule was written for its own pool, and not for the sources that are cut.
            own = {"sources": kind.derived_settings.get("sources", {})}
    table = overlay(overlay(table, layers.needs), written)
    file = ScenarioFile.parse(table)
    for name, each in file.policies.items():
        with under("policies", name):
            _check_over(file, each)
    if own := overlay(own, file.policies.get(layers.table_name, {})):
        file = ScenarioFile.parse(overlay(table, without(own, overridden)))
    first_target = next(iter(file.target_tables.values()))
    game = kind.complete(lower_settings(file.game, kind.options), first_target)
    return file.model_copy(update={"game": game})


def _check_over(file: ScenarioFile, own: Table) -> None:
    """Refuse a policy's own settings unless they could be laid over `file`."""
    if own:
        check_own_settings(own)
        ScenarioFile.parse(overlay(file.model_dump(include={"domain", "learner"}), own))
