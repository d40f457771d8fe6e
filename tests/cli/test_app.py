import json
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

POLICIES = """
def chatty(agenda):
    print("hello")
    agenda.move(agenda.target)
    agenda.train(steps=10)

def forgetful(agenda):
    agenda.move(agenda.pool[0])
    agenda.train(steps=10)

def interrupted(agenda):
    forgetful(agenda)
    raise KeyboardInterrupt
"""


@pytest.fixture(autouse=True)
def _beside_the_policies(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("own.py").write_text(POLICIES)


def test_version_is_the_projects(cli):
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))
    assert cli("--version")[:2] == (0, f"agenda-sim {project['project']['version']}\n")


def test_a_policys_prints_stay_out_of_the_json(cli):
    _, out, errors = cli("run", "gridworld-paper", "--policy", "own.py:chatty", "--json")
    assert json.loads(out)["total_steps"] == 10
    assert "hello" in errors


@pytest.mark.slow
def test_a_workers_prints_stay_out_of_the_json():
    program = sys.executable, "-c", "from agenda_sim.cli.app import main; main()"
    arguments = "compare gridworld-paper --policy own.py:chatty --seeds 2 --jobs 2 --json"
    done = subprocess.run([*program, *arguments.split()], capture_output=True, check=True)
    assert json.loads(done.stdout)["seeds"] == 2
    assert done.stderr.count(b"hello") == 2


def test_a_mistake_under_json_gives_stdout_back(cli):
    assert cli("run", "--json", "--seed", "x")[:2] == (2, "")
    assert "Usage" in cli("run", "-h")[1]


def test_a_run_that_never_trains_on_the_target_is_told_why_it_missed(cli):
    paper = "--set", "evaluation.during=target"
    out = cli("run", "gridworld-paper", "--policy", "own.py:forgetful", *paper)[1]
    assert "only while training on the target" in " ".join(out.split())


def test_the_hint_after_ctrl_c_is_a_command_that_can_be_pasted(cli):
    errors = cli("run", "gridworld-paper", "--policy", "own.py:interrupted", "--out", "a run")[2]
    assert "agenda-sim resume 'a run' --policy own.py:interrupted" in errors


def test_a_kept_comparison_says_how_to_continue_after_ctrl_c(cli):
    arguments = "gridworld-paper --policy own.py:interrupted --seeds 1 --jobs 1 --out kept"
    assert "the same command again" in cli("compare", *arguments.split())[2]


@pytest.mark.parametrize("command", ["run", "graph"])
def test_a_target_too_small_to_cut_is_said_to_have_no_sources(command, cli):
    Path("two.toml").write_text('domain = "gridworld"\ntarget.map = "ST"\nagenda.budget_steps = 9')
    assert "no source tasks" in cli(command, "two.toml")[1]
    assert "no source tasks" not in cli(command, "gridworld-paper")[1]
