import json

import gymnasium
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from agenda_domains.blockdude.domain import BlockDudeDomain
from agenda_sim.errors import ImpossibleTask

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
