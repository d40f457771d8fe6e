import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from agenda_domains.environments import make_env
from agenda_domains.pacman.domain import PacmanDomain
from agenda_domains.pacman.layout import builtin_maze, read_map
from agenda_domains.pacman.rules import AT, CAME_FROM, FIRST_GHOST, GHOST_SIZE
from agenda_sim.errors import AgendaSimError, ImpossibleTask

RIGHT = 3
DOMAIN = PacmanDomain({"levels": "generated", "observation": "view"})


def build(**features):
    return DOMAIN.build(DOMAIN.task("task", features))


@given(
    st.integers(5, 30),
    st.integers(5, 24),
    st.integers(0, 4),
    st.integers(0, 2),
    st.integers(0, 999),
)
@pytest.mark.slow
def test_a_maze_is_symmetric_and_in_one_piece_with_no_dead_end(width, height, ghosts, power, seed):
    grid = build(
        width=width, height=height, ghosts=ghosts, power_pills=power, layout_seed=seed
    ).grid
    is_open = grid != "%"
    ways = nx.grid_2d_graph(height, width, periodic=True).subgraph(map(tuple, np.argwhere(is_open)))
    assert (is_open == is_open[:, ::-1]).all()
    assert nx.is_connected(ways)
    assert min(degree for _, degree in ways.degree) == 2
    assert [(grid == mark).sum() for mark in "PGo"] == [1, ghosts, power]


@pytest.mark.slow
def test_things_lie_as_in_the_full_mazes():
    grid = build(width=41, height=41, layout_seed=3).grid
    assert {tuple(place // 14) for place in np.argwhere(grid == "o")} == {
        (0, 0),
        (0, 2),
        (2, 0),
        (2, 2),
    }
    assert {tuple(place // 14) for place in np.argwhere(grid == "G")} == {(1, 1)}
    assert np.argwhere(grid == "P")[0, 0] > 25


@pytest.mark.slow
def test_the_largest_maze_is_within_the_limits_of_a_map():
    game = build(width=71, height=71)
    assert read_map(game.to_map(game.first_state())).shape == (71, 71)


@pytest.mark.slow
def test_a_built_in_maze_keeps_its_size_and_loses_a_share_of_its_pills():
    whole = builtin_maze("garden")
    assert (build(maze="garden", width=9).grid == whole).all()
    assert (build(maze="garden", pill_share=0.5).grid == ".").sum() == (whole == ".").sum() // 2


def test_a_maze_with_no_room_for_its_ghosts_is_impossible():
    with pytest.raises(ImpossibleTask, match="room for 6 ghosts and power pills, not 8"):
        build(width=5, height=5)


@pytest.mark.slow
def test_fresh_mazes_need_the_view():
    with pytest.raises(AgendaSimError, match=r'needs game\.observation = "view"'):
        make_env("pacman", width=9, layout_seed="fresh", observation="features")


@pytest.mark.slow
def test_ghosts_that_search_move_as_those_with_a_table_do():
    envs = [make_env("pacman", maze="medium", observation=each) for each in ("features", "view")]
    actions = np.random.default_rng(0)
    for seed in range(15):
        for env in envs:
            env.reset(seed=seed)
        over = False
        while not over:
            action = actions.integers(4)
            with_table, searching = (env.step(action)[1:4] for env in envs)
            assert (with_table, envs[0].to_map()) == (searching, envs[1].to_map())
            over = any(with_table[1:])


@pytest.mark.slow
def test_the_view_shows_each_kind_of_thing_and_how_close_it_is(maze):
    env = maze("%%%%Po.X    o%", observation="view")
    before = env.game.observe(env.state)
    assert before[:294].reshape(6, 7, 7)[:, 3].tolist() == [
        [1, 1, 1, 0, 0, 0, 0],
        [0, 0, 0, 0, 0, 1, 0],
        [0, 0, 0, 0, 1, 0, 0],
        [0, 0, 0, 0, 0, 0, 1],
        [0, 0, 0, 0, 0, 0, 0],
        [0, 0, 0, 0, 0, 0, 1],
    ]
    near, in_line = [1, 1, 6 / 8, 0], [6 / 7, 1, 6 / 8, 0, 0, 0]
    assert before[294:334].reshape(10, 4).tolist() == [[0, 0, 0, x] for x in near + in_line]
    env.step(RIGHT)
    after = env.game.observe(env.state)
    assert after[196:294].reshape(2, 7, 7)[:, 3].tolist() == [[0, 0, 0, 0, 0, 0, 1], [0] * 7]
    near, in_line = [1, 6 / 12, 0, 6 / 8], [1, 6 / 12, 0, 0, 6 / 8, 0]
    assert after[294:338].reshape(11, 4)[:, RIGHT].tolist() == [*near, *in_line, 1]
    assert after[338] == 49 / 50


@pytest.mark.slow
def test_the_view_shows_the_next_junction_and_which_way_a_ghost_goes(maze):
    env = maze("%%%%%%%%%\n%P....X.%\n%%%.%%%%%\n%%%%%%%%%", observation="view")
    ghost = env.state[FIRST_GHOST : FIRST_GHOST + GHOST_SIZE]
    for behind, coming, leaving in (1, 6 / 10, 0), (-1, 0, 6 / 10):
        ghost[CAME_FROM] = ghost[AT] + behind
        in_line = env.game.observe(env.state)[310:334].reshape(6, 4)[:, RIGHT]
        assert in_line.tolist() == [1, 0, coming, leaving, 0, 6 / 7]
