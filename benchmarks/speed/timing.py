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
FEW_STEPS = 5_000
"""Enough to load all the compiled code of a run."""

# A child's peak memory counts its parent's at the fork, so a small process is the parent.
_LAUNCHER = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], check=True)
seconds = time.perf_counter() - started
print(f"\\n{seconds} {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss}", file=sys.stderr)
"""


class Row(NamedTuple):
    """A line of the table."""

    what: str
    measured: str


class Finished(NamedTuple):
    """A program that has run: its time, its peak memory and what it printed."""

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


def peer_rate(*command: object) -> float:
    """The steps a second that a peer prints last."""
    output = process(*command, env={"JAX_PLATFORMS": "cpu"}).output
    return float(output.split("steps_per_second")[-1].split()[0])


def rate_of_run(steps: int, *arguments: object) -> tuple[float, float]:
    """The rate of `agenda-sim run`, with start-up taken off, and its peak memory."""
    _, short, long = (
        agenda_sim("run", *arguments, f"--set=agenda.budget_steps={budget}", repeats=repeats)
        for budget, repeats in ((FEW_STEPS, 1), (FEW_STEPS, REPEATS), (FEW_STEPS + steps, REPEATS))
    )
    return steps / (long.seconds - short.seconds), long.megabytes


def rate(steps_per_second: float) -> str:
    """A rate as the table shows it."""
    return f"{steps_per_second / 1e6:.3g} M steps/s"
