"""The CPU time of each feature, through each interface, small and ten times larger."""

import contextlib
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import tomlkit

import agenda_sim as sim

from ..ui import opened

Table = dict[str, Any]
Case = Callable[[int], float]
"""It takes a size, and gives the CPU seconds of the work that it times."""

TEACHERS = "uniform", "tscl", "learning-progress", "learnability", "plr", "accel", "adr", "alp-gmm"
GRID: Table = {"domain": "gridworld", "target": {"width": 21, "height": 21}}
SPACE = GRID | {"pool": {side: {"min": 8, "max": 200} for side in ("width", "height")}}
SEARCH = "gridworld-search", "--set=agenda.bout_steps=2000"


class Growth(NamedTuple):
    """A line of the table."""

    feature: str
    interface: str
    small: str
    ten_times_larger: str


def rows() -> Iterator[Growth]:
    """Every case at its size, and at ten times that."""
    for interface, cases in CASES.items():
        for feature, (size, case) in cases.items():
            if interface == "Python":
                timed(case, size)  # to import and compile, which also serves the other interfaces
            small, large = (f"{timed(case, n):.3f} s" for n in (size, 10 * size))
            yield Growth(feature.format(size), interface, small, large)


def timed(case: Case, size: int) -> float:
    """Run a case in an empty folder."""
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        return case(size)


def _cpu(work: Callable[..., object], *arguments: Any, **keywords: Any) -> float:
    def used() -> float:
        return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before = used()
    work(*arguments, **keywords)
    return used() - before


def _run(scenario: Table | str, policy: Any, steps: int, **keywords: Any) -> float:
    overrides = {"agenda.budget_steps": steps} | keywords.pop("overrides", {})
    return _cpu(sim.run, scenario, policy, overrides=overrides, **keywords)


def _command(*arguments: object) -> float:
    command = [sys.executable, "-m", "agenda_sim", *map(str, arguments)]
    return _cpu(subprocess.run, command, check=True, capture_output=True)


def _file(scenario: Table) -> str:
    Path("mine.toml").write_text(tomlkit.dumps(scenario))
    return "mine.toml"


def _listed(tasks: int) -> Table:
    sides = {side: list(range(11, 21)) for side in ("width", "height")}
    pool = sides | {"pits": list(range(19)), "fires": list(range(tasks // 1900))}
    return GRID | {"pool": pool, "agenda": {"budget_steps": 200_000}}


def _tests(levels: int) -> Table:
    return GRID | {"tests": [{"layout_seed": {"min": 5000, "max": 4999 + levels}}]}


def _targets(count: int) -> Table:
    targets = [{"name": f"t{n}", "width": 21, "layout_seed": n} for n in range(count)]
    return {"domain": "gridworld", "targets": targets}


def _adding(count: int) -> float:
    def add(agenda: sim.Agenda) -> None:
        for seed in range(count):
            agenda.move(agenda.add_task(layout_seed=seed))
            agenda.train(steps=100)

    return _run(GRID, add, 10**9)


def _mixing(count: int) -> float:
    def mix(agenda: sim.Agenda) -> None:
        weights = {agenda.add_task(layout_seed=seed): 1 for seed in range(count)}
        while True:
            agenda.train(mix=weights, steps=2_000)

    return _run(GRID, mix, 10**6)


def _coaching(steps: int) -> float:
    def train() -> None:
        with sim.Coach(SPACE, "plr", overrides={"agenda.budget_steps": steps}) as coach:
            env = coach.make_env()
            env.action_space.seed(0)
            while not coach.done:
                env.reset()
                while not any(env.step(env.action_space.sample())[2:4]):
                    pass

    return _cpu(train)


@cache
def _result(steps: int) -> sim.Result:
    return sim.run(SPACE, "uniform", overrides={"agenda.budget_steps": steps})


def _in_notebook(show: Callable[[sim.Result], object], steps: int) -> float:
    return _cpu(show, _result(steps))


def _search(bouts: int, *options: str) -> float:
    return _command("run", *SEARCH, f"--set=agenda.budget_steps={2_000 * bouts}", *options)


def _on_recording(command: str, bouts: int) -> float:
    _search(bouts, "--out=run")
    more = [f"--set=agenda.budget_steps={2_000 * (bouts + 1)}"] * (command == "resume")
    return _command(command, "run", *more)


def _report(seeds: int) -> float:
    sim.compare("gridworld-race", ["walk", "uniform"], seeds=seeds, jobs=1, out="runs")
    return _command("report", "runs")


def _race(scenario: Table) -> float:
    with opened("tui", _file(scenario), "--race") as terminal:
        terminal.press("", until="is ahead")
        return terminal.cpu_seconds()


def _editing(cells: int) -> float:
    side = round(cells**0.5)
    rows = ["S".ljust(side, "."), *["." * side] * (side - 2), "T".rjust(side, ".")]
    with opened("edit", _file(GRID | {"target": {"map": "\n".join(rows)}})) as terminal:
        terminal.press("", until="✓")
        before = terminal.cpu_seconds()
        for _ in range(10):
            terminal.press("lj ", until="✓")
        return terminal.cpu_seconds() - before


_DQN = {"learner.algorithm": "q-learning"}
CASES: dict[str, dict[str, tuple[int, Case]]] = {
    "Python": {
        "`uniform` on {:,} listed tasks": (1_900, lambda n: _run(_listed(n), "uniform", 200_000)),
        "`walk` on {:,} listed tasks": (1_900, lambda n: _run(_listed(n), "walk", 200_000)),
        **{
            f"`{name}`, a table, an open space, {{:,}} steps": (100_000, partial(_run, SPACE, name))
            for name in TEACHERS
        },
        **{
            f"`{name}`, PPO, {{:,}} steps": (100_000, partial(_run, "blockdude-general", name))
            for name in ("scratch", "uniform", "alp-gmm")
        },
        "DQN, {:,} steps": (10_000, partial(_run, "blockdude-general", "scratch", overrides=_DQN)),
        "Adding and training on {:,} tasks": (200, _adding),
        "500 bouts on a mix of {:,} tasks": (20, _mixing),
        "A test of {:,} levels": (100, lambda n: _run(_tests(n), "scratch", 10**6)),
        "{:,} targets": (3, lambda n: _run(_targets(n), "scratch", 10**6)),
        "`Coach`, {:,} steps": (5_000, _coaching),
        "`to_dataframe`, {:,} steps": (10**5, partial(_in_notebook, sim.Result.to_dataframe)),
        "`plot`, {:,} steps": (10**5, partial(_in_notebook, lambda run: run.plot("task-matrix"))),
        "A result in HTML, {:,} steps": (10**5, partial(_in_notebook, sim.Result._repr_html_)),
    },
    "Command": {
        "`run` on {:,} listed tasks": (1_900, lambda n: _command("run", _file(_listed(n)))),
        "`run`, {:,} bouts": (1_000, _search),
        "With `--tensorboard`, {:,} bouts": (1_000, lambda n: _search(n, "--tensorboard=board")),
        "With `--out`, {:,} bouts": (1_000, lambda n: _search(n, "--out=run")),
        "`replay`, {:,} bouts": (1_000, partial(_on_recording, "replay")),
        "`resume`, {:,} bouts": (1_000, partial(_on_recording, "resume")),
        "`report`, three arms, {:,} seeds": (10, _report),
    },
    "UI": {
        "Starting a race on {:,} listed tasks": (1_900, lambda n: _race(_listed(n))),
        "Painting ten cells in a level of {:,}": (4_000, _editing),
    },
}
