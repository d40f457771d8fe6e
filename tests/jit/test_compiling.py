import subprocess
import sys

import pytest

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
    world, state_size = Shop(1), 1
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


def test_an_edit_to_a_function_in_another_file_is_never_served_stale(pay, tmp_path):
    assert pay() == 1.0
    assert list((tmp_path / "cache").rglob("*.nbc")), "nothing was cached"
    (tmp_path / "prices.py").write_text(PRICES.format(2.0))
    assert pay() == 2.0


def test_an_edit_between_import_and_compiling_does_not_poison_the_cache(pay):
    assert pay(f"open('prices.py', 'w').write({PRICES.format(2.0)!r})") == 1.0
    assert pay() == 2.0
