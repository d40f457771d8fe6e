import gymnasium
import networkx as nx
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from agenda_domains.gridworld.domain import GridworldDomain
from agenda_sim import AgendaSimError
from agenda_sim.errors import ImpossibleTask

UP, DOWN, LEFT, RIGHT = range(4)
DOMAIN = GridworldDomain()


def make(**keywords):
    env = gymnasium.make("agenda_domains:Gridworld-v0", **keywords)
    env.reset(seed=0)
    return env


@pytest.mark.parametrize(
    ("text", "reward", "ends"),
    [
        ("S..T", -1, False),
        ("SPT", -2500, True),
        ("ST", 200, True),
        ("SFT", -500, False),
        ("S.FT", -250, False),
        ("SPFT", -2500, True),
        ("STF", 200, True),
        ("SFFT", -500, False),
        ("S..T\n..F.", -1, False),
        ("S..T\n.F..", -250, False),
    ],
)
def test_a_step_earns_the_first_reward_that_fits(text, reward, ends):
    assert make(map=text).step(RIGHT)[1:3] == (reward, ends)


@pytest.mark.parametrize(
    ("action", "after"),
    [
        (UP, ".S.\n...\n..T"),
        (DOWN, "...\n...\n.ST"),
        (LEFT, "...\nS..\n..T"),
        (RIGHT, "...\n..S\n..T"),
    ],
)
def test_each_action_moves_its_way(action, after):
    env = make(map="...\n.S.\n..T")
    env.step(action)
    assert env.unwrapped.to_map() == after


@pytest.mark.parametrize("action", [UP, DOWN, LEFT])
def test_the_edge_blocks_a_move(action):
    env = make(map="S.T")
    assert env.step(action)[1] == -1
    assert env.unwrapped.to_map() == "S.T"


def test_only_a_large_grid_has_longer_episodes():
    assert make(width=30, height=30).unwrapped.game.step_cap == 200
    assert make(width=200, height=200).unwrapped.game.step_cap > 398


features = st.fixed_dictionaries(
    {
        "width": st.integers(1, 12),
        "height": st.integers(1, 12),
        "pits": st.integers(0, 30),
        "fires": st.integers(0, 30),
        "treasures": st.integers(1, 3),
    }
).map(lambda f: f | {"pits": f["pits"] % f["width"] ** 2, "fires": f["fires"] % (2 * f["height"])})


def safe_route_exists(text):
    cells = {(r, c): mark for r, row in enumerate(text.split()) for c, mark in enumerate(row)}
    grid = nx.grid_2d_graph(len(text.split()), len(text.split()[0]))
    hot = {near for cell in grid if cells[cell] == "F" for near in grid[cell]}
    safe = grid.subgraph(c for c in grid if cells[c] == "T" or (cells[c] in "S." and c not in hot))
    start = next(cell for cell in cells if cells[cell] == "S")
    return any(cells[cell] == "T" for cell in nx.node_connected_component(safe, start))


def task_of(table):
    try:
        return DOMAIN.task("target", table)
    except ImpossibleTask:
        assume(False)


@given(features, st.integers(0, 1000))
def test_a_generated_layout_has_its_descriptor_and_a_safe_route(table, layout_seed):
    game = DOMAIN.build(task_of(table | {"layout_seed": layout_seed}))
    text = game.to_map(game.first_state())
    assert DOMAIN.describe_map(text) == table
    assert safe_route_exists(text)


def test_a_layout_depends_on_its_own_seed_alone():
    first, again, other = make(), make(), make(layout_seed=1)
    again.reset(seed=99)
    assert first.unwrapped.to_map() == again.unwrapped.to_map() != other.unwrapped.to_map()


@given(features)
def test_derived_sources_are_solvable_and_grow_towards_the_target(table):
    target = task_of(table)
    sources = list(DOMAIN.simplify(target))
    assert all(safe_route_exists(source.map) for source in sources)
    sizes = [task.states for task in [*sources, target]]
    assert sizes == sorted(sizes)
    assert len({source.name for source in sources}) == len(sources)


