import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env

UP, DOWN, LEFT, RIGHT, ATTACK = range(5)
DASH_UP, DASH_DOWN, DASH_LEFT, DASH_RIGHT = range(4, 8)


def arena(text, agent="fighter", seed=0):
    env = gymnasium.make("agenda_domains:Arena-v0", map=text, agent=agent).unwrapped
    env.reset(seed=seed)
    return env


def play(env, *actions):
    """The rewards, and whether the last step won, lost or neither."""
    steps = [env.step(action) for action in actions]
    *_, terminated, _, info = steps[-1]
    return [step[1] for step in steps], ("won" if info["is_success"] else "lost") * terminated


def test_each_apple_pays_once_and_the_last_one_wins():
    env = arena("SA.A")
    assert play(env, RIGHT, LEFT, RIGHT, RIGHT) == ([1, 0, 0, 0], "")
    assert env.to_map() == "..SA"
    assert play(env, RIGHT) == ([1], "won")


def test_walls_and_edges_block_a_move():
    env = arena("S#\n.A")
    assert play(env, UP, LEFT, RIGHT) == ([0, 0, 0], "")
    assert env.to_map() == "S#\n.A"


def test_lava_kills():
    assert play(arena("LSA"), LEFT) == ([0], "lost")


def test_three_hits_kill_a_zombie_which_cannot_bite_while_it_is_hit():
    env = arena("SZA")
    assert play(env, ATTACK, ATTACK, ATTACK, ATTACK) == ([2, 2, 2, 0], "")
    assert env.to_map() == "S.A"
    assert env.game.picture(env.state).caption.startswith("♥♥♥")


def test_an_attack_reaches_neither_two_cells_nor_a_corner():
    assert play(arena("AS.Z"), ATTACK)[0] == play(arena("AS\nZ."), ATTACK)[0] == [0]


def test_a_zombie_blocks_the_way_and_kills_in_three_bites_at_three_frames_in_five():
    lengths = []
    for seed in range(300):
        env, frames, ending = arena("SZA", seed=seed), 0, ""
        while not ending:
            ending, frames = play(env, RIGHT)[1], frames + 1
        assert (ending, env.to_map()) == ("lost", "SZA")
        lengths.append(frames)
    assert min(lengths) == 3
    assert sum(lengths) / 300 == pytest.approx(3 / 0.6, abs=0.3)


@pytest.mark.parametrize(
    ("start", "end"),
    [("AS.L..Z", "AS.LZ.."), ("S.A..Z", "S.AZ.."), ("AS#..ZZ", "AS#ZZ..")],
)
def test_zombies_close_in_but_stop_at_lava_apples_walls_and_each_other(start, end):
    env = arena(start)
    play(env, *[UP] * 30)
    assert env.to_map() == end


@pytest.mark.parametrize(
    ("text", "reward", "frames", "after"),
    [
        ("SAA..A", 2, 3, "...S.A"),
        ("S.A...", 1, 2, "..S..."),
        ("ASL...", 0, 1, "A.S..."),
        ("AS.#..", 0, 3, "A.S#.."),
    ],
)
def test_a_dash_repeats_a_move_for_three_frames_or_until_the_end(text, reward, frames, after):
    env = arena(text, "runner")
    _, earned, _, _, info = env.step(DASH_RIGHT)
    assert (earned, info["frames"], env.to_map()) == (reward, frames, after)


def test_zombies_act_in_every_frame_of_a_dash():
    assert any(play(arena("SZA", "runner", seed), DASH_UP)[1] == "lost" for seed in range(30))


def test_the_runner_has_no_action_that_hurts_a_zombie():
    assert [play(arena("SZA", "runner"), action)[0] for action in range(8)] == [[0]] * 8


def test_an_episode_is_cut_after_a_hundred_frames():
    env = arena("S.A", "runner")
    assert [env.step(DASH_UP)[3] for _ in range(34)] == [False] * 33 + [True]


def test_the_agent_sees_the_nearest_apple_the_zombie_and_the_lava_in_its_path():
    seen, _ = arena(".....A\n.L....\n......\n.S...A\n.Z....", "runner").reset()
    apple, far_apple, zombie, lava, lava_ahead = seen[:20].reshape(4, 5).T.tolist()
    assert apple == far_apple == [0, 0, 0, 1]
    assert (zombie, lava, lava_ahead) == ([0, 1, 0, 0], [0, 0, 0, 0], [1, 0, 0, 0])
    assert seen[20:].tolist() == [1, 0]


@pytest.mark.parametrize("agent", ["runner", "fighter"])
@pytest.mark.parametrize("features", [{"zombies": 2}, {"apple_x": 1, "apple_z": 4}])
def test_it_is_a_gymnasium_environment(agent, features):
    check_env(gymnasium.make("agenda_domains:Arena-v0", agent=agent, **features).unwrapped)
