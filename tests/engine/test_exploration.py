"""Exploring from saved states, and tasks that start in them."""

import numpy as np
import pytest

import agenda_sim as sim
from agenda_sim.engine import saved_play
from agenda_sim.runs.recording.reader import Recording
from agenda_sim.runs.recording.replay import Replay
from agenda_sim.runs.runner import Run

# The short way passes a fire. The best one goes round by the bottom row.
DETOUR = {"domain": "gridworld", "target": {"map": "..F..\nS...T\n....."}}
HOOK = {"domain": "gridworld", "target": {"map": "S.....\nPPPP..\nT....."}, "derive": False}
LAKE = {
    "domain": "gymnasium",
    "game": {"env": "FrozenLake-v1", "keywords": {"is_slippery": False}},
}


def explore_fully(agenda):
    while not (found := agenda.explore(1000)).complete:
        pass
    return found


def found_on(table, **overrides):
    found = []
    result = sim.run(table, lambda agenda: found.append(explore_fully(agenda)), overrides=overrides)
    return found[0], result


def test_each_action_is_tried_once_in_each_state_and_every_step_counts():
    found, result = found_on(HOOK)
    assert (found.states, found.steps, result.total_steps) == (13, 13 * 4, 13 * 4)
    assert (len(found.way), found.has_chance, found.dense_rewards) == (10, False, False)


def test_the_best_way_loses_least_and_need_not_be_the_shortest():
    found, _ = found_on(DETOUR)
    assert (len(found.way), round(found.way_cost)) == (6, 5)


def test_a_users_environment_is_explored_through_copies():
    found, _ = found_on(LAKE)
    assert (found.states, len(found.way), found.has_chance) == (11, 6, False)  # 16 cells, 5 ends
    assert 44 <= found.steps <= 2 * 44  # steps are repeated, to look for chance


def test_chance_is_noticed_before_every_action_has_been_tried():
    found = []
    slippery = {"domain": "gymnasium", "game": {"env": "FrozenLake8x8-v1"}}
    sim.run(slippery, lambda agenda: found.append(agenda.explore(20)))
    assert (found[0].has_chance, found[0].complete) == (True, False)


def test_a_start_gives_the_learner_and_make_env_episodes_from_that_state():
    def policy(agenda):
        task = agenda.add_start(explore_fully(agenda).way[-1], cap_steps=1)
        assert task is agenda.add_start([explore_fully(agenda).way[-1]], cap_steps=1)
        agenda.move(task)
        bouts.append(agenda.train(steps=50))

    for table, winning in ((HOOK, 2), (LAKE, 2)):  # left, and right
        bouts = []
        result = sim.run(table, policy)
        assert bouts[0].episodes == 50
        assert bouts[0].successes > 30
        env = result.domain.make_env(result.graph.task(bouts[0].task))
        env.reset(seed=0)
        assert env.step(winning)[4]["is_success"]


@pytest.mark.parametrize("states", [13, -1, [], [0.5], "0", None])
def test_only_a_saved_state_can_be_a_start(states):
    with pytest.raises(sim.AgendaSimError, match="has saved the states 0 to 12"):
        sim.run(HOOK, lambda agenda: explore_fully(agenda) and agenda.add_start(states))


def test_an_environment_that_cannot_be_copied_says_so(tmp_path):
    (tmp_path / "locked.py").write_text(
        "import threading\nfrom gymnasium.envs.toy_text import FrozenLakeEnv\n"
        "class Locked(FrozenLakeEnv):\n    def __init__(self):\n"
        "        super().__init__()\n        self.lock = threading.Lock()\n"
    )
    game = {"env": f"{tmp_path}/locked.py:Locked"}
    table = {"domain": "gymnasium", "game": game, "agenda": {"budget_steps": 100}}
    with pytest.raises(sim.AgendaSimError, match=r"cannot be explored: .* cannot be copied"):
        sim.run(table, lambda agenda: agenda.explore(10))
    assert sim.run(table, "auto").total_steps == 100


def test_no_state_is_saved_past_the_memory_limit(monkeypatch):
    monkeypatch.setattr(saved_play, "MAX_BYTES", 1000)
    assert found_on(HOOK)[0].states == 5  # of 241 bytes each


def test_slices_change_nothing():
    scenario = sim.load_scenario(HOOK, {"agenda.budget_steps": 400})
    sliced = Run(scenario, "auto", 0, callbacks=[lambda _: 1]).play()
    assert sliced.digest == sim.run(scenario, "auto", 0).digest


def go_back_along_the_way(agenda):
    for state in reversed(explore_fully(agenda).way):
        agenda.move(agenda.add_start(state, cap_steps=5))
        agenda.train(steps=30)


@pytest.mark.parametrize("table", [HOOK, LAKE], ids=["game", "environment"])
@pytest.mark.parametrize("budget", [20, 125])  # it ends while it explores, or in a saved start
def test_a_recording_gives_its_agent_resumes_and_replays(table, budget, tmp_path):
    whole = sim.run(table, go_back_along_the_way, 0)
    short = {"agenda.budget_steps": budget}
    first = sim.run(table, go_back_along_the_way, 0, overrides=short, out=tmp_path / "run")
    if budget == 125:
        loaded = sim.load(tmp_path / "run", trust=True).learner
        assert np.array_equal(loaded.knowledge().rows, first.learner.knowledge().rows)
    resumed = sim.resume(tmp_path / "run", go_back_along_the_way, 1000, trust=True)
    assert np.array_equal(resumed.learner.knowledge().rows, whole.learner.knowledge().rows)
    assert Replay(Recording(tmp_path / "run", trust=True)).play().digest == resumed.digest
