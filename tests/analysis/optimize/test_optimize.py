import json

import pytest

import agenda_sim as sim
from agenda_sim.analysis.compare.outcome import Outcome
from agenda_sim.analysis.optimize.transfer import Transfer, rank_correlation, true_transfer

CORRIDOR = """
domain = "blockdude"
[target]
width = 12
[agenda]
threshold = "optimal"
"""
QUICK = "--seeds", 3, "--check-seeds", 10, "--rounds", 1, "--jobs", 1


@pytest.fixture
def corridor(tmp_path):
    (path := tmp_path / "corridor.toml").write_text(CORRIDOR)
    return path


@pytest.mark.slow
def test_the_written_scenario_is_the_one_that_was_checked(cli, corridor):
    status, out, _ = cli("optimize", corridor, *QUICK, "--json")
    found = json.loads(out)
    assert (status, found["file"]) == (0, str(corridor.with_name("corridor-optimized.toml")))

    runs = [sim.run(found["file"], seed=seed) for seed in range(1000, 1010)]
    arms, cost = found["arms"], found["cost"]
    assert arms["sequence"]["mean_steps"] == pytest.approx(sum(r.total_steps for r in runs) / 10)
    assert arms["sequence"]["speedup"] > 1.5
    saved = arms["scratch"]["mean_steps"] - arms["sequence"]["mean_steps"]
    assert (cost["runs_to_repay"] - 1) * saved < cost["steps"] <= cost["runs_to_repay"] * saved
    assert cost["runs"] == 3 * cost["curricula"]


def test_it_prints_its_own_cost(cli, corridor):
    out = cli("optimize", corridor, *QUICK)[1]
    assert "It is repaid after" in out
    assert "Rank correlation" in out


def test_it_overwrites_nothing(cli, corridor):
    status, _, err = cli("optimize", corridor, "--out", corridor)
    assert (status, corridor.read_text()) == (2, CORRIDOR)
    assert "already exists" in err


def test_it_needs_a_threshold(cli):
    status, _, err = cli("optimize", "gridworld-search")
    assert status == 2
    assert "agenda.threshold" in err


def test_true_transfer_is_the_share_of_steps_saved():
    rows = [{"name": "a", "map": "ST"}, {"name": "b", "map": "S.T"}]
    scenario = sim.load_scenario({"domain": "gridworld", "target": {"map": "S..T"}, "tasks": rows})

    def runs(**steps):
        return [Outcome(0, 0, True, 0, tasks={name: (n, None) for name, n in steps.items()})]

    trials = {
        (): runs(target=1000),
        ("b",): runs(b=200, target=400),
        ("a", "b"): runs(a=50, b=160, target=1),
    }
    assert true_transfer(scenario, trials) == [
        ("b", "target", 16 / 5, pytest.approx(0.6), pytest.approx(0.4)),
        ("a", "b", 12 / 5, pytest.approx(0.2), pytest.approx(-0.05)),
    ]


def test_the_correlation_is_of_ranks():
    pairs = [Transfer("s", "t", 10.0**i, i, -(i**3)) for i in range(5)]
    assert rank_correlation(pairs, "saving") == pytest.approx(1)
    assert rank_correlation(pairs, "net_saving") == pytest.approx(-1)
    assert rank_correlation(pairs[:2], "saving") is None


def test_the_sequence_policys_own_table_holds_in_the_search_but_for_its_sequence(cli, corridor):
    own = '[policies.sequence]\nagenda.sequence = ["target"]\n'
    corridor.write_text(CORRIDOR + own)
    found = json.loads(cli("optimize", corridor, *QUICK, "--json")[1])
    assert found["arms"]["sequence"]["speedup"] > 1.5

    corridor.write_text(CORRIDOR + own + "agenda.budget_steps = 10")
    out = corridor.with_name("starved.toml")
    cost = json.loads(cli("optimize", corridor, *QUICK, "--json", "--out", out)[1])["cost"]
    assert cost["steps"] == 10 * cost["runs"]


def test_the_code_that_a_scenario_names_is_found_from_another_folder(cli, corridor, tmp_path):
    (tmp_path / "own.py").write_text("from agenda_sim.learning.td.learner import TDLearner")
    corridor.write_text(CORRIDOR + '[learner]\nalgorithm = "own.py:TDLearner"')
    (out := tmp_path / "found" / "best.toml").parent.mkdir()
    assert cli("optimize", corridor, *QUICK, "--out", out)[0] == 0
    assert sim.load_scenario(out).file.learner.algorithm == "../own.py:TDLearner"
