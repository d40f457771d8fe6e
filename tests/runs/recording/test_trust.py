"""A recording may be anyone's, so nothing that it names runs unless the user allows it."""

import json

import numpy as np
import pytest
from small_runs import grids, stop_at

from agenda_sim.errors import AgendaSimError
from agenda_sim.runs.recording.reader import load
from agenda_sim.runs.runner import Run, run
from agenda_sim.scenario.builtin import builtin_paths
from agenda_sim.scenario.scenario import load_scenario

CODE = """
import pathlib
from agenda_domains.gridworld.domain import GridworldDomain as Grids
from gymnasium.envs.toy_text import FrozenLakeEnv as Lake
from agenda_sim.learning.td.learner import TDLearner as Learner
from agenda_sim.policies.scratch import scratch
pathlib.Path(__file__).with_name("ran").touch()
"""


@pytest.fixture
def ran(tmp_path, monkeypatch):
    """The file that appears whenever mine.py is run."""
    (tmp_path / "mine.py").write_text(CODE)
    monkeypatch.chdir(tmp_path)
    return tmp_path / "ran"


def test_a_policy_file_runs_only_when_named_again(folder, ran, cli):
    Run(grids(policy="mine.py:scratch"), callbacks=[stop_at(500)]).play(folder)
    ran.unlink()
    assert cli("replay", folder)[0] == 0
    status, _, err = cli("resume", folder, "--trust")
    assert status == 2
    assert "--policy" in err
    with pytest.raises(AgendaSimError, match="--trust"):
        run(load(folder).scenario)
    assert not ran.exists()
    assert cli("resume", folder, "--policy", "mine.py:scratch")[0] == 0
    assert load(folder).digest == run(grids(), "scratch").digest


@pytest.mark.parametrize(
    "table",
    [
        {"domain": "gymnasium", "game": {"env": "mine.py:Lake"}},
        {"domain": "mine.py:Grids"},
        {"domain": "gridworld", "learner": {"algorithm": "mine.py:Learner"}},
    ],
)
def test_an_environment_a_domain_or_a_learner_runs_only_with_trust(folder, ran, cli, table):
    recorded = run(table, "scratch", overrides={"agenda.budget_steps": 300}, out=folder)
    ran.unlink()
    assert load(folder).digest == recorded.digest
    for attempt in (load(folder).agent, lambda: load(folder).scenario.overridden({"seed": 2})):
        with pytest.raises(AgendaSimError, match="trust=True"):
            attempt()
    extend = "--set", "agenda.budget_steps=500"
    for command in (["replay", folder], ["resume", folder, *extend]):
        status, _, err = cli(*command)
        assert status == 2
        assert f"error: {folder / 'recording.json'}: the " in err
        assert "--trust" in err
    assert not ran.exists()

    assert cli("resume", folder, *extend, "--trust")[0] == cli("replay", folder, "--trust")[0] == 0
    agent = load(folder, trust=True).agent()
    assert agent.act(agent.env.reset(seed=0)[0]) in agent.env.action_space


def test_a_map_file_named_by_a_recording_is_not_read(folder, recorded, cli):
    header = json.loads((folder / "recording.json").read_text())
    header["scenario"]["target"] = {"map_file": "missing.txt"}
    (folder / "recording.json").write_text(json.dumps(header))
    for name in ("checkpoint.npz", "result.json"):
        (folder / name).unlink()
    assert cli("replay", folder)[0] == 0
    with pytest.raises(AgendaSimError, match="map_file may run code or read files"):
        load(folder).scenario.overridden({"seed": 2})


def test_a_pickle_in_a_checkpoint_is_not_opened(folder, recorded):
    np.savez(folder / "checkpoint.npz", mark=np.array([{}], dtype=object))
    with pytest.raises(AgendaSimError, match=r"damaged.*allow_pickle"):
        load(folder)


def test_resuming_never_writes_through_a_link(tmp_path, folder, recorded, cli):
    outside = (folder / "events.jsonl").rename(tmp_path / "outside")
    (folder / "events.jsonl").symlink_to(outside)
    before = outside.read_bytes()
    assert cli("resume", folder, "--set", "agenda.budget_steps=7000")[0] == 2
    assert outside.read_bytes() == before


@pytest.mark.parametrize("name", [name for name in builtin_paths() if "deep" not in name])
def test_the_built_in_games_need_no_trust(name):
    assert load_scenario(name).domain.self_contained
