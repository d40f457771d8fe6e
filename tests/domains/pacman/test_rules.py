"""In these mazes a walled-off pill keeps the game going, and walking up is waiting."""

import pytest

UP, DOWN, LEFT, RIGHT = range(4)
WAIT = UP


def play(env, *actions):
    """The rewards, and whether the last step ended the game."""
    steps = [env.step(action) for action in actions]
    assert not any(step[2] for step in steps[:-1])
    return [step[1] for step in steps], steps[-1][2]


def row(env, number=1):
    return env.to_map().splitlines()[number]


def track(env, moves, mark="X"):
    """A ghost's column after each move of waiting."""
    return [play(env, WAIT) and row(env).index(mark) for _ in range(moves)]


def test_actions_are_up_down_left_right(maze):
    for action, rows in enumerate(["P ", " P", "P ", " P"]):
        env = maze("%% %%.%", "% P %%%", "%% %%%%")
        play(env, action)
        pair = row(env, 1)[2] + row(env, 3)[2] if action < LEFT else row(env, 2)[1:4:2]
        assert pair == rows


def test_a_wall_blocks_a_move(maze):
    env = maze("%P.%")
    assert play(env, LEFT) == ([0], False)
    assert row(env) == "%P.%"


def test_a_pill_scores_10_and_a_power_pill_50_once_each(maze):
    assert play(maze("%P.o%.%"), RIGHT, RIGHT, LEFT, RIGHT) == ([10, 50, 0, 0], False)


@pytest.mark.parametrize(("line", "rewards"), [("%Po.%", [50, 10]), ("%P.o%", [10, 50])])
def test_the_last_pill_of_either_kind_wins(maze, line, rewards):
    env = maze(line)
    assert play(env, RIGHT) == (rewards[:1], False)
    _, reward, ended, cut, info = env.step(RIGHT)
    assert (reward, ended, cut, info["is_success"]) == (rewards[1], True, False, True)


def test_the_last_pill_wins_before_the_ghosts_move(maze):
    _, reward, ended, _, info = maze("%P.X%", death_reward=-500).step(RIGHT)
    assert (reward, ended, info["is_success"]) == (10, True, True)


def test_a_game_is_cut_after_500_moves(maze):
    env = maze("%P.%")
    assert [env.step(WAIT)[2:4] for _ in range(500)] == [(False, False)] * 499 + [(False, True)]


def test_a_tunnel_leads_to_the_far_side_and_back(maze):
    env = maze("P %.% .")
    assert play(env, LEFT) == ([10], False)
    assert row(env) == "  %.% P"
    play(env, RIGHT)
    assert row(env) == "P %.%  "


def test_a_tunnel_needs_both_ends_open(maze):
    env = maze("P .%")
    play(env, LEFT)
    assert row(env) == "P .%"


def test_a_ghost_hunts_through_a_tunnel(maze):
    env = maze(" X%.%P  ")
    assert track(env, 3) == [0, 7, 6]


def test_ghosts_leave_the_lair_after_10_15_20_and_25_moves_in_the_order_of_their_numbers(maze):
    env = maze("%3 %1 %4 %2 %P%.%")
    first_moved = {}
    for move in range(1, 28):
        play(env, WAIT)
        for mark, home in zip("3142", (1, 4, 7, 10), strict=True):
            if row(env).index(mark) != home:
                first_moved.setdefault(mark, move)
    assert first_moved == {"1": 11, "2": 16, "3": 21, "4": 26}


def test_a_ghost_in_its_lair_is_harmless_and_cannot_be_eaten(maze):
    assert play(maze("%PGoG %.%"), RIGHT, RIGHT, RIGHT, RIGHT) == ([0, 50, 0, 0], False)


@pytest.mark.parametrize(("options", "reward"), [({}, 10), ({"death_reward": -500}, -490)])
def test_meeting_a_ghost_ends_the_game_with_the_death_reward(maze, options, reward):
    _, earned, ended, _, info = maze("%P.X%.%", **options).step(RIGHT)
    assert (earned, ended, info["is_success"]) == (reward, True, False)


def test_swapping_cells_with_a_ghost_is_a_collision(maze):
    assert play(maze("%P  X%.%"), RIGHT, RIGHT) == ([0, 0], True)


def test_a_ghost_one_cell_behind_never_catches_up(maze):
    assert play(maze("%XP   %.%"), RIGHT, RIGHT, RIGHT) == ([0, 0, 0], False)


def test_a_ghost_turns_back_only_at_a_dead_end(maze):
    assert track(maze("%X   %P%.%"), 8) == [2, 3, 4, 3, 2, 1, 2, 3]


def test_a_power_pill_turns_ghosts_back_and_halves_their_speed_for_50_moves(maze):
    env = maze("%" + " " * 40 + "X%Po%.%")
    assert track(env, 35)[-1] == 6
    play(env, RIGHT)
    assert row(env).index("X") == 7
    assert track(env, 52) == [7, *(c for c in range(8, 32) for _ in "ab"), 32, 33, 34]


@pytest.mark.parametrize(("gap", "reward", "ended"), [(25, 200, False), (26, 0, True)])
def test_a_ghost_is_edible_for_50_moves_and_no_longer(maze, gap, reward, ended):
    env = maze("%Po" + " " * (gap - 1) + "X%.%")
    play(env, RIGHT)
    meeting = next(step for _ in range(60) if (step := env.step(WAIT))[1] or step[2])
    assert meeting[1:3] == (reward, ended)


def test_two_ghosts_eaten_at_once_score_200_each(maze):
    env = maze("%XoX%.%", "%%P%%%%")
    assert play(env, UP) == ([450], False)


def test_an_eaten_ghost_waits_10_moves_at_home_and_comes_out_dangerous(maze):
    env = maze("%PoX%.%")
    assert play(env, RIGHT) == ([250], False)
    assert track(env, 10) == [3] * 10
    assert play(env, WAIT) == ([0], True)


@pytest.mark.parametrize(("first", "best"), [(WAIT, "%oPX   %.%"), (LEFT, "%P   X %.%")])
def test_at_a_junction_a_ghost_chases_or_flees_with_probability_0_8(maze, first, best):
    """It has two ways, and a random choice may also be the best one."""
    env = maze("%oP X  %.%")
    trials, taken = 1500, 0
    for seed in range(trials):
        env.reset(seed=seed)
        env.step(first)
        taken += row(env) == best
    assert taken / trials == pytest.approx(0.8 + 0.2 / 2, abs=0.03)
