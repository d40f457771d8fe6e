from contextlib import suppress
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import agenda_sim as sim
from agenda_domains.arena.domain import ArenaDomain

domain = ArenaDomain()


def laid_out(**features):
    game = domain.game(domain.task("task", features))
    game.check_solvable()
    return game.to_map(game.first_state())


@given(st.integers(0, 2**32 - 1))
def test_a_search_room_is_solvable_and_its_map_gives_its_descriptor_back(seed):
    for lava, distance, zombies in product(range(3), repeat=3):
        features = {"lava": lava, "distance": distance, "zombies": zombies}
        text = laid_out(**features, layout_seed=seed)
        assert domain.describe_map(text) == features
        assert text.count("A") == 2 + lava + 2 * distance


@given(st.integers(0, 2), st.integers(0, 20), st.integers(2, 20), st.integers(0, 99))
def test_the_apple_lies_where_the_descriptor_says_behind_a_zombie(lava, x, z, seed):
    rows = laid_out(lava=lava, apple_x=x, apple_z=z, layout_seed=seed).splitlines()[::-1]
    start = rows[0].index("S")
    assert (rows[z][start + x], rows[z // 2][start + x // 2]) == ("A", "Z")
    assert "".join(rows).count("L") == lava * (len("".join(rows)) // 16)


def test_only_the_fighter_can_earn_by_zombies():
    task = domain.map_task("task", "SZZAAA")
    assert domain.game(task).max_return == 3 + 2 * 3 * 2
    assert ArenaDomain({"agent": "runner"}).game(task).max_return == 3


@pytest.mark.parametrize(
    ("tables", "complaint"),
    [
        ({"target": {"zombies": 1, "apple_z": 4}}, "either distance and zombies, or apple_x"),
        ({"target": {"zombies": 1}, "pool": {"apple_z": [4]}}, "either distance and zombies"),
        ({"target": {"apple_z": 4}, "tasks": [{"map": "SA"}]}, "the target has lava, apple_x"),
        ({"target": {"map": "S.Z"}}, "expected an apple"),
        ({"target": {"map": "ASLA"}}, "apple at row 1, column 4"),
        ({"target": {"map": "S" + "A" * 500 + "\n" + "A" * 501}}, "at most 1,000 apples"),
        ({"game": {"agent": "runer"}}, "did you mean 'runner'"),
    ],
)
def test_a_mistake_is_named(tables, complaint):
    with pytest.raises(sim.AgendaSimError, match=complaint):
        sim.load_scenario({"domain": "arena", **tables})


@given(st.text("S.#LAZaz \n", max_size=12))
def test_any_text_is_refused_or_drawn_again_as_it_was_written(text):
    with suppress(sim.AgendaSimError):
        game = domain.game(domain.map_task("task", text))
        assert game.to_map(game.first_state()).split() == text.upper().split()


@pytest.mark.slow
def test_a_fresh_room_is_solvable_and_has_its_descriptor():
    for lava, distance in product(range(3), repeat=2):
        features = {"lava": lava, "distance": distance, "zombies": 1}
        text = laid_out(**features, layout_seed="fresh")
        domain.build(domain.map_task("task", text)).check_solvable()
        assert (domain.describe_map(text), text.count("A")) == (features, 2 + lava + 2 * distance)


@pytest.mark.slow
def test_the_view_shows_the_tiles_around_the_agent():
    viewing = ArenaDomain({"observation": "view"})
    game = viewing.build(viewing.map_task("task", "L.A\nSZ#"))
    seen = game.observe(game.first_state())
    walls, *others = seen[:196].reshape(4, 7, 7)
    assert (walls.sum(), walls[2:4, 3:6].tolist()) == (49 - 5, [[0, 0, 0], [0, 0, 1]])
    assert [np.argwhere(plane).tolist() for plane in others] == [[[2, 3]], [[2, 5]], [[3, 4]]]
    assert seen[196:].tolist() == [-1 / 3, 2 / 4, 1]
