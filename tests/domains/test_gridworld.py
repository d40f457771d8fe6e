import gymnasium
import networkx as nx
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
