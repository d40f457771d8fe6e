"""Whole runs with the networks: their defaults, their limits, and recordings."""

import json
import re
from pathlib import Path

import pytest
from networks import ALGORITHMS, FAR, SMALL, new_learner, train
from small_runs import GRIDS

import agenda_sim as sim
from agenda_sim.learning.networks.ppo import PPO
from agenda_sim.learning.settings import LearnerSettings, NetworkSettings
from agenda_sim.runs.runner import Run


def on_gymnasium(env, algorithm, **agenda):
    return {
        "domain": "gymnasium",
        "game": {"env": env},
        "learner": {"algorithm": algorithm, "values": "network"},
        "agenda": {"policy": "scratch", "budget_steps": 300_000, **agenda},
        "evaluation": {"every_steps": 10_000, "episodes": 10, "confirm": False},
    }


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_the_defaults_balance_the_pole(algorithm):
    assert sim.run(on_gymnasium("CartPole-v1", algorithm, threshold=475), seed=1).reached


@pytest.mark.slow
def test_the_defaults_of_ppo_fetch_the_key_and_open_the_door():
    tables = on_gymnasium("minigrid:MiniGrid-DoorKey-5x5-v0", "actor-critic", success_rate=1)
    assert sim.run(tables, seed=1).reached


def test_an_evaluation_of_a_users_environment_depends_on_its_seed_alone():
    result = sim.run(on_gymnasium("CartPole-v1", "actor-critic", budget_steps=1))
    first, other, again = (result.learner.evaluate(result.graph.target, 5, n) for n in (1, 2, 1))
    assert first == again != other


def test_continuous_actions_are_pointed_to_stable_baselines():
    with pytest.raises(sim.AgendaSimError, match=r"need a Discrete space.*ppo"):
        sim.run(on_gymnasium("Pendulum-v1", "actor-critic"))


def test_diverging_weights_name_the_learning_rate():
    learner = new_learner("q-learning", network=SMALL | {"learning_rate": 1, "hidden": [64] * 8})
    learner.enter(FAR, None)
    with pytest.raises(sim.AgendaSimError, match=r"network\.learning_rate: the network diverged"):
        train(learner, 5_000)


@pytest.mark.parametrize(
    ("table", "complaint"),
    [
        ({"algorithm": "actor-critic"}, 'values: should be "network"'),
        ({"algorithm": "sarsa", "values": "network"}, 'algorithm: should be "actor-critic" or'),
    ],
)
def test_an_algorithm_needs_values_that_suit_it(table, complaint):
    with pytest.raises(sim.AgendaSimError, match=complaint):
        LearnerSettings.parse(table)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_resumed_run_is_the_run_that_was_never_stopped(algorithm, tmp_path, cli):
    learner = {"algorithm": algorithm, "values": "network", "network": SMALL}
    tables = GRIDS | {"learner": learner, "evaluation": {"every_steps": 1_000}}
    whole = sim.run(tables)
    run = Run(sim.load_scenario(tables), callbacks=[lambda now: stop_halfway(now)])

    def stop_halfway(session):
        if session.steps >= 3_333:
            run.stop()
        return 3_333 - session.steps if session.steps < 3_333 else None

    assert run.play(tmp_path / "run").ending is None
    assert cli("resume", tmp_path / "run")[0] == 0
    assert sim.load(tmp_path / "run").digest == whole.digest
    assert cli("replay", tmp_path / "run")[0] == 0


def test_a_replay_that_differs_says_that_rounding_may_be_the_cause(tmp_path, cli, monkeypatch):
    learner = {"algorithm": "actor-critic", "values": "network", "network": SMALL}
    sim.run(
        GRIDS | {"learner": learner, "evaluation": {"every_steps": 1_000}}, out=tmp_path / "run"
    )
    monkeypatch.setattr(PPO, "value_range", 1 + 1e-6)
    status, _, complaint = cli("replay", tmp_path / "run")
    assert status
    assert "may round differently" in complaint


def test_the_reference_gives_every_key_its_default_and_its_readers():
    page = (Path(__file__).parents[3] / "docs" / "networks.md").read_text("utf-8")
    ppo, dqn = (
        LearnerSettings(algorithm=each, values="network").keys_read() for each in ALGORITHMS
    )
    for key, default in NetworkSettings().model_dump().items():
        [(shown, readers)] = re.findall(rf"^\| `{key}` \|(.*?)\| (\w+) \|", page, re.MULTILINE)
        assert json.loads(shown.strip() or "null") == default
        assert (f"network.{key}" in ppo) == (readers != "DQN")
        assert (f"network.{key}" in dqn) == (readers != "PPO")
