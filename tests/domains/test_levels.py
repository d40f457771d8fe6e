"""What all the built-in games share: generated levels, fresh layouts, edits and forged tasks."""

from dataclasses import replace

import numpy as np
import pytest

import agenda_sim as sim
from agenda_sim.errors import AgendaSimError
from agenda_sim.tasks.catalog import find_domain
from agenda_sim.tasks.environment import GameEnv
from agenda_sim.tasks.rules import GOING, TRUNCATED
from agenda_sim.tasks.streams import new_stream

FAMILIES = {
    "terraces": ("blockdude", {"walls": 2, "wall_height": 3, "gap": 2}),
    "corridors": ("blockdude", {"width": 9, "blocks": 2}),
    "mazes": ("gridworld", {"style": "scattered", "width": 4, "height": 3}),
    "hazards": ("gridworld", {"width": 4, "height": 4, "pits": 2, "fires": 1}),
    "generated": ("pacman", {"width": 11, "height": 9, "ghosts": 2, "power_pills": 1}),
    "named": ("pacman", {"maze": "small", "pills": 12, "ghosts": 2}),
    "rooms": ("arena", {"lava": 1, "distance": 0, "zombies": 1}),
}


def case(family):
    return pytest.param(family, marks=() if family == "terraces" else pytest.mark.slow)


each_family = pytest.mark.parametrize("family", list(map(case, FAMILIES)))
each_game = pytest.mark.parametrize(
    "family", list(map(case, ["terraces", "mazes", "generated", "rooms"]))
)
"""Each family takes seconds to compile, and those of one game differ only in how they draw."""


def fresh_task(family, **changes):
    name, features = FAMILIES[family]
    kind, table = find_domain(name), features | {"layout_seed": "fresh"} | changes
    domain = kind(kind.complete({"observation": "view"}, table))
    return domain, domain.task("task", table)


def first_maps(game, episodes):
    state, rng, found = game.new_state(), new_stream(0, "test"), set()
    for _ in range(episodes):
        game.reset(state, rng)
        found.add(game.level_game(state).marks.tobytes())
    return found


@each_game
def test_a_fresh_level_plays_as_its_map_does(family):
    domain, task = fresh_task(family)
    game, actions = domain.game(task), np.random.default_rng(0)
    state, rng = game.new_state(), new_stream(0, "test")
    for _ in range(8):
        game.reset(state, rng)
        fixed = domain.build(domain.map_task("map", game.to_map(state)))
        own, own_rng, outcome = fixed.first_state(), rng.copy(), GOING
        assert game.picture(state) == fixed.picture(own)
        probes = zip(game.probes(state), fixed.probes(own), strict=True)
        assert all((game.observe(a[2]) == fixed.observe(b[2])).all() for a, b in probes)
        while outcome == GOING:
            action = int(actions.integers(len(game.actions)))
            reward, outcome, _ = game.step(state, action, rng)
            expected = fixed.step(own, action, own_rng)[:2]
            assert (reward, GOING if outcome == TRUNCATED else outcome) == expected
            assert (game.observe(state) == fixed.observe(own)).all()
        assert game.to_map(state) == fixed.to_map(own)


@each_game
def test_no_layout_of_evaluation_is_one_of_training(family):
    domain, task = fresh_task(family)
    seeded = [replace(task, fresh=False, layout_seed=seed) for seed in range(100)]
    trained = first_maps(domain.game(task), 300)
    trained |= {domain.build(level).marks.tobytes() for level in seeded}
    evaluated = first_maps(domain.game(task.for_evaluation), 300)
    evaluated |= {domain.build(replace(level, held_out=True)).marks.tobytes() for level in seeded}
    assert len(trained) > 1
    assert not trained & evaluated


@each_family
def test_a_fresh_state_has_room_for_every_level(family):
    domain, task = fresh_task(family)
    fresh = domain.game(task)
    for seed in range(50):
        level = domain.build(replace(task, fresh=False, layout_seed=seed))
        largest = level.largest(level.options, fresh.world.generator)
        assert np.less_equal(level.sizes()[:2], largest[:2]).all()
        assert level.step_cap <= fresh.step_cap
        assert level.max_return <= fresh.max_return


