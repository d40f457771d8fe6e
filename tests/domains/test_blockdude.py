import json

import gymnasium
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from agenda_domains.blockdude.domain import BlockDudeDomain
from agenda_sim.errors import AgendaSimError, ImpossibleTask
from agenda_sim.tasks import solver

LEFT, RIGHT, UP, PICK_UP, PUT_DOWN = range(5)
DOMAIN = BlockDudeDomain()


def make(rows, **keywords):
    env = gymnasium.make("agenda_domains:BlockDude-v0", map=rows.replace(" ", "\n"), **keywords)
    env.reset(seed=0)
    return env.unwrapped


def test_every_transition_of_burlap_matches(reference_data):
    transitions = 0
    for line in (reference_data / "blockdude_traces.jsonl").read_text().splitlines():
        trace = json.loads(line)
        env = make(" ".join(trace["map"]), end_when_trapped=False)
        for action, state in zip(trace["actions"], trace["states"], strict=True):
            done = env.step(action)[2]
            assert (env.to_map().split(), done) == (state["map"], state["done"])
            transitions += 1
    assert transitions == 2030


@pytest.mark.parametrize(
    ("before", "action", "after"),
    [
        pytest.param(">..E", RIGHT, ".>.E", id="walks"),
        pytest.param("#>.E", LEFT, "#<.E", id="turns at a wall"),
        pytest.param(">.E #.# #.#", RIGHT, "..E #.# #>#", id="falls within the step"),
        pytest.param("B#. >.E", RIGHT, "B#. >.E", id="a carried block needs room"),
        pytest.param("... >#E", UP, ".>. .#E", id="climbs"),
        pytest.param("... >.E", UP, "... >.E", id="climbs nothing"),
        pytest.param(".#. >#E", UP, ".#. >#E", id="climbs no two"),
        pytest.param("#.. >#E", UP, "#.. >#E", id="climbs under no roof"),
        pytest.param("... B.. >#E", UP, ".B. .>. .#E", id="climbs with a block"),
        pytest.param(".#. B.. >#E", UP, ".#. B.. >#E", id="a climbing block needs HIGH"),
        pytest.param("#.. B.. >#E", UP, "#.. B.. >#E", id="a climbing block needs OVER"),
        pytest.param("... >BE", PICK_UP, "B.. >.E", id="picks up"),
        pytest.param("... >#E", PICK_UP, "... >#E", id="picks up no brick"),
        pytest.param(".B. >BE", PICK_UP, ".B. >BE", id="picks up no buried block"),
        pytest.param("#.. >BE", PICK_UP, "#.. >BE", id="picks up under no roof"),
        pytest.param("B.. >BE", PICK_UP, "B.. >BE", id="picks up no second block"),
        pytest.param("B.. >.E #.#", PUT_DOWN, "... >.E #B#", id="a block put down falls"),
        pytest.param("B.. >BE", PUT_DOWN, ".B. >BE", id="stacks"),
        pytest.param("B#. >#E", PUT_DOWN, "B#. >#E", id="puts nothing into a wall"),
    ],
)
def test_an_action_has_its_effect_only_if_its_needs_are_met(before, action, after):
    env = make(before, end_when_trapped=False)
    assert env.step(action)[1:3] == (-1, False)
    assert env.to_map().split() == after.split()


def test_ending_a_step_in_the_exit_wins_but_falling_through_it_does_not():
    assert make(">E").step(RIGHT)[1:3] == (50, True)
    assert make(">E #.", end_when_trapped=False).step(RIGHT)[1:3] == (-1, False)


def test_falling_into_a_hole_with_no_block_is_being_trapped():
    assert make("E>. ##. ##.").step(RIGHT)[1:3] == (-205, True)
    assert make("E>. ##.").step(RIGHT)[1:3] == (-1, False)


def has_prospects(rows):
    """Whether play that moves no block reaches the exit or a block to pick up."""
    env = make(rows, end_when_trapped=False)
    seen, waiting = {env.to_map()}, [env.state.copy()]
    while waiting:
        state = waiting.pop()
        for action in (LEFT, RIGHT, UP, PICK_UP):
            env.state = state.copy()
            observation, _, won, _, _ = env.step(action)
            if won or observation[4]:
                return True
            if env.to_map() not in seen:
                seen.add(env.to_map())
                waiting.append(env.state)
    return False


