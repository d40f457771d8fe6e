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
    started = time.perf_counter()
    with subprocess.Popen(
        list(map(str, command)),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        env={**os.environ, **(env or {})},
    ) as child:
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"{command} failed:\n{output}")
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return Finished(time.perf_counter() - started, megabytes, output)


def agenda_sim(*arguments: object, repeats: int = REPEATS) -> Finished:
    """The median run of the command, by its time."""
    runs = [process(sys.executable, "-m", "agenda_sim", *arguments) for _ in range(repeats)]
    return sorted(runs)[repeats // 2]


def rate(steps_per_second: float) -> str:
    return f"{steps_per_second / 1e6:.3g} M steps/s"
