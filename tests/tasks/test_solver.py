import copy

import gymnasium
import pytest
from hypothesis import given
from hypothesis import strategies as st

from agenda_sim import AgendaSimError


def game_of(name, text):
    return gymnasium.make(f"agenda_domains:{name}-v0", map=text).unwrapped


def by_dynamic_programming(env):
    """The best return within the step cap, over every state that the environment can reach."""
    env.reset()
    start = env.to_map()
    states, moves, waiting = {start: env.state.copy()}, {}, [start]
    while waiting:
        here = waiting.pop()
        moves[here] = []
        for action in range(env.action_space.n):
            env.state = copy.copy(states[here])
            _, reward, over, _, _ = env.step(action)
            moves[here].append((reward, None if over else env.to_map()))
            if not over and env.to_map() not in states:
                states[env.to_map()] = env.state
                waiting.append(env.to_map())
    best = dict.fromkeys([*moves, None], 0.0)
    for _ in range(env.game.step_cap):
        best |= {here: max(r + best[there] for r, there in moves[here]) for here in moves}
    return best[start]


@st.composite
def maps(draw, ground, *others):
    width, height = draw(st.integers(2, 5)), draw(st.integers(1, 4))
    cells = draw(
        st.lists(st.sampled_from(ground), min_size=width * height, max_size=width * height)
    )
    for mark, place in zip(others, draw(st.permutations(range(len(cells)))), strict=False):
        cells[place] = mark
    return "\n".join("".join(cells[row * width :][:width]) for row in range(height))


@given(maps("....PF", "S", "T"))
def test_the_solver_agrees_with_dynamic_programming_in_gridworld(text):
    env = game_of("Gridworld", text)
    assert env.game.optimal_return() == by_dynamic_programming(env)


@given(maps(".......#B", ">", "E"))
def test_the_solver_agrees_with_dynamic_programming_in_block_dude(text):
    env = game_of("BlockDude", text)
    assert env.game.optimal_return() == by_dynamic_programming(env)


def test_waiting_out_the_clock_can_be_optimal():
    assert game_of("Gridworld", "S..F.T").game.optimal_return() == -200


def test_past_its_limit_the_solver_asks_for_a_number():
    corridor = "\n".join(["." * 40] * 6 + [">" + "B." * 18 + "#.E", "#" * 40])
    walled = corridor.replace("." * 40, "." * 37 + "#..")
    with pytest.raises(AgendaSimError, match="give a number"):
        game_of("BlockDude", walled).game.optimal_return()
