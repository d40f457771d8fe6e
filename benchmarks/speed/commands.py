"""How long commands take from start to exit, and how that grows."""

import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from typing import Any

import agenda_sim as sim

from .timing import Finished, Row, agenda_sim, process, seconds

SMALL = "gridworld-paper"
FIRST_STEPS = 20_000
"""Enough for a network to learn from a rollout, so that all its code is compiled."""
FIRST_RUNS = (
    (SMALL, "its table"),
    ("gridworld-general", "its PPO"),
    ("blockdude-paper", "its RBFs"),
    ("blockdude-general", "its PPO"),
    ("pacman-agenda", "its linear weights"),
    ("pacman-general", "its PPO"),
    ("arena-apple", "its table"),
    ("arena-apple", "PPO"),
    ("arena-apple", "DQN"),
)
LEARNERS = {
    "PPO": ("values=network", "algorithm=actor-critic"),
    "DQN": ("values=network", "algorithm=q-learning"),
}
"""The settings that replace a scenario's own learner."""


def rows() -> Iterator[Row]:
    """Start-up, first runs, large graphs, and tenfold growth."""
    for command in ("--help", "list"):
        yield _timed(f"`agenda-sim {command}`", agenda_sim(command))
    for scenario in (SMALL, "blockdude-paper", "pacman-agenda", "arena-apple"):
        yield _timed(f"`run {scenario}`", agenda_sim("run", scenario))
    yield from _first_runs()
    yield from _graphs()
    yield from _growth()


def _timed(what: str, finished: Finished) -> Row:
    return Row(what, f"{finished.seconds:.2f} s")


def _first_runs() -> Iterator[Row]:
    """Each game with and without a network, from an empty cache, for a few steps."""
    for scenario, learner in FIRST_RUNS:
        sets = [f"--set=learner.{setting}" for setting in LEARNERS.get(learner, ())]
        run = "-m", "agenda_sim", "run", scenario, f"--set=agenda.budget_steps={FIRST_STEPS}", *sets
        with tempfile.TemporaryDirectory() as empty:
            first = process(sys.executable, *run, env={"NUMBA_CACHE_DIR": empty})
        yield _timed(f"The first `run {scenario}`, compiling: {learner}", first)


def _build_graph(table: dict[str, Any]) -> object:
    return sim.load_scenario(table).graph.graph


def _graphs() -> Iterator[Row]:
    for fires in 1, 10:
        axes = {"width": range(11, 21), "height": range(11, 21), "pits": range(10)}
        pool = {name: list(values) for name, values in (axes | {"fires": range(fires)}).items()}
        table = {"domain": "gridworld", "target": {"width": 21, "height": 21}, "pool": pool}
        taken = seconds(partial(_build_graph, table))
        sets = [f"--set=pool.{name}={values}" for name, values in pool.items()]
        sets += ["--set=target.width=21", "--set=target.height=21"]
        whole = agenda_sim("graph", SMALL, "--json", *sets)
        yield Row(
            f"Graph and curriculum of {1000 * fires:,} tasks",
            f"{taken:.2f} s; the whole command {whole.seconds:.2f} s, {whole.megabytes:.0f} MB",
        )


def _growth() -> Iterator[Row]:
    def area(side: int) -> list[str]:
        sizes = f"--set=target.width={side}", f"--set=target.height={side}"
        return ["run", "gridworld-agenda", *sizes, "--set=agenda.budget_steps=100000"]

    pairs = {
        "steps": [["run", "gridworld-search", f"--set=agenda.budget_steps=1e{n}"] for n in (8, 9)],
        "seeds": [["compare", SMALL, "--jobs=1", f"--seeds={n}"] for n in (200, 2000)],
        "map area": [area(316), area(1000)],
    }
    for name, commands in pairs.items():
        less, more = (agenda_sim(*command, repeats=1) for command in commands)
        growth = more.seconds / less.seconds
        measured = f"{growth:.1f}× the time; {less.megabytes:.0f} → {more.megabytes:.0f} MB"
        yield Row(f"Ten times the {name}", measured)
