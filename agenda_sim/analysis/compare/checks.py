"""The checks of a comparison's arguments, which find a mistake before any run is played."""

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np

from ...errors import AgendaSimError
from ...scenario.scenario import Scenario
from ...scenario.schema import settled, settled_key
from ...scenario.tables import leaves, nested
from ...scenario.unread import unread
from .arms import Arm, Grid, Overrides, axes


def check_counts(least: int = 1, **counts: Any) -> None:
    """Refuse any of `counts` that is not None, nor a whole number from `least` up."""
    for name, count in counts.items():
        whole = isinstance(count, int | np.integer) and least <= count < 2**62
        if count is not None and not whole:
            raise AgendaSimError(
                f"{name} should be a whole number from {least} up, found {count!r}"
            )


def check_tuning(arms: Sequence[Arm], grid: Grid, overlapping: bool, configured: bool) -> None:
    """Refuse tuning that would favour one arm, or that would use the measured seeds."""
    if not grid and (configured or any(arm.tune for arm in arms)):
        raise AgendaSimError("tuning needs keys that every arm tunes, such as learner.alpha")
    if grid and overlapping:
        raise AgendaSimError("the tuning seeds overlap the measured ones; raise the first seed")
    for arm in arms:
        if both := arm.overrides.keys() & {*grid, *arm.tune}:
            raise AgendaSimError(f"{min(both)} is both set and tuned for {arm.name}")


def check_settings(arms: Sequence[Arm], grid: Grid, scenarios: Sequence[Scenario]) -> None:
    """Refuse a mistaken key or value in any arm's overrides, or in a grid."""
    variants = {repr(each): each for arm in arms for each in (arm.overrides, *_values(arm, grid))}
    keys = {settled_key(key) for overrides in variants.values() for key in overrides}
    if fixed := keys & {"seed", "agenda.policy"}:
        raise AgendaSimError(f"{min(fixed)} cannot vary by arm; give the policies and the seeds")
    varied = [scenarios[0].overridden(overrides) for overrides in variants.values()]
    if len({each.threshold is None for each in (*scenarios, *varied)}) > 1:
        raise AgendaSimError("either every scenario and arm needs a threshold, or none")


def check_read(
    overrides: Overrides,
    arms: Sequence[Arm],
    grid: Grid,
    scenarios: Sequence[Scenario],
    own_learner: bool,
) -> None:
    """Refuse a key that is set, swept or tuned, if no arm reads it."""
    given = [overrides, *(each for arm in arms for each in (arm.overrides, *_values(arm, grid)))]
    doubted = {key: value for settings in given for key, value in settings.items()}
    reasons: dict[str, list[str]] = {}
    for scenario, arm in itertools.product(scenarios, arms):
        for tried in {}, *_values(arm, grid):
            if not doubted:
                return
            player = scenario.overridden({**arm.overrides, **tried}), arm.policy
            found = unread(doubted, [player], own_learner)
            doubted = {
                key: value for key, value in leaves(settled(nested(doubted))) if key in found
            }
            for key, reason in found.items():
                reasons.setdefault(key, []).append(reason)
    for key in doubted:
        why = "; ".join(dict.fromkeys(reasons[key]))
        raise AgendaSimError(f"setting {key} would change nothing: {why}")


def _values(arm: Arm, grid: Grid) -> list[Overrides]:
    """Each value that tuning may try for `arm`, with its key."""
    return [{key: each} for key, values in axes({**grid, **arm.tune}).items() for each in values]
