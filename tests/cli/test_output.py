"""What the commands print and write, also where the encoding or the disk is small."""

import io
import json
import resource
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

import agenda_sim as sim
from agenda_sim.cli.app import main

OPEN = """
domain = "gridworld"
target = { width = 5, height = 4, pits = 0, fires = 0 }
pool = { width = { min = 2, max = 5 }, height = { min = 2, max = 4 } }
tests = [{ name = "wide", width = 7, layout_seed = { min = 5000, max = 5002 } }]
agenda = { policy = "walk", threshold = "optimal", budget_steps = 3000, sequence = ["target"] }
"""
QUICK = "--seeds", 1, "--rounds", 0, "--check-seeds", 1, "--jobs", 1
BACKWARDS = """
def backwards(agenda):
    for steps, task in enumerate(reversed(agenda.pool[:3]), 10):
        agenda.move(task)
        agenda.train(steps=steps)
"""


@pytest.fixture(autouse=True)
def _beside_a_scenario(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("open.toml").write_text(OPEN)


def test_the_summary_starts_with_the_ending_and_lists_tasks_as_they_were_walked(cli):
    Path("own.py").write_text(BACKWARDS)
    lines = cli("run", "open.toml", "--policy", "own.py:backwards")[1].splitlines()
    assert lines[1].startswith("Missed the threshold")
    names = [task.name for task in sim.load_scenario("open.toml").tasks[2::-1]]
    firsts = [line.split()[0] for line in lines if line]
    assert [word for word in firsts if word in (*names, "wide")] == ["wide", *names]


def test_check_and_graph_describe_an_open_space_and_check_names_keys_that_do_nothing(cli):
    for command in "check", "graph":
        assert {"width: 2 to 5", "Tests   wide (3 levels)"} <= {
            line.strip() for line in cli(command, "open.toml")[1].splitlines()
        }
    assert "agenda.sequence: the policy walk does not read it" in cli("check", "open.toml")[1]
    assert json.loads(cli("graph", "open.toml", "--json")[1])["space"]["height"]["max"] == 4


def test_optimize_keeps_an_open_space_and_its_tests(cli):
    assert cli("optimize", "open.toml", *QUICK)[0] == 0
    written = sim.load_scenario("open-optimized.toml")
    assert (written.space.is_open, len(written.tests)) == (True, 1)


@pytest.mark.parametrize("command", ["run", "check", "replay", "compare", "optimize"])
def test_setting_a_key_that_nothing_reads_is_refused(cli, command):
    status, _, errors = cli(command, "gridworld-paper", "--set", "agenda.reach=2")
    assert (status, "agenda.reach would change nothing" in errors) == (2, True)


@pytest.mark.parametrize(
    "arguments",
    ["list", "graph gridworld-paper --why", "run gridworld-paper", "compare open.toml --seeds 2"],
)
def test_output_prints_in_an_encoding_that_lacks_our_symbols(arguments, monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(written := io.BytesIO(), "cp1252"))
    monkeypatch.setattr(sys, "argv", ["agenda-sim", *arguments.split()])
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    with pytest.raises(SystemExit) as stopped:
        main()
    sys.stdout.flush()
    assert stopped.value.code == 0
    assert written.getvalue().count(b"\n") > 5
    assert b"\\u" not in written.getvalue()


def test_running_out_of_memory_gives_a_message(cli):
    Path("own.py").write_text("import numpy\ndef greedy(agenda):\n    numpy.empty(2**55)")
    status, _, errors = cli("run", "open.toml", "--policy", "own.py:greedy")
    assert (status, "ran out of memory" in errors) == (2, True)


@contextmanager
def files_limited_to(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def test_a_file_that_cannot_be_written_whole_changes_nothing(cli):
    compare = "compare", "gridworld-paper", "--policy", "scratch", "--jobs", 1, "--out", "kept"
    assert cli(*compare, "--seeds", 1)[0] == 0
    Path("kept/report.html").write_text("an earlier report")
    before = files()
    for command in ["new"], ["optimize", "open.toml", *QUICK], ["report", "kept"], compare:
        with files_limited_to(100):
            status, _, errors = cli(*command)
        assert (status, "cannot write" in errors) == (2, True)
        assert files() == before


def test_a_full_disk_leaves_only_whole_lines_of_runs(cli):
    with files_limited_to(5_000):
        status = cli("compare", "gridworld-paper", "--jobs", 1, "--out", "kept")[0]
    assert status == 2
    assert [json.loads(line) for line in Path("kept/runs.jsonl").read_text().splitlines()]
