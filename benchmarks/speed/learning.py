"""Steps of learning a second."""

import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from typing import Any

import gymnasium

import agenda_sim as sim

from ..peers import gymnasium_loop
from .timing import PEERS, Row, peer_rate, process, rate, rate_of_run, seconds

WORKLOAD = PEERS / "workload.toml"
WORKLOAD_STEPS = 300_000_000

# A small and a large task of each game, and the value functions that suit it.
GAMES: dict[str, tuple[dict[str, Any], ...]] = {
    "gridworld": ({"width": 7, "height": 9}, {"width": 300, "height": 200, "pits": 3000}),
    "blockdude": ({"width": 9}, {"width": 40, "blocks": 5, "columns_3": 1}),
    "pacman": ({"maze": "small"}, {"maze": "temple"}),
    "arena": ({"lava": 0, "distance": 0, "zombies": 0}, {"lava": 2, "distance": 2, "zombies": 2}),
}
LEARNERS = {
    "table": {"values": "table", "lambda": 0},
    "table, SARSA(λ)": {"values": "table", "algorithm": "sarsa", "lambda": 0.9},
    "rbf": {"values": "rbf", "lambda": 0, "alpha": 0.01},
    "linear, Q(λ)": {"values": "linear", "lambda": 0.7, "alpha": 0.001},
}
_SECONDS_EACH = 0.3


def rows() -> Iterator[Row]:
    """Tables, linear weights and RBFs, beside the peers."""
    with tempfile.TemporaryDirectory() as folder:
        process("cc", "-O3", "-march=native", PEERS / "c_loop.c", "-o", f"{folder}/c_loop")
        c = peer_rate(f"{folder}/c_loop")
    jax = peer_rate(sys.executable, PEERS / "jax_loop.py")
    python = peer_rate(sys.executable, PEERS / "gymnasium_loop.py")
    yield Row("Peer: hand-written C", rate(c))
    yield Row("Peer: JAX", rate(jax))
    yield Row("Peer: Python over Gymnasium", rate(python))

    plain, megabytes = rate_of_run(WORKLOAD_STEPS, WORKLOAD)
    yield Row("`run` on the workload", f"{rate(plain)}: {plain / c:.2f}× C, {plain / jax:.1f}× JAX")
    yield Row("Its memory", f"{megabytes:.0f} MB")
    bout = sim.load_scenario("gridworld-search").file.agenda.bout_steps
    searching = "--policy=search", f"--set=agenda.bout_steps={bout}"
    search, _ = rate_of_run(WORKLOAD_STEPS, WORKLOAD, *searching)
    yield Row("The same under `search`", f"{rate(search)}: {search / plain:.2f}× that")

    pacman = through_python({"domain": "pacman"}, steps=20_000_000)
    measured = f"{rate(pacman)}: {pacman / c:.2%} of C"
    yield Row("Linear learning on a full maze, evaluations included", measured)
    yield _own_environment(python)
    yield from _every_learner()


def through_python(table: dict[str, Any], steps: int = 100_000) -> float:
    """The rate of `sim.run`, free evaluations included."""

    def timed(steps: int) -> float:
        scenario = sim.load_scenario(table, {"agenda.budget_steps": steps, "derive": False})
        return seconds(partial(sim.run, scenario, "scratch"))

    timed(1)
    while (taken := timed(steps)) < _SECONDS_EACH:
        steps *= 4
    return steps / taken


def _own_environment(peer: float) -> Row:
    gymnasium.register("PeerGrid-v0", lambda **_: gymnasium_loop.Grid(), max_episode_steps=200)
    ours = through_python({"domain": "gymnasium", "game": {"env": "PeerGrid-v0"}})
    measured = f"{rate(ours)}: {ours / peer:.1f}× the Python peer"
    return Row("A user's Gymnasium environment", measured)


def _every_learner() -> Iterator[Row]:
    for domain, targets in GAMES.items():
        for name, learner in LEARNERS.items():
            table: dict[str, Any] = {
                "domain": domain,
                "learner": learner,
                "evaluation": {"episodes": 1},
            }
            try:
                small, large = (through_python(table | {"target": each}) for each in targets)
            except sim.AgendaSimError:
                yield Row(f"`sim.run`, {domain}, {name}", "refused")
            else:
                yield Row(
                    f"`sim.run`, {domain}, {name}", f"{rate(small)} small, {rate(large)} large"
                )
