"""Where commands print. Nothing is read as markup, so users' text stays text."""

import json
from typing import Any

from rich.console import Console

from . import stdout

out = Console(markup=False, emoji=False, highlight=False)
err = Console(markup=False, emoji=False, highlight=False, stderr=True)


def print_json(value: Any) -> None:
    """Print `value` as the one JSON object on stdout."""
    stdout.release()
    print(json.dumps(value, allow_nan=False))
