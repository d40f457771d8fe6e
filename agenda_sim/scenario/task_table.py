"""The tables that describe tasks: one task's features or map, and the values of one feature."""

import dataclasses
import math
from collections.abc import Mapping
from typing import Any

from pydantic import Field

from ..errors import AgendaSimError, under
from ..settings import Settings, match_keys
from ..tasks.domain import Domain
from ..tasks.space import Axis, Choices, Range
from ..tasks.task import Task

_LARGEST = 10**15
"""Up to here, every whole number of a range is also a distinct real number."""


class _Heading(Settings):
    """The keys of a task's table that are not features."""

    name: str | None = Field(default=None, min_length=1, max_length=200, coerce_numbers_to_str=True)
    map: str | None = None
    map_file: str | None = None
    states: float | None = Field(default=None, ge=1)


def read_task(
    domain: Domain, table: Mapping[str, Any], inherited: Mapping[str, Any], name: str | None
) -> Task:
    """The task of one table. `name` is for a table that gives none; None makes that an error."""
    features = match_keys(table, [*_Heading.model_fields, *domain.features.model_fields])
    heading = _Heading.parse({k: features.pop(k) for k in _Heading.model_fields if k in features})
    name = heading.name or name
    if name is None:
        raise AgendaSimError('needs a name, such as name = "large"')
    if not name.isprintable():
        raise AgendaSimError(f"a name should be printable, found {name!r}", ("name",))
    for feature, value in features.items():
        if isinstance(value, list | dict):
            raise AgendaSimError(
                f"should be one value here, found {value!r:.80}; lists and ranges are for [pool], "
                "and for the layout_seed of a test",
                (feature,),
            )
    if heading.map is None:
        task = domain.task(name, {**inherited, **features})
    elif features:
        raise AgendaSimError(
            "cannot stand beside a map, which gives its own features", (*features,)[:1]
        )
    else:
        with under("map"):
            task = domain.map_task(name, heading.map)
            domain.game(task).check_solvable()
    return task if heading.states is None else dataclasses.replace(task, factors=(heading.states,))


def read_axis(written: Any) -> Axis:
    """The values of one feature: a value, a list of them in the order written, or a range."""
    if isinstance(written, dict):
        return _read_range(written)
    values = written if isinstance(written, list) else [written]
    if not values or not all(isinstance(value, int | float | str) for value in values):
        raise AgendaSimError(
            "should be a value or a list of them, or a range such as { min = 1, max = 4 }; "
            f"found {written!r:.80}"
        )
    return Choices(tuple(dict.fromkeys(values)))


def _read_range(written: Mapping[str, Any]) -> Axis:
    ends = match_keys(written, ["min", "max"])
    if missing := [end for end in ("min", "max") if end not in ends]:
        fault = f"has no {missing[0]}" if ends else "is empty"
        raise AgendaSimError(f"the range {fault}; write it as {{ min = 1, max = 4 }}")
    for end, value in ends.items():
        number = isinstance(value, int | float) and not isinstance(value, bool)
        if not (number and abs(value) <= _LARGEST):  # which NaN is not
            raise AgendaSimError(
                f"should be a number within ±10^{math.log10(_LARGEST):.0f}, found {value!r:.80}",
                (end,),
            )
    low, high = ends["min"], ends["max"]
    if low > high:
        raise AgendaSimError(
            f"the range is reversed, so it is empty: its min, {low}, is above its max, {high}"
        )
    if low == high:
        return Choices((low,))
    whole = isinstance(low, int) and isinstance(high, int)
    return Range(low, high) if whole else Range(float(low), float(high))
