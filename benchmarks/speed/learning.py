"""Steps of learning a second."""

import sys
import tempfile
from collections.abc import Iterator
from functools import partial

import gymnasium

import agenda_sim as sim

from ..peers import gymnasium_loop
from .timing import PEERS, Row, agenda_sim, process, rate, seconds

WORKLOAD = PEERS / "workload.toml"
WORKLOAD_STEPS = 300_000_000

# A small and a large task of each game, and the value functions that suit it.
GAMES = {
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
    with tempfile.TemporaryDirectory() as folder:
        process("cc", "-O3", "-march=native", PEERS / "c_loop.c", "-o", f"{folder}/c_loop")
        c = _peer(f"{folder}/c_loop")
    jax = _peer(sys.executable, PEERS / "jax_loop.py")
    python = _peer(sys.executable, PEERS / "gymnasium_loop.py")
    yield Row("Peer: hand-written C", rate(c))
    yield Row("Peer: JAX", rate(jax))
    yield Row("Peer: Python over Gymnasium", rate(python))

    plain, megabytes = _through_the_command(WORKLOAD)
    measured = f"{rate(plain)}: {plain / c:.2f}× C, {plain / jax:.1f}× JAX"
    yield Row("`run` on the workload", measured, "0.5× C, 2× JAX", plain >= max(c / 2, 2 * jax))
    yield Row("Its memory", f"{megabytes:.0f} MB", "400 MB", megabytes < 400)
    bout = sim.load_scenario("gridworld-search").file.agenda.bout_steps
    search, _ = _through_the_command(WORKLOAD, "--policy=search", f"--set=agenda.bout_steps={bout}")
    measured = f"{rate(search)}: {search / plain:.2f}× that"
    yield Row("The same under `search`", measured, "0.5×", search >= plain / 2)

    pacman = _through_python({"domain": "pacman"}, steps=20_000_000)
    measured = f"{rate(pacman)}: {pacman / c:.2%} of C"
    yield Row(
        "Linear learning on a full maze, evaluations included",
        measured,
        "0.75%",
        pacman >= 0.0075 * c,
    )
    yield _own_environment(python)
    yield from _every_learner()


def _peer(*command: object) -> float:
    output = process(*command, env={"JAX_PLATFORMS": "cpu"}).output
    return float(output.split("steps_per_second")[-1].split()[0])


def _through_the_command(*arguments: object) -> tuple[float, float]:
    """The rate, with start-up taken off, and the peak memory."""
    _, short, long = (
        agenda_sim("run", *arguments, f"--set=agenda.budget_steps={steps}", repeats=repeats)
        for steps, repeats in ((1, 1), (1, 3), (WORKLOAD_STEPS, 3))
    )
    return WORKLOAD_STEPS / (long.seconds - short.seconds), long.megabytes


def _through_python(table: dict[str, object], steps: int = 100_000) -> float:
    """The rate of `sim.run`, free evaluations included."""

    def timed(steps: int) -> float:
        scenario = sim.load_scenario(table, {"agenda.budget_steps": steps, "derive": False})
        return seconds(partial(sim.run, scenario, "scratch"))

    timed(1)
    while (taken := timed(steps)) < _SECONDS_EACH:
        steps *= 4
    return steps / taken


def _own_environment(peer: float) -> Row:
    gymnasium.register("PeerGrid-v0", gymnasium_loop.Grid, max_episode_steps=200)
    ours = _through_python({"domain": "gymnasium", "game": {"env": "PeerGrid-v0"}})
    measured = f"{rate(ours)}: {ours / peer:.1f}× the Python peer"
    return Row("A user's Gymnasium environment", measured, "2×", ours >= 2 * peer)


def _every_learner() -> Iterator[Row]:
    for domain, targets in GAMES.items():
        for name, learner in LEARNERS.items():
            table = {"domain": domain, "learner": learner, "evaluation": {"episodes": 1}}
            try:
                small, large = (_through_python(table | {"target": each}) for each in targets)
            except sim.AgendaSimError:
                yield Row(f"`sim.run`, {domain}, {name}", "refused")
            else:
                yield Row(
                    f"`sim.run`, {domain}, {name}", f"{rate(small)} small, {rate(large)} large"
                )
