"""Print a Markdown table for each group of timings. Name groups to time only those."""

import argparse
import os
import sys
from collections.abc import Callable, Iterable
from typing import NamedTuple

from . import commands, environments, features, learning, networks

GROUPS: dict[str, Callable[[], Iterable[NamedTuple]]] = {
    "learning": learning.rows,
    "networks": networks.rows,
    "environments": environments.rows,
    "commands": commands.rows,
    "features": features.rows,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m benchmarks.speed", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(GROUPS))
    names = parser.parse_args().names
    if unknown := [name for name in names if name not in GROUPS]:
        parser.error(f"unknown group {unknown[0]!r}; the choices are {', '.join(GROUPS)}")
    if sys.platform == "linux":  # one core, for the peers too
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    for name in names or GROUPS:
        for number, row in enumerate(GROUPS[name]()):
            if not number:
                heads = [field.replace("_", " ").capitalize() for field in row._fields]
                print(f"\n| {' | '.join(heads)} |\n{'|---' * len(heads)}|")
            print(f"| {' | '.join(row)} |", flush=True)
