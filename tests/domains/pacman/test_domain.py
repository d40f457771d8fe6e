import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from rich.cells import cell_len

import agenda_sim as sim
from agenda_domains.pacman.domain import PacmanDomain
from agenda_domains.pacman.layout import MAZES
from agenda_sim.errors import AgendaSimError, ImpossibleTask


def make(**keywords):
    return gymnasium.make("agenda_domains:MsPacMan-v0", **keywords).unwrapped


def glyphs(env):
    return ["".join(tile.glyph for tile in row) for row in env.game.picture(env.state).rows]


def test_it_is_a_gymnasium_environment():
    check_env(make())


@pytest.mark.parametrize("name", MAZES[:4])
def test_a_full_maze_is_solvable_with_a_tunnel_and_the_arcades_counts(name):
    env = make(maze=name)
    env.game.check_solvable()
    assert 220 <= env.descriptor["pills"] <= 240
    assert (env.descriptor["ghosts"], env.descriptor["power_pills"]) == (4, 4)
    assert any(row[0] == row[-1] == " " for row in env.to_map().splitlines())


def test_a_descriptor_gives_a_layout_with_its_counts_that_only_the_layout_seed_changes():
    features = {"maze": "Medium", "pills": 30, "ghosts": 1, "power_pills": 2}
    text = make(**features).to_map()
    assert [text.count(mark) for mark in ".Go"] == [30, 1, 2]
    assert make(**features).to_map() == text != make(**features, layout_seed=1).to_map()


def test_the_map_of_a_start_builds_the_same_game():
    env = make(pills=100, ghosts=3)
    for ours, theirs in zip(env.game.world, make(map=env.to_map()).game.world, strict=True):
        assert np.array_equal(ours, theirs)


@pytest.mark.parametrize(
    ("features", "kind", "message"),
    [
        ({"maze": "tiny", "ghosts": 3}, ImpossibleTask, "has 2 ghosts, not 3"),
        ({"pills": 0, "power_pills": 0}, ImpossibleTask, "nothing to eat"),
        ({"maze": "gardn"}, AgendaSimError, "did you mean 'garden'"),
        ({"pills": -1}, AgendaSimError, 'pills: should be a count from 0 up or "all"'),
        ({"ghosts": True}, AgendaSimError, "true or false"),
    ],
)
def test_features_that_no_maze_has_are_refused(features, kind, message):
    with pytest.raises(kind, match=message):
        PacmanDomain().task("task", features)


def test_a_pool_takes_things_out_of_a_users_maze():
    table = {"target": {"map": "%%%%%%%\n%P..GG%\n%%%%%%%"}, "pool": {"ghosts": [0, 2]}}
    scenario = sim.load_scenario({"domain": "pacman"} | table)
    game = scenario.domain.game(scenario.graph.task("g0"))
    assert game.to_map(game.first_state()) == "%%%%%%%\n%P..  %\n%%%%%%%"
    assert [skip.reason for skip in scenario.skipped] == ["equal to the target"]


def test_the_maximum_return_counts_every_ghost_for_every_power_pill(maze):
    assert maze("%P...ooGGG%").game.max_return == 3 * 10 + 2 * 50 + 2 * 3 * 200


def test_the_picture_outlines_the_walls_and_tells_all_apart_without_colour(maze):
    env = maze("%P.oX G%")
    assert glyphs(env) == ["╭─────────────╮ ", "│ >)· ● öö  --│ ", "╰─────────────╯ "]
    env = maze("%Po.  X%")
    env.step(3)
    assert glyphs(env)[1] == "│   (<·   ~~  │ "
    assert env.game.picture(env.state).caption == "score 50 · ghosts edible for 49"
    assert {cell_len(row) for row in glyphs(make())} == {2 * 27}


@pytest.mark.parametrize(
    ("target", "kinds"),
    [
        ({}, ["pills", "ghosts", "power"]),
        ({"maze": "temple", "ghosts": 0}, ["pills", "power"]),
        ({"maze": "medium", "power_pills": 0}, ["pills", "ghosts"]),
        ({"map": "P" + "." * 60}, ["pills"]),
        ({"maze": "tiny"}, []),
    ],
)
def test_sources_are_small_and_hold_only_what_the_target_has(target, kinds):
    scenario = sim.load_scenario({"domain": "pacman", "target": target})
    pool = scenario.graph.pool
    assert [task.name for task in pool] == [f"{kind}-{n}" for n in range(1, 6) for kind in kinds]
    for task in pool:
        assert len(task.map.replace("%", "").replace("\n", "")) <= 22
        assert all(has <= had for has, had in zip(task.flags, scenario.target.flags, strict=True))


@pytest.mark.slow
def test_a_trained_player_scores_five_times_a_random_one():
    env, rng, random_total = make(), np.random.default_rng(0), 0
    for seed in range(200):
        env.reset(seed=seed)
        over = False
        while not over:
            _, reward, ended, cut, _ = env.step(rng.integers(4))
            random_total, over = random_total + reward, ended or cut
    result = sim.run({"domain": "pacman", "evaluation": {"episodes": 1}}, "scratch")
    trained = result.learner.evaluate(result.scenario.target, 200, seed=0)
    assert trained.mean_return > 5 * random_total / 200


def test_the_walker_needs_far_fewer_steps_than_scratch():
    walk, scratch = (sim.run("pacman-agenda", policy) for policy in ("walk", "scratch"))
    assert walk.reached
    assert 3 * walk.total_steps < scratch.total_steps


def test_weights_that_diverge_stop_the_run_and_name_the_setting():
    with pytest.raises(AgendaSimError, match=r"learner\.alpha: the values diverged"):
        sim.run({"domain": "pacman", "learner": {"alpha": 1, "lambda": 1}}, "scratch")


def test_a_large_pool_made_from_a_map_is_resumed_on_tasks_not_played_before(tmp_path):
    scenario = {
        "domain": "pacman",
        "target": {"map": "%%%%%%%%\n%P.....%\n%.%%%%.%\n%.....G%\n%%%%%%%%"},
        "pool": {"pills": list(range(1, 12)), "layout_seed": list(range(1, 11))},
        "agenda": {"policy": "uniform", "budget_steps": 200, "bout_steps": 100},
    }
    sim.run(scenario, out=tmp_path)
    resumed = sim.resume(tmp_path, budget_steps=600)
    assert resumed.walk == sim.run(scenario, overrides={"agenda.budget_steps": 600}).walk
