"""How things are timed, and what a row of the table holds."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

PEERS = Path(__file__).parents[1] / "peers"
REPEATS = 3

# A child's peak memory counts its parent's at the fork, so a small process is the parent.
_LAUNCHER = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], check=True)
seconds = time.perf_counter() - started
print(f"\\n{seconds} {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss}", file=sys.stderr)
"""


class Row(NamedTuple):
    what: str
    measured: str
    goal: str = ""
    met: bool | None = None


class Finished(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def seconds(work: Callable[[], object]) -> float:
    """The median of a few timings."""
    timings = []
    for _ in range(REPEATS):
        started = time.perf_counter()
        work()
        timings.append(time.perf_counter() - started)
    return statistics.median(timings)


def process(*command: object, env: Mapping[str, str] | None = None) -> Finished:
    """Run a program once, from start to exit."""
    launch = [sys.executable, "-S", "-c", _LAUNCHER, *map(str, command)]
    done = subprocess.run(launch, capture_output=True, text=True, env=os.environ | dict(env or {}))
    if done.returncode:
        sys.exit(f"{command} failed:\n{done.stderr}")
    taken, peak = map(float, done.stderr.splitlines()[-1].split())
    return Finished(taken, peak / (1e6 if sys.platform == "darwin" else 1e3), done.stdout)


def agenda_sim(*arguments: object, repeats: int = REPEATS) -> Finished:
    """The median run of the command, by its time."""
    runs = [process(sys.executable, "-m", "agenda_sim", *arguments) for _ in range(repeats)]
    return sorted(runs)[repeats // 2]


def rate(steps_per_second: float) -> str:
    return f"{steps_per_second / 1e6:.3g} M steps/s"
