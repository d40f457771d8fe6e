import sys


def test_a_deep_algorithm_without_the_extra_says_how_to_install_it(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "stable_baselines3", None)
    status, _, complaint = cli("run", "arena-apple", "--set", "learner.algorithm=dqn")
    assert status == 2
    assert "'.[deep]'" in complaint
