"""Scenarios as nested tables: dotted keys, and laying one table over another."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ..errors import AgendaSimError
from .toml_text import parse_toml


def parse_assignments(assignments: Iterable[str]) -> dict[str, Any]:
    """`key=value` pairs from the command line. A value is TOML, or else plain text."""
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


def nested(dotted: Mapping[str, Any]) -> dict[str, Any]:
    """{"a.b": 1} as {"a": {"b": 1}}."""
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
    return value.tolist() if hasattr(value, "tolist") else value


def overlay(base: Mapping[str, Any], top: Mapping[str, Any]) -> dict[str, Any]:
    """`base` with the keys of `top`, table by table, whatever their letter case."""
    spelling = {str(key).lower(): key for key in base}
    merged = dict(base)
    for written, value in top.items():
        key = spelling.pop(str(written).lower(), written)
        below = merged.get(key)
        both_tables = isinstance(value, Mapping) and isinstance(below, Mapping)
        merged[key] = overlay(below, value) if both_tables else value  # type: ignore[arg-type]
    return merged
