"""What a recording costs, and whether one survives `kill -9`.

python -m benchmarks.recording              # time and size, at 100 M steps
python -m benchmarks.recording --kills 100  # resume after so many kills at random moments
"""

import argparse
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from agenda_sim.runs.recording.reader import Recording
from agenda_sim.runs.recording.replay import Replay
from agenda_sim.runs.recording.resume import resume
from agenda_sim.runs.runner import run
from agenda_sim.scenario.scenario import load_scenario

STEPS = 100_000_000
PAIRS = 3
WORKLOADS: dict[str, tuple[str, dict[str, Any]]] = {
    "Gridworld, scratch": ("gridworld-search", {"agenda.policy": "scratch"}),
    "Gridworld, search": ("gridworld-search", {}),
    "Gridworld, search, bouts of 2,000": ("gridworld-search", {"agenda.bout_steps": 2_000}),
    "Block Dude, search": ("blockdude-search", {}),
}

KILLED = "gridworld-search", {"agenda.budget_steps": 4_000_000, "agenda.bout_steps": 5_000}
# A checkpoint follows nearly every slice, so that some kills come in the middle of a write.
EAGER_MAIN = """
from agenda_sim.cli.app import main
from agenda_sim.runs.recording import recorder
recorder.CHECKPOINT_SECONDS, recorder._CHECKPOINT_SHARE = 0, 0.5
main()
"""


def costs(scratch: Path) -> None:
    print(f"{'':36}{'plain':>8}{'recorded':>10}{'cost':>8}{'size':>10}   (least CPU time)")
    for label, (name, overrides) in WORKLOADS.items():
        scenario = load_scenario(name, overrides)
        run(scenario, overrides={"agenda.budget_steps": 1_000}, out=scratch / f"{label} warm-up")
        scenario = scenario.overridden({"agenda.budget_steps": STEPS})
        seconds: dict[bool, list[float]] = {False: [], True: []}
        for pair in range(PAIRS):
            folder = scratch / f"{label} {pair}"
            for recorded in (False, True):
                started = time.process_time()
                run(scenario, out=folder if recorded else None)
                seconds[recorded].append(time.process_time() - started)
        plain, kept = min(seconds[False]), min(seconds[True])
        size = sum(path.stat().st_size for path in folder.iterdir()) / 1e6
        print(f"{label:36}{plain:7.2f}s{kept:9.2f}s{kept / plain - 1:8.1%}{size:7.1f} MB")


def kills(scratch: Path, count: int) -> None:
    name, overrides = KILLED
    digest, rng = run(name, overrides=overrides).digest, random.Random(0)
    lifetime = _recording_time(scratch / "whole", None) or 0.0
    killed = in_mid_write = attempts = 0
    while killed < count:
        folder = scratch / str(attempts := attempts + 1)
        if (lived := _recording_time(folder, rng.uniform(0, lifetime))) is not None:
            lifetime = lived
            continue
        killed += 1
        in_mid_write += any(folder.glob("*.partial"))
        if not resume(folder).digest == Replay(Recording(folder)).play().digest == digest:
            sys.exit(f"kill {killed} ended with another digest")
    print(f"{killed} kills, {in_mid_write} in mid-write: each resumed to the same digest")


def _recording_time(folder: Path, kill_after: float | None) -> float | None:
    """How long a run took from its first file to its last, or None if it was killed before."""
    name, overrides = KILLED
    settings = [f"--set={key}={value}" for key, value in overrides.items()]
    command = [sys.executable, "-c", EAGER_MAIN, "run", name, "--out", str(folder), *settings]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while not (folder / "recording.json").exists() and process.poll() is None:
            time.sleep(0.001)
        started = time.monotonic()
        while not (folder / "result.json").exists():
            if process.poll():
                sys.exit("the run failed")
            if kill_after is not None and time.monotonic() - started >= kill_after:
                process.kill()
                return None
            time.sleep(0.001)
        return time.monotonic() - started


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int)
    count = parser.parse_args().kills
    with tempfile.TemporaryDirectory() as scratch:
        if count:
            kills(Path(scratch), count)
        else:
            costs(Path(scratch))
