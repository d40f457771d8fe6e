import pytest

import agenda_sim as sim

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


def test_two_processes_give_the_result_of_one_though_one_dies(check_against_one_process):
    check_against_one_process(jobs=2)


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
