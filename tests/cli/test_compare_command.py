import json

import pytest

import agenda_sim as sim

QUICK = "compare", "gridworld-paper", "--jobs", 1, "--seeds", 2


def test_json_holds_the_fixed_keys_for_each_policy(cli):
    status, out, _ = cli(*QUICK, "--first-seed", 7, "--json")
    arms = json.loads(out)["arms"]
    steps = [sim.run("gridworld-paper", seed=seed).total_steps for seed in (7, 8)]
    assert (status, list(arms)) == (0, ["scratch", "curriculum"])
    assert arms["curriculum"].keys() >= {"mean_steps", "ci", "reached", "speedup", "speedup_ci"}
    assert arms["curriculum"]["mean_steps"] == pytest.approx(sum(steps) / 2)


@pytest.mark.parametrize(
    ("sweep", "values"),
    [
        ("learner.alpha=0.5, 1", ["0.5", "1"]),
        ("learner.alpha=[0.5, 1]", ["0.5", "1"]),
        ("learner.alpha=1", ["1"]),
        ("learner.algorithm=sarsa,q-learning", ["sarsa", "q-learning"]),
    ],
)
def test_a_sweep_is_a_list_with_or_without_brackets(cli, sweep, values):
    _, out, _ = cli(*QUICK, "--policy", "scratch", "--sweep", sweep, "--json")
    assert [name.partition("=")[2] for name in json.loads(out)["arms"]] == values


def test_an_arm_whose_every_run_fails_is_shown_with_status_1(cli, tmp_path):
    (tmp_path / "bad.py").write_text("def bad(agenda):\n    raise OSError('[bold]x')\n")
    status, out, _ = cli(*QUICK, "--policy", f"{tmp_path}/bad.py:bad")
    assert status == 1
    assert "seeds 1000, 1001: OSError: [bold]x" in " ".join(out.split())


def test_a_report_on_a_folder_without_a_comparison_says_so(cli, tmp_path):
    status, _, err = cli("report", tmp_path)
    assert (status, "holds no comparison" in err) == (2, True)
