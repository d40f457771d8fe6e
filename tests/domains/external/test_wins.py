import gymnasium
import numpy as np
import pytest
from gymnasium.wrappers import NormalizeReward, TimeLimit, TransformReward
from user_envs import Script, played, scenario

import agenda_sim as sim
from agenda_domains.external.live_env import live_env_of
from agenda_sim.learning.greedy import episode_seed
from agenda_sim.tasks import rules
from agenda_sim.tasks.streams import new_stream


def balance(seen):
    return int(0.1 * seen[0] + 0.5 * seen[1] + 10 * seen[2] + 2 * seen[3] > 0)


def shortest_way(lake):
    """The greedy policy of value iteration on a toy-text game's own table."""
    values = np.zeros(len(lake.P))
    for _ in range(40):
        q = [
            [
                sum(p * (r + 0.97 * values[s] * (not end)) for p, s, r, end in a)
                for a in row.values()
            ]
            for row in lake.P.values()
        ]
        values = np.max(q, axis=1)
    return lambda seen: int(np.argmax(q[seen]))


def on_the_goal(env):
    cell = env.grid.get(*env.agent_pos)
    return cell is not None and cell.type == "goal"


# For each family: what a win is, from the environment's own state, and a player that can win.
FAMILIES = {
    "Acrobot": (
        lambda env: -np.cos(env.state[0]) - np.cos(env.state[0] + env.state[1]) > 1,
        lambda _: lambda seen: 2 * int(seen[5] > 0),
    ),
    "Blackjack": (lambda env: None, lambda _: lambda seen: int(seen[0] < 17)),
    "CartPole": (
        lambda env: abs(env.state[0]) <= 2.4 and abs(env.state[2]) <= np.radians(12),
        lambda _: balance,
    ),
    "CliffWalking": (lambda env: env.s == 47, shortest_way),
    "FrozenLake": (lambda env: env.s == env.desc.size - 1, shortest_way),
    "MiniGrid": (on_the_goal, lambda _: lambda seen: 1 + int(seen["image"][3, 5, 0] != 2)),
    "MountainCarContinuous": (lambda env: env.state[0] >= 0.45, lambda _: lambda s: np.sign(s[1:])),
    "MountainCar": (lambda env: env.state[0] >= 0.5, lambda _: lambda seen: 2 * int(seen[1] > 0)),
    "Pendulum": (lambda env: False, lambda _: lambda seen: -seen[2:]),
    "Taxi": (lambda env: len({*list(env.decode(env.s))[2:]}) == 1, shortest_way),
}
IDS = [
    name
    for name, spec in gymnasium.registry.items()
    if str(spec.entry_point).startswith(("gymnasium.envs.classic", "gymnasium.envs.toy_text"))
] + [
    f"minigrid:MiniGrid-{name}-v0"
    for name in ("Empty-5x5", "Empty-Random-5x5", "DistShift1", "LavaGapS5", "DoorKey-5x5")
]


def plain_episode(env, act, is_won, seed):
    """The return, the length and whether it was won."""
    seen, rewards, over = env.reset(seed=seed)[0], [], False
    while not over and len(rewards) < 1_000:
        seen, reward, terminated, truncated, _ = env.step(act(seen))
        rewards.append(float(reward))
        over = terminated or truncated
    won = is_won(env.unwrapped)
    return sum(rewards), len(rewards), bool(rewards[-1] > 0 if won is None else won)


@pytest.mark.filterwarnings("ignore:.*out of date")
@pytest.mark.parametrize("name", IDS)
def test_returns_lengths_and_wins_are_those_of_a_plain_loop(name):
    is_won, make_player = next(FAMILIES[family] for family in FAMILIES if family in name)
    plain, loaded = gymnasium.make(name), scenario(name)
    plain.action_space.seed(0)
    fixed = plain.action_space.sample()
    for act in make_player(plain.unwrapped), lambda _: fixed:
        earned, steps, won = zip(
            *(plain_episode(plain, act, is_won, episode_seed(0, n)) for n in range(2)), strict=True
        )
        assert played(loaded, act, 2) == pytest.approx((np.mean(earned), np.mean(won), sum(steps)))
        if isinstance(plain.action_space, gymnasium.spaces.Discrete):
            found, seed = compiled_episode(loaded, act)
            assert found == pytest.approx(plain_episode(plain, act, is_won, seed))


