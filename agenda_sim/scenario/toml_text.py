"""The text of a scenario file: reading it, parsing it, and finding the line of a key."""

import re
import tomllib
from pathlib import Path
from typing import Any

from ..errors import AgendaSimError, Key

MAX_FILE_CHARACTERS = 10_000_000

_HEADER = re.compile(r"\s*(\[\[?)\s*([\w.-]+)\s*\]")
_SETTING = re.compile(r"\s*([\w.-]+)\s*=")
_HINTS = {
    r"[“”‘’]": "use straight quotes",
    r"\u00a0": "replace the non-breaking space with a plain one",
    r"\\": "write a path with / or in 'single quotes'",
    r"=\s*(True|False|TRUE|FALSE)\b": "write true or false in lower case",
    r"=\s*-?\d+,\d": "write a decimal as 0.5, and a large number as 200_000",
    r"=\s*-?\.\d": "write a decimal as 0.5",
    r"=\s*\[?\s*(?!true|false)[A-Za-z]": 'put text in "quotes"',
    r"^\s*\w+\s*:": "write key = value",
}
"""What people often write that TOML does not allow, and how to put it right."""


def read_text(path: Path) -> str:
    """The text of a UTF-8 file that is within the size limit."""
    if re.search(r"[\0-\x1f]", str(path)):
        raise AgendaSimError(
            f"cannot read {str(path)!r}; write a path with / or in 'single quotes'"
        )
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MAX_FILE_CHARACTERS + 1)
    except OSError as error:
        raise AgendaSimError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeError:
        raise AgendaSimError(f"{path} is not UTF-8 text; save it as UTF-8") from None
    if len(text) > MAX_FILE_CHARACTERS:
        raise AgendaSimError(f"{path} is over the limit of {MAX_FILE_CHARACTERS:,} characters")
    return text


def parse_toml(text: str) -> dict[str, Any]:
    """The table that `text` holds. A common mistake gets a hint."""
    try:
        return tomllib.loads(text + "\n")  # so that a mistake on the last line has its number
    except (ValueError, RecursionError) as error:
        message = f"not valid TOML: {error}"
    if place := re.search(r"\(at line (\d+),", message):
        line = [*text.split("\n"), ""][int(place[1]) - 1].strip(" \t")[:100]
        hints = [hint for pattern, hint in _HINTS.items() if re.search(pattern, line)]
        message = "; ".join([message, *hints[:1]]) + f"\n    {printable(line)}"
    raise AgendaSimError(message)


def printable(text: str) -> str:
    """`text` with its control characters written out, so that a terminal shows them as text."""
    return "".join(c if c.isprintable() or c == "\n" else repr(c)[1:-1] for c in text)


def line_of(text: str, key: Key) -> int | None:
    """The line that sets `key`, or else the header of the nearest table that holds it."""
    wanted = tuple(part.lower() if isinstance(part, str) else part for part in key)
    table: Key = ()
    repeats: dict[Key, int] = {}
    best, depth = None, 0
    for number, line in enumerate(re.sub("[\"']", "", text.lower()).split("\n"), 1):
        if header := _HEADER.match(line):
            place = table = tuple(header[2].split("."))
            if header[1] == "[[":
                repeats[table] = repeats.get(table, -1) + 1
                place = table = (*table, repeats[table])
        elif setting := _SETTING.match(line):
            place = (*table, *setting[1].split("."))
        else:
            continue
        shared = min(len(place), len(wanted))
        if shared > depth and wanted[:shared] == place[:shared]:
            best, depth = number, shared
    return best