def test_a_map_whose_treasure_is_cut_off_is_unsolvable():
    with pytest.raises(AgendaSimError, match="unsolvable"):
        DOMAIN.build(DOMAIN.map_task("target", "S.P.\n.P.T")).check_solvable()


def test_sources_lead_to_the_nearest_treasure_and_to_no_other():
    target = DOMAIN.map_task("target", "T..S......T")
    assert [source.map for source in DOMAIN.simplify(target)] == ["TS.", "T.S."]


MAZES = GridworldDomain({"levels": "mazes"})


def open_cells(game):
    return nx.grid_2d_graph(*game.grid.shape).subgraph(map(tuple, np.argwhere(game.grid != "#")))


def test_a_wall_blocks_a_move_and_the_features_warn_of_it():
    env = make(map="S#T\n...")
    observation, reward, *_ = env.step(RIGHT)
    assert (env.unwrapped.to_map(), reward) == ("S#T\n...", -1)
    assert observation[2:].tolist() == [0, 0, 0, 1]
    assert env.unwrapped.game.optimal_return() == 200 - 3


def test_a_map_whose_treasure_is_walled_off_is_unsolvable():
    with pytest.raises(AgendaSimError, match="unsolvable"):
        make(map="S#T").unwrapped.game.check_solvable()


@given(st.integers(2, 14), st.integers(2, 14), st.integers(0, 999))
def test_a_true_maze_has_one_way_between_any_two_cells(width, height, seed):
    game = MAZES.build(MAZES.task("task", {"width": width, "height": height, "layout_seed": seed}))
    assert nx.is_tree(open_cells(game))
    assert (game.grid[::2, ::2] != "#").all()


@given(
    st.sampled_from(["maze", "scattered"]),
    st.integers(2, 9),
    st.integers(1, 9),
    st.floats(0, 1),
    st.integers(0, 999),
)
def test_a_level_with_walls_can_be_won_within_its_cap(style, width, height, walls, layout_seed):
    table = {"style": style, "width": width, "height": height, "walls": walls}
    game = MAZES.build(MAZES.task("task", table | {"layout_seed": layout_seed}))
    [start], [treasure] = (map(tuple, np.argwhere(game.grid == mark)) for mark in "ST")
    assert nx.shortest_path_length(open_cells(game), start, treasure) <= game.step_cap


def test_scattered_walls_fill_their_share_and_the_ends_lie_anywhere():
    table = {"style": "scattered", "width": 5, "height": 4, "walls": 0.6}
    grids = np.array(
        [MAZES.build(MAZES.task("t", table | {"layout_seed": n})).grid for n in range(400)]
    )
    assert (grids == "#").mean() == pytest.approx(0.2, abs=0.02)
    assert (grids == "S").any(axis=0).all()
    assert (grids == "T").any(axis=0).all()


@given(features)
def test_an_open_grid_from_the_compiled_generator_has_its_descriptor_and_a_safe_route(table):
    game = GridworldDomain({"split_layouts": True}).build(task_of(table))
    text = game.to_map(game.first_state())
    assert DOMAIN.describe_map(text) == table
    assert safe_route_exists(text)


def test_the_view_shows_the_tiles_around_the_agent_and_its_last_move():
    seen = make(map="S.#T\nP..F", observation="view").step(RIGHT)[0]
    walls, pits, fires, treasures = seen[:196].reshape(4, 7, 7)
    assert (walls.sum(), walls[3:5, 2:6].tolist()) == (49 - 7, [[0, 0, 1, 0], [0, 0, 0, 0]])
    assert [np.argwhere(plane).tolist() for plane in (pits, fires, treasures)] == [
        [[4, 2]],
        [[4, 5]],
        [[3, 5]],
    ]
    assert seen[196:].tolist() == [0, 0.5, 0, 0, 0, 1]
