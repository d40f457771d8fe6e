"""A kept run is used again only if none of the user's code that it depends on has changed."""

import importlib
import subprocess
import sys
from pathlib import Path

import gymnasium
import pytest

import agenda_sim as sim
from agenda_sim.engine.needs import needs
from agenda_sim.runs.pickled_code import pack

ENVIRONMENT = """
import gymnasium

class Walk(gymnasium.Env):
    action_space = observation_space = gymnasium.spaces.Discrete(2)

    def reset(self, *, seed=None, options=None):
        return 0, {}

    def step(self, action):
        from own_package import rewards
        return 0, rewards.reward() + 0 * 111, True, False, {}

class Bonus(gymnasium.RewardWrapper):
    def reward(self, reward):
        return reward + 222
"""
FILES = {
    "own_env.py": ENVIRONMENT,
    "own_package/__init__.py": "",
    "own_package/rewards.py": "from .amounts import AMOUNT\ndef reward(): return AMOUNT",
    "own_package/amounts.py": "AMOUNT = 333",
    "own_learner.py": "from agenda_sim.learning.td.learner import TDLearner\nUNUSED = 444",
    "own_policy.py": "def play(agenda):\n    from own_length import N\n    agenda.train(steps=N)",
    "own_length.py": "N = 555",
    "own_domain.py": (
        "from agenda_domains.gridworld.domain import GridworldDomain\n"
        "class Mine(GridworldDomain):\n    _size = 666"
    ),
}
TINY = {"agenda": {"budget_steps": 5}, "evaluation": {"episodes": 1}}


def gym(env, **game):
    return {"domain": "gymnasium", "game": {"env": env, **game}, **TINY}


def grid(**keys):
    return {"domain": "gridworld", "target": {"map": "ST"}, **TINY, **keys}


@pytest.fixture(autouse=True)
def _among_the_users_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    for name, text in FILES.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text)
    gymnasium.register("OwnWalk-v0", "own_env:Walk")
    yield
    del gymnasium.registry["OwnWalk-v0"]
    for name in [name for name in sys.modules if name.startswith("own_")]:
        del sys.modules[name]


def edit(old, new):
    [path] = [Path(name) for name, text in FILES.items() if old in text]
    path.write_text(path.read_text().replace(old, new))


def compare(scenario, baseline="scratch", **keywords):
    found = sim.compare(scenario, [], 1, baseline=baseline, jobs=1, out="kept", **keywords)
    assert not found.failures


@pytest.mark.parametrize(
    ("scenario", "keywords", "number"),
    [
        (gym("own_env.py:Walk"), {}, "111"),
        (gym("own_env:Walk"), {}, "111"),
        (gym("OwnWalk-v0"), {}, "111"),
        (gym("own_env.py:Walk"), {}, "333"),
        (gym("FrozenLake-v1", wrappers=["own_env:Bonus"]), {}, "222"),
        (gym("FrozenLake-v1"), {"sweep": {"game.wrappers": [["own_env.py:Bonus"]]}}, "222"),
        (grid(learner={"algorithm": "own_learner:TDLearner"}), {}, "444"),
        (grid(), {"baseline": "own_policy.py:play"}, "555"),
        (grid(domain="own_domain.py:Mine"), {}, "666"),
    ],
)
def test_an_edit_to_any_file_that_a_run_depends_on_is_refused(scenario, keywords, number):
    compare(scenario, **keywords)
    edit(number, f"{number}  # a comment changes nothing\n" if number > "222" else number)
    compare(scenario, **keywords)
    edit(number, "7")
    with pytest.raises(sim.AgendaSimError, match="holds another comparison"):
        compare(scenario, **keywords)


def test_runs_of_a_module_that_was_edited_but_not_reloaded_do_not_pass_for_the_new_code():
    sim.compare(gym("own_env:Walk"), [], 1, jobs=1)
    edit("111", "7")
    compare(gym("own_env:Walk"))
    importlib.reload(sys.modules["own_env"])
    with pytest.raises(sim.AgendaSimError, match="holds another comparison"):
        compare(gym("own_env:Walk"))


NOTEBOOK = """
import dataclasses, enum, functools

class Pace(enum.Enum):
    SLOW = 11

@dataclasses.dataclass
class Base:
    extra: int = 22

class Teacher(Base):
    _private = {"a", 33}

    @property
    def _hidden(self):
        return 44

    @staticmethod
    def helper():
        return cached() + Pace.SLOW.value

    def __call__(self, agenda, more=55):
        import own_length
        return [LIMIT for _ in agenda.tasks]

@functools.cache
def cached():
    return 66

def make(length):
    teacher = Teacher()
    teacher.given = 77
    return lambda agenda, scale: (length, teacher)

LIMIT = 88
tasks = "a variable that shares its name with an attribute"
policy = functools.partial(make(99), scale=10)
"""


def fingerprint_of(cells):
    exec(cells, names := {"__name__": "__main__"})
    return pack(names["policy"], "policy").fingerprint


@pytest.mark.parametrize("number", ["11", "22", "33", "44", "55", "66", "77", "88", "99", "10"])
def test_in_a_notebook_every_value_that_a_policy_can_reach_counts(number):
    assert fingerprint_of(NOTEBOOK.replace(number, "7")) != fingerprint_of(NOTEBOOK)


def test_in_a_notebook_other_cells_do_not_count_but_imported_files_do():
    before = fingerprint_of(NOTEBOOK)
    assert fingerprint_of(f"\nseeds = 20\n{NOTEBOOK}\ntasks = 3") == before
    edit("555", "7")
    assert fingerprint_of(NOTEBOOK) != before


def test_what_a_policy_declares_that_it_needs_counts():
    def declaring(steps):
        return pack(needs({"agenda.bout_steps": steps})(lambda agenda: None), "").fingerprint

    assert declaring(1) == declaring(1) != declaring(2)


def test_a_policy_has_the_same_fingerprint_in_every_process():
    script = "from agenda_sim.runs.pickled_code import pack\n"
    script += "print(pack(policy, '').fingerprint)"
    command = sys.executable, "-c", NOTEBOOK + script
    prints = {subprocess.check_output(command, env={"PYTHONHASHSEED": s}) for s in ("1", "2")}
    assert len(prints) == 1
