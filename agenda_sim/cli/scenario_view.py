"""What `check` says about a scenario."""

from collections.abc import Iterator, Mapping

from ..analysis.run_summary import goal
from ..scenario.scenario import Scenario
from ..tasks.space import Axis, Range
from .output import out

_NAMES_LISTED = 8


def show_checked(scenario: Scenario, policy: str, unread: Mapping[str, str]) -> None:
    """Print what a valid scenario holds, and which keys of its file do nothing."""
    skipped = f" ({len(scenario.skipped):,} skipped: see graph)" if scenario.skipped else ""
    sample = "a sample of " * scenario.space.is_open
    out.print(f"Tasks   {sample}{len(scenario.tasks):,} of {scenario.file.domain}{skipped}")
    for line in roles(scenario):
        out.print(line)
    budget, threshold = scenario.file.agenda.budget_steps, scenario.threshold
    until = "" if threshold is None else f", or until {goal(threshold)}"
    if threshold and len(scenario.targets) > 1:
        until = ", or until every target meets its threshold"
    out.print(f"Policy  {policy}, for {budget:,} steps{until}", soft_wrap=True)
    if unread:
        out.print("\nThese keys change nothing:", style="yellow")
    for key, reason in unread.items():
        out.print(f"  {key}: {reason}", soft_wrap=True)


def roles(scenario: Scenario) -> Iterator[str]:
    """Lines on a scenario's open space, its several targets and its tests, if it has them."""
    if (space := scenario.space).is_open:
        size = "endlessly many" if space.size == float("inf") else f"{space.size:,}"
        yield f"Space   {size} combinations, from which a policy may make tasks"
        yield from (f"          {name}: {_values(axis)}" for name, axis in space.axes.items())
    if len(scenario.targets) > 1:
        yield f"Targets {_listed([target.name for target in scenario.targets])}"
    if scenario.tests:
        sizes = [
            "fresh levels" if test.levels[0].fresh else f"{count:,} level{'s' * (count > 1)}"
            for test in scenario.tests
            for count in [len(test.levels)]
        ]
        named = [f"{test.name} ({size})" for test, size in zip(scenario.tests, sizes, strict=True)]
        yield f"Tests   {_listed(named)}"


def _values(axis: Axis) -> str:
    if isinstance(axis, Range):
        return f"{axis.low:,} to {axis.high:,}"
    return _listed(list(map(str, axis.values)))


def _listed(names: list[str]) -> str:
    more = f" and {len(names) - _NAMES_LISTED:,} more" * (len(names) > _NAMES_LISTED)
    return ", ".join(names[:_NAMES_LISTED]) + more
