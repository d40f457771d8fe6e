"""Print one Markdown table of timings. Name groups to time only those."""

import argparse
import os
import sys

from . import commands, environments, learning, networks

GROUPS = {
    "learning": learning.rows,
    "networks": networks.rows,
    "environments": environments.rows,
    "commands": commands.rows,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m benchmarks.speed", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(GROUPS))
    names = parser.parse_args().names
    if unknown := [name for name in names if name not in GROUPS]:
        parser.error(f"unknown group {unknown[0]!r}; the choices are {', '.join(GROUPS)}")
    if sys.platform == "linux":  # one core, for the peers too
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    print("| What | Measured |\n|---|---|")
    for name in names or GROUPS:
        for what, measured in GROUPS[name]():
            print(f"| {what} | {measured} |", flush=True)
