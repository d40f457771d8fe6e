"""Scenarios as nested tables: dotted keys, letter case, and laying one table over another."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any, get_args

import numpy as np

from ..errors import AgendaSimError
from ..settings import Settings
from .toml_text import parse_toml

Table = dict[str, Any]


def parse_assignments(assignments: Iterable[str]) -> Table:
    """The `key=value` pairs of a command line. A value is TOML, or else plain text."""
    overrides = {}
    for assignment in assignments:
        key, equals, value = assignment.partition("=")
        if not equals or not key.strip():
            raise AgendaSimError(f"expected KEY=VALUE, such as learner.alpha=0.5; found {key!r}")
        try:
            overrides[key.strip()] = parse_toml(f"value = {value}")["value"]
        except AgendaSimError:
            overrides[key.strip()] = None if value.strip().lower() == "none" else value.strip()
    return overrides


def lower_keys(table: Mapping[str, Any], keys: Collection[str]) -> Table:
    """`table` with those of its keys that are among `keys` in lower case. It refuses nothing."""
    spelt: Table = {}
    for written, value in table.items():
        key = str(written).strip().lower()
        spelt[key if key in keys and key not in table and key not in spelt else written] = value
    return spelt


def lower_settings(table: Any, kind: type[Settings]) -> Any:
    """`table` with every key that `kind` declares in lower case, at any depth.

    Other keys stay as they were written: they are mistakes, or the user's own words.
    """
    if not isinstance(table, Mapping):
        return table
    kinds = kind.kinds()
    spelt = lower_keys(table, kinds)
    for key in spelt.keys() & kinds.keys():
        if inner := table_kind(kinds[key]):
            spelt[key] = lower_settings(spelt[key], inner)
    return spelt


def table_kind(annotation: Any) -> type[Settings] | None:
    """The class of settings that a key of this type holds, if it holds one."""
    kinds = [annotation, *get_args(annotation)]
    return next((k for k in kinds if isinstance(k, type) and issubclass(k, Settings)), None)


def nested(dotted: Mapping[str, Any]) -> dict[str, Any]:
    """The table that dotted keys stand for: {"a.b": 1} is {"a": {"b": 1}}."""
    table: dict[str, Any] = {}
    for key, value in dotted.items():
        for part in reversed(key.split(".")[1:]):
            value = {part: value}
        table = overlay(table, {key.split(".")[0]: value})
    return table


def leaves(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """The dotted keys and values that `nested` would make `table` from."""
    for key, value in table.items():
        if isinstance(value, Mapping) and value:
            yield from leaves(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def plain(value: Any) -> Any:
    """`value` with NumPy's numbers as Python's, and with arrays and tuples as lists."""
    if isinstance(value, Mapping):
        return {key: plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(plain, value))
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value


def overlay(base: Mapping[str, Any], top: Mapping[str, Any]) -> dict[str, Any]:
    """`base` with the keys of `top`, table by table. Even the user's own keys match in any case."""
    spelling = {str(key).lower(): key for key in base}
    merged = dict(base)
    for written, value in top.items():
        key = spelling.pop(str(written).lower(), written)
        below = merged.get(key)
        both_tables = isinstance(value, Mapping) and isinstance(below, Mapping)
        merged[key] = overlay(below, value) if both_tables else value  # type: ignore[arg-type]
    return merged


def without(table: Mapping[str, Any], dotted: Collection[str], prefix: str = "") -> Table:
    """`table` less the `dotted` keys, which are in lower case."""
    paths = {key: f"{prefix}{key}".lower() for key in table}
    return {
        key: without(value, dotted, f"{paths[key]}.") if isinstance(value, Mapping) else value
        for key, value in table.items()
        if paths[key] not in dotted
    }
