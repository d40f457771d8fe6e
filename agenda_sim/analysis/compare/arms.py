"""The arms of a comparison: policies, multiplied by sweeps, and the settings that tuning tries."""

import itertools
import math
import random
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ...engine.agenda import Policy
from ...errors import AgendaSimError
from ...scenario.policy_catalog import builtin_name

Overrides = Mapping[str, Any]
Grid = Mapping[str, Iterable[Any]]
"""The values to try for each dotted key."""

MAX_COMBINATIONS = 10_000


@dataclass(frozen=True)
class Arm:
    """A policy with settings of its own."""

    policy: Policy | str
    name: str = ""
    overrides: Overrides = field(default_factory=dict)
    tune: Grid = field(default_factory=dict)
    """More keys to tune. They are drawn at random for each trial, and add no trials."""


ArmLike = Arm | Policy | str


def list_arms(
    policies: Iterable[ArmLike], baseline: ArmLike, sweep: Grid
) -> tuple[list[Arm], dict[str, str]]:
    """Every arm, and the name of each one's baseline: the one at the same values of the sweep."""
    arms = list(map(_named, policies))
    base = _named(baseline)
    if isinstance(baseline, str):
        base = next((arm for arm in arms if arm.name == base.name), base)
    distinct = [base]
    for arm in arms:
        if arm not in distinct:
            distinct.append(arm)
    names = numbered(arm.name for arm in distinct)

    swept, baselines = [], {}
    for values in combinations(sweep):
        suffix = f" {describe(values)}" if values else ""
        for arm, name in zip(distinct, names, strict=True):
            swept.append(replace(arm, name=name + suffix, overrides={**arm.overrides, **values}))
            baselines[name + suffix] = base.name + suffix
    return swept, baselines


def trials(arm: Arm, grid: Grid, count: int | None) -> list[Overrides]:
    """What tuning tries for `arm`. Every arm gets the same points of `grid`."""
    rng = random.Random(0)
    own = axes(arm.tune)
    return [
        {**shared, **{key: rng.choice(values) for key, values in own.items()}}
        for shared in combinations(grid, count)
    ]


def combinations(grid: Grid, count: int | None = None) -> list[dict[str, Any]]:
    """Every point of `grid`, or `count` of them at random."""
    lists = axes(grid)
    size = math.prod(map(len, lists.values()))
    count = min(size, count or size)
    if count > MAX_COMBINATIONS:
        raise AgendaSimError(f"{count:,} combinations of values; the limit is {MAX_COMBINATIONS:,}")
    every = itertools.product(*(range(len(values)) for values in lists.values()))
    chosen = set(every) if count == size else set()
    rng = random.Random(1)
    while len(chosen) < count:
        chosen.add(tuple(rng.randrange(len(values)) for values in lists.values()))
    return [
        {key: lists[key][i] for key, i in zip(lists, point, strict=True)}
        for point in sorted(chosen)
    ]


def axes(grid: Grid) -> dict[str, list[Any]]:
    """`grid` as lists of plain, distinct values."""
    lists = {}
    for key, values in grid.items():
        if isinstance(values, str | Mapping) or not isinstance(values, Iterable):
            raise AgendaSimError(f"{key}: should be a list of values, found {values!r}")
        listed = [value.item() if isinstance(value, np.generic) else value for value in values]
        if not listed:
            raise AgendaSimError(f"{key}: the list of values is empty")
        lists[key] = list({repr(value): value for value in listed}.values())
    return lists


def describe(overrides: Overrides) -> str:
    """`overrides` as they are written on the command line."""
    return " ".join(f"{key}={value}" for key, value in overrides.items())


def numbered(names: Iterable[str]) -> Sequence[str]:
    """`names`, with a number after each one that repeats an earlier one."""
    distinct: dict[str, None] = {}
    for name in names:
        tries = itertools.chain([name], (f"{name} ({n})" for n in itertools.count(2)))
        distinct[next(each for each in tries if each not in distinct)] = None
    return list(distinct)


def _named(arm: ArmLike) -> Arm:
    arm = arm if isinstance(arm, Arm) else Arm(arm)
    policy = arm.policy
    if isinstance(policy, str):
        name = policy = builtin_name(policy) or policy
    elif callable(policy):
        name = getattr(policy, "__name__", type(policy).__name__)
    else:
        raise AgendaSimError(f"expected a policy or its name, found {policy!r:.80}")
    return replace(arm, policy=policy, name=arm.name or name)
