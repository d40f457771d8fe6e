"""`auto` on a single target: what it chooses, what it says, and when it gives up."""

import shutil

import pytest

import agenda_sim as sim
from agenda_sim.engine import events
from agenda_sim.policies import auto
from agenda_sim.runs.runner import Run

HOOK = """
S.....
PPPP..
T.....
"""
SHORTEST_WAY = 10  # 4 right, 2 down, 4 left
MAZE = {
    "domain": "gridworld",
    "target": {"map": HOOK},
    "learner": {"alpha": 1},
    "agenda": {"threshold": "optimal", "budget_steps": 20_000},
    "evaluation": {"every_steps": 10},
}
ROW = {
    "domain": "gridworld",
    "target": {"map": "S.....T"},
    "tasks": [
        {"name": "middle", "map": "S..T"},
        {"name": "larger", "map": "S........T"},
        {"name": "short", "map": "ST"},
    ],
    "agenda": {"budget_steps": 20_000},
}


def play(table, overrides=None, seed=1, can_explore=True):
    seen = []
    run = Run(sim.load_scenario(table, overrides), "auto", seed, listeners=[seen.append])
    run.session.can_explore = can_explore
    return run.play(), seen


def trained(seen):
    return [e.task for e in seen if isinstance(e, events.Began) and not e.explores]


def reasons(seen):
    return " | ".join(e.reason for e in seen if isinstance(e, events.Explained))


@pytest.mark.parametrize("initial_value", [-100, 0, 200])
def test_it_explores_and_then_starts_ever_further_back_along_the_shortest_way(initial_value):
    result, seen = play(MAZE, {"learner.initial_value": initial_value})
    assert result.reached
    assert trained(seen)[:SHORTEST_WAY] == [f"target+{n}" for n in range(SHORTEST_WAY)][::-1]
    assert result.total_steps < 13 * 4 + SHORTEST_WAY * 8 + 20  # each action once, and one pass
    assert "start 3 from the win" in reasons(seen)


def test_a_slow_learner_is_taken_over_the_way_again():
    result, seen = play(MAZE, {"learner.alpha": 0.02, "target.map": "S" + "." * 60 + "T"})
    assert result.reached
    assert trained(seen).count("target+9") > 1


def test_a_high_switch_cost_keeps_it_near_the_target():
    near, seen = play(MAZE, {"agenda.switch_cost": 50})
    assert set(trained(seen)) <= {"target", "target+0"}
    assert near.switch_cost == 0


def test_epsilon_sends_it_to_neighbours_at_random():
    assert "explore: a neighbour" not in reasons(play(MAZE)[1])
    assert "explore: a neighbour" in reasons(play(MAZE, {"agenda.epsilon": 0.5})[1])


def test_it_stops_exploring_where_no_win_exists():
    game = {"env": "FrozenLake-v1", "keywords": {"desc": ["SFHG"], "is_slippery": False}}
    _, seen = play({"domain": "gymnasium", "game": game, "agenda": {"budget_steps": 1000}})
    assert "exploring found no win in 64 steps" in reasons(seen)
    assert set(trained(seen)) == {"target"}


def test_dense_rewards_send_it_to_the_pieces_of_the_target_at_once():
    _, seen = play({"domain": "pacman", "agenda": {"budget_steps": 300}})
    first = next(e for e in seen if isinstance(e, events.Began) and not e.explores)
    assert first.step <= 32
    assert "rewards come all along the way; learn the pieces" in reasons(seen)


def test_where_chance_makes_one_way_unsafe_it_starts_anew_with_whole_episodes():
    lake = {"domain": "gymnasium", "game": {"env": "FrozenLake-v1"}}
    _, seen = play(lake, {"agenda.budget_steps": 3000})
    assert "one way is not enough, so start anew" in reasons(seen)
    assert trained(seen)[-1] == "target"


def test_where_steps_cost_and_play_has_chance_the_learner_goes_first():
    car = {"domain": "gymnasium", "game": {"env": "MountainCar-v0"}, "learner": {"values": "rbf"}}
    _, seen = play(car, {"agenda.budget_steps": 500, "evaluation.episodes": 1})
    assert [(e.explores, e.step) for e in seen if isinstance(e, events.Began)] == [
        (True, 0),
        (False, 16),
    ]


def test_it_wins_each_of_several_targets():
    targets = [{"name": "left", "map": "T....S"}, {"name": "right", "map": "S....T"}]
    table = {key: value for key, value in MAZE.items() if key != "target"} | {"targets": targets}
    result, seen = play(table)
    assert result.reached
    assert {"left+0", "right+0"} <= set(trained(seen))


def test_without_saved_states_it_takes_pieces_of_the_target_or_else_the_pool():
    pieces = trained(play(ROW, can_explore=False)[1])
    assert pieces[:6] == ["near-1", "near-2", "near-3", "near-4", "near-5", "target"]
    pool = trained(play(ROW, {"derive": False}, can_explore=False)[1])
    assert pool[:3] == ["short", "middle", "target"]


def test_it_goes_straight_to_the_target_after_a_source_that_it_cannot_win():
    _, seen = play(ROW, {"derive": False, "sources.cap_steps": 1}, seed=3, can_explore=False)
    assert trained(seen)[:2] == ["short", "target"]


@pytest.mark.parametrize(("threshold", "restarts"), [(1000, True), (None, False)])
def test_after_pieces_it_starts_anew_only_when_short_of_a_threshold(threshold, restarts):
    _, seen = play(ROW, {"agenda.threshold": threshold, "agenda.bout_steps": 50}, can_explore=False)
    assert any(isinstance(e, events.Began) and e.sources == [] for e in seen) == restarts


def test_a_copy_of_its_file_makes_the_same_run(tmp_path):
    copy = shutil.copy(auto.__file__, tmp_path / "mine.py")
    assert sim.run(MAZE, f"{copy}:auto").digest == sim.run(MAZE, "auto").digest
