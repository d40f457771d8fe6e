import json
import random
import textwrap
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from small_runs import grids, only, watch

import agenda_sim as sim
from agenda_sim.engine.events import Explained
from agenda_sim.scenario.policy_catalog import builtin_policies

SHORT = "--set", "agenda.budget_steps=3000"


@pytest.fixture
def run_file(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(code, *arguments, command="run"):
        (tmp_path / "own.py").write_text(textwrap.dedent(code).lstrip())
        return cli(command, "gridworld-agenda", "--policy", "own.py:own", *SHORT, *arguments)

    return run


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("agenda.move('targte')", "did you mean 'target'"),
        ("agenda.train(episode=3)", "unexpected keyword argument 'episode'"),
        ("agenda.train(steps=-1)", "steps should be a whole number"),
        ("agenda.rng.choice([])", "ValueError"),
        ("agenda.train(", "SyntaxError"),
        ("while True: agenda.move('target')", "without training"),
        ("while True: pass", "computed for 0.2 s without training"),
        ("while agenda.steps < 99: agenda.neighbours()", "computed for 0.2 s without training"),
    ],
)
def test_a_mistake_shows_the_users_own_line(run_file, line, complaint):
    code = f"def own(agenda):\n    agenda.train(steps=9)\n    {line}\n"
    status, _, errors = run_file(code, "--set", "agenda.think_seconds=0.2")
    assert status == 2
    assert complaint in errors
    assert "own.py, line 3" in errors
    assert line in errors
    assert "agenda_sim" not in errors


@pytest.mark.parametrize(
    ("code", "complaint"),
    [
        ("import nowhere", "No module named 'nowhere'"),
        ("def onw(agenda): pass", "did you mean 'onw'"),
        ("def own(): pass", "a policy is a function of one agenda"),
        ("def own(agenda): return agenda.target", "should call agenda.move(task)"),
        ("def own(agenda): yield agenda.target", "should call agenda.move(task)"),
    ],
)
def test_a_file_that_holds_no_policy_is_explained(run_file, code, complaint):
    status, _, errors = run_file(code)
    assert status == 2
    assert complaint in errors


def test_a_policy_reads_its_options_and_imports_the_file_beside_it(run_file, tmp_path):
    (tmp_path / "beside_own.py").write_text("TIMES = 3")
    code = """
        from beside_own import TIMES
        def own(agenda): agenda.train(steps=TIMES * agenda.options["steps"])
    """
    _, printed, _ = run_file(code, "--set", "agenda.options.steps=14", "--json")
    assert json.loads(printed)["total_steps"] == 42


def test_training_does_not_count_as_thinking():
    overrides = {"agenda.think_seconds": 0.15, "agenda.threshold": None, "agenda.budget_steps": 3e7}
    assert sim.run("gridworld-agenda", lambda a: a.train(), overrides=overrides).total_steps == 3e7


def test_a_function_from_python_raises_its_own_error():
    with pytest.raises(ZeroDivisionError):
        sim.run("gridworld-agenda", lambda agenda: 1 / 0)


def test_no_policy_touches_global_random_state():
    def states():
        return random.getstate(), np.random.get_state()[1].tolist(), np.random.get_state()[2]  # noqa: NPY002

    before = states()
    lake = {"domain": "gymnasium", "game": {"env": "FrozenLake-v1"}}
    for policy in set(builtin_policies()) - {"sequence"}:
        for scenario in "gridworld-agenda", lake:
            assert sim.run(scenario, policy, overrides={"agenda.budget_steps": 500}).total_steps
    assert states() == before


@pytest.mark.parametrize("name", sim.__all__)
def test_every_public_name_is_there(name):
    assert getattr(sim, name).__name__ == name


def test_a_policy_need_belong_to_no_module():
    def stray(agenda):
        agenda.train(steps=10)

    stray.__module__ = None
    assert sim.run("gridworld-agenda", stray).total_steps == 10


def test_a_wrong_kind_of_argument_is_named():
    with pytest.raises(sim.AgendaSimError, match="expected a task or its name, found 3"):
        sim.run("gridworld-agenda", lambda agenda: agenda.train(sources=3))
    with pytest.raises(sim.AgendaSimError, match="path or table, found <built-in"):
        sim.run(abs)


def test_a_policy_may_be_named_by_its_module_or_in_any_spelling():
    short = {"agenda.budget_steps": 500}
    spelt = sim.run("gridworld-agenda", "Scratch", overrides=short)
    by_module = sim.run("gridworld-agenda", "agenda_sim.policies.scratch:scratch", overrides=short)
    assert (spelt.policy, spelt.digest) == ("scratch", by_module.digest)


def test_an_option_whose_worth_is_not_known_yet_is_left_out_of_an_explanation():
    def weighs(agenda):
        agenda.explain("so far", {"short": agenda.train(steps=1).mean_return, "other": 2})

    assert only(Explained, watch(grids(), weighs)[1])[0].values == {"other": 2}


def test_a_policy_that_waits_while_another_thread_computes_is_left_alone():
    def patient(agenda):
        with ThreadPoolExecutor() as other:
            other.submit(spin, 0.4).result()
        agenda.train(steps=5)

    def spin(seconds):
        while time.thread_time() < seconds:
            pass

    result = sim.run("gridworld-agenda", patient, overrides={"agenda.think_seconds": 0.1})
    assert result.total_steps == 5
