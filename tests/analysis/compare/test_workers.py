import os
import subprocess
import sys

import pytest

import agenda_sim as sim
from agenda_sim.analysis.compare.cell import play
from agenda_sim.analysis.compare.packing import Packer

POLICY = """
import os
from pathlib import Path

import helper_beside

def mine(agenda):
    try:
        Path({fuse!r}).unlink()
    except FileNotFoundError:
        agenda.move(agenda.pool[agenda.rng.integers(3)])
        agenda.train(steps=helper_beside.STEPS)
        agenda.move(agenda.target)
        agenda.train()
    else:
        os._exit(1)
"""


@pytest.fixture
def check_against_one_process(small, tmp_path):
    """Compare a user's policy, which kills the first worker to run it."""
    fuse = tmp_path / "fuse"
    (tmp_path / "mine.py").write_text(POLICY.format(fuse=str(fuse)))
    (tmp_path / "helper_beside.py").write_text("STEPS = 50")

    def figures(**where):
        found = sim.compare(small, f"{tmp_path}/mine.py:mine", seeds=12, **where)
        assert not found.failures
        digests = [run.digest for runs in found.outcomes["scenario"].values() for run in runs]
        return digests, [(arm.ci, arm.speedup_ci) for arm in found.arms.values()]

    def check(**where):
        local = figures(jobs=1)
        fuse.touch()
        assert figures(**where) == local
        assert not fuse.exists()

    return check


@pytest.mark.slow
def test_two_processes_give_the_result_of_one_though_one_dies(check_against_one_process):
    check_against_one_process(jobs=2)


@pytest.mark.slow
def test_a_dask_cluster_gives_the_local_result_though_a_worker_dies(check_against_one_process):
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        n_workers=1,
        threads_per_worker=2,
    ) as cluster:
        check_against_one_process(cluster=cluster.scheduler_address)


SCRIPT = """
import gymnasium, threadpoolctl
import agenda_sim as sim

class Coin(gymnasium.Env):
    action_space = observation_space = gymnasium.spaces.Discrete(2)

    def reset(self, *, seed=None, options=None):
        return 0, {}

    def step(self, action):
        return 0, 3.0, True, False, {}

class Double(gymnasium.RewardWrapper):
    def reward(self, reward):
        return reward

def one_thread(agenda):
    assert {pool["num_threads"] for pool in threadpoolctl.threadpool_info()} == {1}
    agenda.train()

gymnasium.register("ByClass-v0", Coin)
gymnasium.register("ByName-v0", "__main__:Coin")
games = [{"env": "By{kind}-v0"}, {"env": "ByName"}, {"env": "__main__:Coin"}]
games[2]["wrappers"] = ["__main__:Double"]
scenarios = [{"domain": "gymnasium", "game": g, "agenda": {"budget_steps": 5}} for g in games]
scenarios[0]["target"] = {"kind": "Class"}
found = sim.compare(scenarios, [], 2, baseline=one_thread, jobs=2)
print(found.failures, found.arms["one_thread"].mean_return)
"""


@pytest.mark.slow
def test_workers_know_the_environments_of_a_script_and_keep_to_one_thread():
    many = os.environ | {"OPENBLAS_NUM_THREADS": "2"}
    done = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True, env=many)
    assert done.stdout == "[] 3.0\n", done.stderr


def test_a_time_limit_stops_a_long_evaluation_and_the_run_keeps_its_figures(small):
    long = small | {"evaluation": {"episodes": 1_000_000, "every_steps": 1}}
    packer = Packer([scenario := sim.load_scenario(long)], [arm := sim.Arm("scratch", "s")], None)
    outcome = play(packer.cell(scenario, arm), 0, False, limit_seconds=0.05)
    assert outcome.error == "overran the time limit of 0.05 s"
    assert (outcome.reached, outcome.steps, bool(outcome.digest)) == (False, 5_000, True)


@pytest.mark.slow
def test_workers_do_not_warn_about_the_ids_of_an_installed_package(tmp_path):
    scenario = tmp_path / "empty.toml"
    scenario.write_text(
        'domain = "gymnasium"\ngame.env = "minigrid:MiniGrid-Empty-5x5-v0"\n'
        'agenda = { policy = "scratch", budget_steps = 50 }\nevaluation.episodes = 1'
    )
    command = [sys.executable, "-m", "agenda_sim", "compare", scenario, "--seeds=2", "--jobs=2"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0
    assert "already in registry" not in done.stderr