@given(
    st.lists(st.tuples(st.integers(0, 3), st.integers(0, 1)), min_size=3, max_size=7),
    st.lists(st.integers(0, 4), max_size=25),
)
def test_an_episode_ends_as_trapped_only_when_it_is_hopeless(columns, actions):
    stacks = ["#" * bricks + "B" * blocks for bricks, blocks in columns]
    stacks[len(stacks) // 2] += ">"
    stacks[-1] += "E"
    env = make(" ".join(map("".join, zip(*(s.ljust(7, ".")[::-1] for s in stacks), strict=True))))
    for action in actions:
        observation, reward, over, _, _ = env.step(action)
        if "E" in env.to_map() and not observation[4] and (over or action != PUT_DOWN):
            assert has_prospects(env.to_map().replace("\n", " ")) != (reward == -205)
        if over:
            break


@st.composite
def targets(draw):
    table = {
        "width": draw(st.integers(2, 12)),
        "height": draw(st.integers(2, 8)),
        "blocks": draw(st.integers(0, 4)),
        "layout_seed": draw(st.integers(0, 50)),
    } | {f"columns_{height}": draw(st.integers(0, 1)) for height in (1, 2, 3)}
    try:
        return DOMAIN.task("target", table)
    except ImpossibleTask:
        assume(False)


@given(targets())
def test_a_generated_corridor_has_its_descriptor_and_can_be_won(task):
    game = DOMAIN.build(task)
    assert DOMAIN.describe_map(game.to_map(game.first_state())) == task.descriptor
    assert game.optimal_return() > -150


@pytest.mark.parametrize("mirrored", [False, True])
def test_derived_sources_start_ever_farther_from_the_exit(mirrored):
    def drawn(rows):
        flipped = [row[::-1].replace(">", "<") for row in rows.split()]
        return "\n".join(flipped if mirrored else rows.split())

    target = DOMAIN.map_task("target", drawn("........ ......#. >.B...#E ########"))
    assert [source.map for source in DOMAIN.simplify(target)] == [
        drawn(".... B.#. >.#E ####"),
        drawn("..... B..#. >..#E #####"),
        drawn("....... .....#. >B...#E #######"),
    ]


def test_a_spare_block_behind_a_source_is_walled_off_not_removed():
    target = DOMAIN.map_task("target", "........\n......#.\n>B...B#E\n########")
    assert next(iter(DOMAIN.simplify(target))).map == "..#....\n..#..#.\nB.#>B#E\n#######"


def test_a_tall_column_counts_as_every_shorter_one():
    task = DOMAIN.task("t", {"width": 12, "blocks": 3, "columns_2": 0, "columns_3": 1})
    assert task.flags == (True, False, True, True, True, True, False)


TERRACES = BlockDudeDomain({"levels": "terraces", "rewards": "steps"})


def terraces(walls, wall_height, gap, spare_blocks, layout_seed):
    return TERRACES.task("task", locals())


@given(
    st.integers(1, 4), st.integers(1, 8), st.integers(1, 9), st.integers(0, 3), st.integers(0, 99)
)
def test_terraces_are_built_as_their_features_say(walls, height, gap, spare, seed):
    task = terraces(walls, height, gap, spare, seed)
    game = TERRACES.build(task)
    ground, blocks = (game.grid == "#").sum(axis=0), (game.grid == "B").sum(axis=0)
    wall_columns = [
        column for column in range(1, len(ground)) if ground[column] > ground[column - 1]
    ]
    assert len(wall_columns) == walls
    left, cap = 0, 20
    for wall in wall_columns:
        rise, length = ground[wall] - ground[left], wall - left
        wanted = rise * (rise - 1) // 2 + spare
        assert rise == height if wall == wall_columns[-1] else rise <= height
        assert length == 1 + wanted + gap
        assert blocks[left:wall].sum() == blocks[left + 1 : wall - 1].sum() == wanted
        assert max(ground[left], ground[wall] - 2) <= ground[wall + 1] <= ground[wall]
        left, cap = wall + 1, cap + 3 * length + rise * (rise - 1) * (length + 5)
    assert (blocks.max(initial=0) <= 1, game.step_cap) == (True, cap)
    assert (game.grid[-2, 0], game.grid[-1 - ground[-2], -1]) == (">", "E")
    assert TERRACES.describe_map(game.to_map(game.first_state())) == task.descriptor


@pytest.mark.parametrize(
    "features", [(3, 1, 1, 1), (2, 2, 1, 0), (3, 2, 2, 0), (1, 3, 1, 0), (1, 3, 4, 1), (2, 3, 1, 0)]
)
def test_small_terraces_can_be_won_within_their_cap(features):
    for seed in range(3):
        assert solver.solve(TERRACES.build(terraces(*features, seed)), 50).winnable


def test_terraces_pay_one_for_the_exit_and_nothing_else():
    env = gymnasium.make("agenda_domains:BlockDude-v0", walls=1, wall_height=1, gap=1)
    env.reset(seed=0)
    assert [env.step(action)[1:3] for action in (RIGHT, UP, RIGHT)] == [
        (0, False),
        (0, False),
        (1, True),
    ]
    assert env.unwrapped.game.optimal_return() == 1


def test_terraces_too_long_for_a_map_are_impossible():
    with pytest.raises(ImpossibleTask, match="the limit is 1,000"):
        terraces(100, 8, 1, 0, 0)


def test_the_view_shows_the_tiles_around_the_agent_and_brick_outside_the_map():
    env = make("B..E >B.#", observation="view")
    seen = env.game.observe(env.state)
    bricks, blocks, exits = seen[:231].reshape(3, 7, 11)
    assert np.argwhere(bricks == 0).tolist() == [
        [2, 5],
        [2, 6],
        [2, 7],
        [2, 8],
        [3, 5],
        [3, 6],
        [3, 7],
    ]
    assert (np.argwhere(blocks).tolist(), np.argwhere(exits).tolist()) == ([[3, 6]], [[2, 8]])
    assert seen[231:].tolist() == [1, 1, -1 / 3, 3 / 5]


def test_a_long_level_gets_a_cap_in_which_it_can_be_won():
    env = make(">" + "." * 229 + "E")
    assert [env.step(RIGHT)[1:4] for _ in range(230)][-1] == (50, True, False)


def test_a_winding_level_gets_a_cap_in_which_it_can_be_won():
    row, floor = "." * 60, "#" * 59
    rows = [row, floor + ".", row, "." + floor] * 2 + [row]
    env = make(">" + " ".join(rows)[1:-1] + "E")
    assert env.game.optimal_return() == 50 - (5 * 59 - 1)


@pytest.mark.parametrize(("level", "steps"), [(1, 19), (2, 73), (4, 281)])
def test_the_cap_of_a_real_level_leaves_twice_the_steps_that_it_needs(reference_data, level, steps):
    text = (reference_data / "blockdude_levels" / f"{level}.txt").read_text()
    assert DOMAIN.build(DOMAIN.map_task("target", text)).step_cap >= 2 * steps


def test_cap_steps_sets_the_cap_and_being_trapped_still_costs_more_than_waiting():
    env = make("E>. ##. ##.", cap_steps=1000)
    assert (env.game.step_cap, env.step(RIGHT)[1]) == (1000, -1005)
    with pytest.raises(AgendaSimError, match=r"in 2 steps \(game\.cap_steps"):
        make(">..E", cap_steps=2).game.check_solvable()


@pytest.mark.parametrize("table", [{"width": 190}, {"width": 80, "blocks": 6, "columns_4": 1}])
def test_the_map_of_the_longest_corridors_keeps_their_cap(table):
    game = DOMAIN.build(DOMAIN.task("target", table))
    as_map = DOMAIN.build(DOMAIN.map_task("target", game.to_map(game.first_state())))
    assert game.step_cap == as_map.step_cap == 200
