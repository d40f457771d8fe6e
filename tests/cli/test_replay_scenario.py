import json
import tomllib

import pytest

from agenda_sim.scenario.builtin import builtin_paths

TEXT = """
domain = "gridworld"
target.map = "S...T"
tasks = [{ name = "tiny", map = "S.T" }]
sources = { stop = "cap", cap_steps = 600 }
agenda = { policy = "curriculum", budget_steps = 1000, threshold = 500 }
"""


@pytest.fixture
def scenario(tmp_path):
    (tmp_path / "mine.toml").write_text(TEXT)
    return tmp_path / "mine.toml"


@pytest.mark.parametrize(
    ("expected", "status"),
    [
        ("reached=false", 0),
        ("reached=true", 1),
        ("max_steps=1000", 0),
        ("max_steps=999", 1),
        ("most_trained=Tiny", 0),
        ("most_trained=target", 1),
    ],
)
def test_the_exit_status_says_whether_the_run_is_as_expected(cli, scenario, expected, status):
    found, out, _ = cli("replay", scenario, "--set", f"expect.{expected}")
    assert (found, "FAILED" in out) == (status, bool(status))
    found, out, _ = cli("replay", scenario, "--set", f"expect.{expected}", "--json")
    assert (found, json.loads(out)["agrees"]) == (status, not status)


def test_each_decision_is_printed_with_its_step_and_reason(cli, scenario):
    first, second, *_, last = cli("replay", scenario)[1].strip().splitlines()
    assert first.startswith("0  tiny: 600 steps (stop: steps)")
    assert second.strip().startswith("600  target: 400 steps (stop: budget)")
    assert "advice from tiny" in second
    assert "nothing was checked" in last


QUICK = [name for name in builtin_paths() if not name.endswith("-general")]  # those train networks


@pytest.mark.parametrize("name", QUICK)
def test_every_quick_built_in_scenario_says_what_to_expect(name):
    assert tomllib.loads(builtin_paths()[name].read_text("utf-8"))["expect"]


@pytest.mark.parametrize("name", [name for name in QUICK if "gridworld" in name])
def test_a_built_in_scenario_meets_its_expectations(cli, name):
    assert cli("replay", name)[0] == 0
