"""Print one Markdown table. Name parts, such as `learning`, to time only those."""

import os
import sys

from . import commands, environments, learning

PARTS = {"learning": learning, "environments": environments, "commands": commands}

if __name__ == "__main__":
    if hasattr(os, "sched_setaffinity"):  # one core, for the peers too
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    print("| What | Measured | Goal | Met |\n|---|---|---|---|")
    for name in sys.argv[1:] or PARTS:
        for what, measured, goal, met in PARTS[name].rows():
            verdict = {None: "", True: "yes", False: "**no**"}[met]
            print(f"| {what} | {measured} | {goal} | {verdict} |", flush=True)
