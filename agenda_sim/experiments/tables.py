"""Scenario text as nested tables: reading it, laying one table over another, and finding a key."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from ..errors import AgendaSimError, Key

MAX_FILE_BYTES = 20_000_000


def read_text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise AgendaSimError(f"{path} is larger than the limit of {MAX_FILE_BYTES:,} bytes")
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise AgendaSimError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise AgendaSimError(f"{path} is not UTF-8 text; save it as UTF-8") from None


def parse_toml(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise AgendaSimError(f"not valid TOML: {error}") from None


def parse_assignments(assignments: Iterable[str]) -> dict[str, Any]:
    """`key=value` pairs from the command line. A value is TOML, or else plain text."""
    overrides = {}
    for assignment in assignments:
        key, equals, value = assignment.partition("=")
        if not equals or not key.strip():
            raise AgendaSimError(f"expected KEY=VALUE, such as learner.alpha=0.5; found {key!r}")
        try:
            overrides[key.strip()] = tomllib.loads(f"value = {value}")["value"]
        except tomllib.TOMLDecodeError:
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


def overlay(base: Mapping[str, Any], top: Mapping[str, Any]) -> dict[str, Any]:
    """`base` with the keys of `top`, table by table, whatever their letter case."""
    spelling = {key.lower(): key for key in base}
    merged = dict(base)
    for written, value in top.items():
        key = spelling.pop(written.lower(), written)
        below = merged.get(key)
        both_tables = isinstance(value, Mapping) and isinstance(below, Mapping)
        merged[key] = overlay(below, value) if both_tables else value  # type: ignore[arg-type]
    return merged


def line_of(text: str, key: Key) -> int | None:
    """The line that sets `key`, or else the header of the nearest table that holds it."""
    wanted = tuple(part.lower() if isinstance(part, str) else part for part in key)
    table: Key = ()
    repeats: dict[Key, int] = {}
    best, depth = None, 0
    for number, line in enumerate(text.lower().splitlines(), 1):
        if header := re.match(r"\s*(\[\[?)\s*([\w.-]+)\s*\]", line):
            place = table = tuple(header[2].split("."))
            if header[1] == "[[":
                repeats[table] = repeats.get(table, -1) + 1
                place = table = (*table, repeats[table])
        elif setting := re.match(r"\s*([\w.-]+)\s*=", line):
            place = (*table, *setting[1].split("."))
        else:
            continue
        if len(place) > depth and wanted[: len(place)] == place:
            best, depth = number, len(place)
    return best
