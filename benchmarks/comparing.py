"""Time `agenda-sim compare`: a short one from start to table, and a long one on one core and two.

Run it on a quiet machine: python -m benchmarks.comparing
"""

import subprocess
import sys
import time

LONG_SEEDS = 8_000


def seconds(*options: object) -> float:
    command = [sys.executable, "-m", "agenda_sim", "compare", "gridworld-paper"]
    started = time.perf_counter()
    subprocess.run([*command, *map(str, options)], check=True, capture_output=True)
    return time.perf_counter() - started


def main() -> None:
    seconds("--seeds", 2)  # compile
    print(f"200 seeds of two arms: {min(seconds('--seeds', 200) for _ in range(3)):.1f} s")
    one, two = (seconds("--seeds", LONG_SEEDS, "--jobs", jobs) for jobs in (1, 2))
    print(f"{LONG_SEEDS:,} seeds: {one:.1f} s on one core, {two:.1f} s on two: {one / two:.2f}×")


if __name__ == "__main__":
    main()