@pytest.mark.parametrize(("gap", "layouts"), [(1, 1), (2, 2), (3, 3), (4, 4)])
def test_even_two_layouts_are_split_and_only_a_single_one_is_shared(gap, layouts):
    domain, task = fresh_task("terraces", walls=1, wall_height=2, gap=gap)
    trained, evaluated = (first_maps(domain.game(t), 60) for t in (task, task.for_evaluation))
    assert len(trained | evaluated) == layouts
    assert len(trained & evaluated) == (layouts == 1)


def test_an_edit_never_gives_a_layout_of_evaluation():
    domain, task = fresh_task("mazes", width=3, height=2)
    rng = np.random.default_rng(0)
    edits = {domain.edit(task, rng).replace("\n", "").encode() for _ in range(300)}
    assert edits & first_maps(domain.game(task), 500)
    assert not edits & first_maps(domain.game(task.for_evaluation), 500)


@each_family
def test_a_chain_of_edits_gives_new_maps_with_the_familys_features(family):
    domain, task = fresh_task(family, layout_seed=3)
    rng, keys = np.random.default_rng(0), task.descriptor.keys()
    for _ in range(10):
        before = domain.build(task).grid
        task = domain.map_task("edit", domain.edit(task, rng))
        after = domain.build(task).grid
        assert task.descriptor.keys() == keys
        assert after.shape != before.shape or 1 <= (after != before).sum() <= 2


@each_game
def test_a_family_keeps_the_promises_of_a_domain(family):
    name, features = FAMILIES[family]
    sim.check_domain(name, [features | {"layout_seed": "fresh"}], {"observation": "view"})


@each_family
@pytest.mark.parametrize("value", [-3, 10**12, 1.5, "x"])
def test_a_forged_descriptor_is_refused(family, value):
    domain, task = fresh_task(family)
    for feature in task.descriptor:
        with pytest.raises(AgendaSimError):
            domain.build(replace(task, descriptor={**task.descriptor, feature: value}))


def test_a_fresh_episode_is_truncated_at_its_own_levels_cap():
    domain, task = fresh_task("terraces", walls=2, wall_height=2, gap=1)
    env, lengths = GameEnv(domain.game(task), task.descriptor), set()
    for seed in range(30):
        env.reset(seed=seed)
        lengths.add(next(step for step in range(1, 999) if env.step(0)[3]))
    # A wall of 2 has a floor of 3, and adds 9 + 2 × 8. A wall of 1 has a floor of 2, and adds 6.
    assert lengths == {20 + 25 + 25, 20 + 6 + 25}


def test_a_fresh_task_has_no_optimal_return():
    domain, task = fresh_task("terraces")
    with pytest.raises(AgendaSimError, match="fresh layouts has no one best return"):
        domain.game(task).optimal_return()


def test_a_domain_that_cannot_draw_fresh_layouts_says_so():
    class Fixed(find_domain("gridworld")):
        draws_fresh = False

    with pytest.raises(AgendaSimError, match="layout_seed: this domain cannot draw"):
        Fixed().task("task", {"layout_seed": "fresh"})


@pytest.mark.parametrize(
    ("family", "changes", "expected"),
    [
        ("terraces", {}, True),
        ("terraces", {"layout_seed": 1}, False),
        ("mazes", {"layout_seed": 1}, False),
        ("generated", {"layout_seed": 1}, True),
        ("generated", {"layout_seed": 1, "ghosts": 0}, False),
        ("rooms", {"layout_seed": 1}, True),
    ],
)
def test_play_has_chance_only_with_fresh_layouts_or_enemies(family, changes, expected):
    domain, task = fresh_task(family, **changes)
    assert domain.has_chance(task) == expected


def test_fresh_games_that_differ_only_in_their_observation_do_not_share_code():
    name, features = FAMILIES["terraces"]
    kind, table = find_domain(name), features | {"layout_seed": "fresh"}
    domains = [kind(kind.complete({"observation": each}, table)) for each in ("features", "view")]
    first, second = (domain.game(domain.task("task", table)).world_type for domain in domains)
    assert first != second
