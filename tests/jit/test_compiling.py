import subprocess
import sys
from collections import namedtuple

import numba
import numpy as np
import pytest

from agenda_sim.jit.compiling import rarely

GAME = """
from typing import NamedTuple
from agenda_sim.tasks import rules
from agenda_sim.tasks.game import Game
from prices import price

class Shop(NamedTuple):
    size: int

@rules.step.register
def step(world: Shop, state, action, chance):
    return price(), rules.WON

class Shopping(Game):
    world, state_size, actions = Shop(1), 1, ()
    def to_map(self, state):
        return ""

def pay():
    from agenda_sim.tasks.streams import new_stream
    game = Shopping()
    print(game.step(game.new_state(), 0, new_stream(0, "game"))[0])
"""
PRICES = "from agenda_sim.jit.compiling import compiled\n@compiled\ndef price():\n    return {}\n"


@pytest.fixture
def pay(tmp_path, monkeypatch):
    (tmp_path / "shop.py").write_text(GAME)
    (tmp_path / "prices.py").write_text(PRICES.format(1.0))
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))

    def in_new_process(after_import="pass"):
        script = f"import shop; {after_import}; shop.pay()"
        done = subprocess.run(
            [sys.executable, "-B", "-c", script], cwd=tmp_path, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return float(done.stdout)

    return in_new_process


@pytest.mark.slow
def test_an_edit_to_a_function_in_another_file_is_never_served_stale(pay, tmp_path):
    assert pay() == 1.0
    assert list((tmp_path / "cache").rglob("*.nbc")), "nothing was cached"
    (tmp_path / "prices.py").write_text(PRICES.format(2.0))
    assert pay() == 2.0


@pytest.mark.slow
def test_an_edit_between_import_and_compiling_does_not_poison_the_cache(pay):
    assert pay(f"open('prices.py', 'w').write({PRICES.format(2.0)!r})") == 1.0
    assert pay() == 2.0


def test_numbas_internals_are_as_this_project_expects():
    """If this fails after an upgrade of numba or llvmlite, agenda_sim/jit/ needs changing."""

    def sign(numbers):
        return -1 if rarely(numbers[0] < 0) else 1

    dispatcher = numba.njit(_nrt=False)(sign)
    entry = dispatcher.compile((numba.int64[::1],))
    assert entry(np.array([-5])) == -1, "compile() no longer returns a function to call"
    [code] = dispatcher.inspect_llvm().values()
    assert '"branch_weights"' in code, "`rarely` no longer marks a branch as unlikely"
    with pytest.raises(Exception, match="NRT"):
        numba.njit(_nrt=False)(lambda: np.zeros(1))()  # `_nrt` must still turn counting off
    assert numba.typeof(Point(1, 2)).instance_class is Point, "`generic` dispatches on this"


Point = namedtuple("Point", "x y")

EVERY_GAME = """
import agenda_sim as sim
for domain, values in dict(gridworld="table", blockdude="rbf", pacman="linear").items():
    table = {"domain": domain, "learner": {"values": values}, "agenda": {"budget_steps": 150}}
    table["evaluation"] = {"episodes": 1}
    print(sim.run(table, "scratch").total_steps)
table = {"domain": "gridworld", "target": {"map": "S..T"}, "agenda": {"threshold": "optimal"}}
assert sim.run(table, "scratch").reached
"""


def test_the_built_in_games_run_as_plain_python_for_debugging(monkeypatch):
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    done = subprocess.run([sys.executable, "-c", EVERY_GAME], capture_output=True, text=True)
    assert (done.stdout.split(), done.stderr) == (["150"] * 3, "")
