"""Q-learning on a user's own environment, against the same as a plain Python loop.

python -m benchmarks.own_environment PEER.py

PEER.py defines the environment `Grid`, a count `STEPS`, and the loop `run(env, seed)`.
"""

import runpy
import statistics
import sys
import time
from collections.abc import Callable

import gymnasium

import agenda_sim as sim

CAP_STEPS = 200
REPEATS = 5


def main(path: str) -> None:
    peer = runpy.run_path(path)
    gymnasium.register("PeerGrid-v0", peer["Grid"], max_episode_steps=CAP_STEPS)

    def ours(env: str) -> Callable[[], object]:
        game, agenda = {"env": env, "cap_steps": CAP_STEPS}, {"budget_steps": peer["STEPS"]}
        return lambda: sim.run({"domain": "gymnasium", "game": game, "agenda": agenda}, "scratch")

    ways = {
        "plain loop": lambda: peer["run"](gymnasium.make("PeerGrid-v0"), 0),
        "as file.py:Class": ours(f"{path}:Grid"),
        "by id": ours("PeerGrid-v0"),
    }
    rounds = [{name: _cpu_seconds(way) for name, way in ways.items()} for _ in range(REPEATS)]
    seconds = {name: statistics.median(each[name] for each in rounds) for name in ways}
    for name, taken in seconds.items():
        print(
            f"{name:18}{peer['STEPS'] / taken:10,.0f} steps/s{seconds['plain loop'] / taken:6.1f}×"
        )


def _cpu_seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


if __name__ == "__main__":
    main(*sys.argv[1:])