def compiled_episode(loaded, act):
    """An episode through the rules that the built-in learners call, and the seed of its reset."""
    game, rng = loaded.domain.game(loaded.target), new_stream(0, "")
    game.reset(state := game.new_state(), rng)
    live, rewards, outcome = live_env_of(state), [], rules.GOING
    while outcome == rules.GOING:
        reward, outcome, _ = game.step(state, int(act(live.observation)), rng)
        rewards.append(reward)
    seed = live.instance.env.np_random_seed
    return (sum(rewards), len(rewards), rules.is_win(outcome)), seed


def test_an_environment_made_without_a_scenario_is_judged_alike():
    assert sim.play_greedily(gymnasium.make("CartPole-v1"), balance, 1, 0) == (500, 1, 500)
    assert sim.play_greedily(gymnasium.make("CartPole-v1"), lambda _: 0, 1, 0).success_rate == 0


def with_a_bonus(**keywords):
    return TransformReward(Script(**keywords), lambda reward: reward + 5)


BONUS = [{"wrapper": "ClipReward", "min_reward": 5}]
REACHED = [{"success": 0.0}, {"success": 1.0}, {"success": 0.0}]


@pytest.mark.parametrize(
    ("env", "keywords", "game", "expected"),
    [
        (Script, {"rewards": [1, 0]}, {"wrappers": BONUS}, (1, 0, 2)),
        (with_a_bonus, {"rewards": [1, 0]}, {}, (1, 0, 2)),
        (Script, {"rewards": [2, 3]}, {"wrappers": ["NormalizeReward"]}, (5, 1, 2)),
        (Script, {"rewards": [0] * 3, "ends": "truncated", "infos": REACHED}, {}, (0, 1, 3)),
        (Script, {"rewards": [1], "infos": [{"success": False}]}, {}, (1, 0, 1)),
        (Script, {"rewards": [1, 1], "infos": [{"frames": 30}] * 2}, {}, (2, 1, 2)),
        (Script, {"ends": ""}, {"success": "survived", "cap_steps": 4}, (4, 1, 4)),
        (Script, {"rewards": [1] * 4}, {"success": "survived", "cap_steps": 4}, (4, 0, 4)),
    ],
)
def test_training_evaluation_and_a_coach_agree(env, keywords, game, expected):
    loaded = scenario(env, 12, keywords=keywords, **game)
    assert played(loaded, lambda _: 0) == expected
    with sim.Coach(loaded) as coach:
        sim.play_greedily(coach.make_env(), lambda _: 0, 12 // expected[2], 0)
    run = sim.run(loaded)
    for task in run.tasks["target"], coach.result.tasks["target"]:
        assert (task.mean_return, task.successes / task.episodes, 12 / task.episodes) == expected
    assert (run.checks[-1].mean_return, run.checks[-1].success_rate) == expected[:2]


def test_a_win_that_is_truncated_still_bootstraps():
    keywords = {"rewards": [1] * 3, "ends": "truncated", "infos": [{"is_success": True}] * 3}
    halving = {"learner.gamma": 0.5, "learner.alpha": 0.5}  # 1 + 1/2 + 1/4 + … = 2
    result = sim.run(scenario(Script, 300, halving, keywords=keywords))
    assert result.learner.knowledge().rows.ravel() == pytest.approx([2])
    assert result.tasks["target"].successes == 100


def test_the_scenarios_rule_applies_to_an_environment_of_the_users_own():
    result = sim.run(scenario(Script, 5, success="survived"))
    own = NormalizeReward(TimeLimit(Script(ends=""), 3))
    agent = result.agent(own)
    assert sim.play_greedily(agent.env, agent.act, 2, 0) == (3, 1, 6)


@pytest.mark.parametrize("rewards", [[1, 1, 1], [1, 1, -1], [-1, -1, -1], [-1, -1, 0], None])
def test_a_success_rate_is_refused_where_wins_cannot_be_told(rewards):
    game = {"env": Script, "keywords": {"rewards": rewards}} if rewards else {"env": "Pendulum-v1"}
    with pytest.raises(sim.AgendaSimError, match=r"game\.success"):
        sim.run(scenario(tables={"agenda.success_rate": 0.9}, **game))


@pytest.mark.parametrize(("rewards", "warns"), [([0, 0], True), ([0, 1], False)])
def test_a_rule_that_random_play_cannot_confirm_gets_a_warning(rewards, warns, caplog):
    sim.run(scenario(Script, 4, {"agenda.success_rate": 0.9}, keywords={"rewards": rewards}))
    assert ("game.success" in caplog.text) == warns
