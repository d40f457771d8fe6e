import dataclasses

import gymnasium
import numpy as np
import pytest
from gymnasium.envs.toy_text.frozen_lake import generate_random_map
from gymnasium.utils import EzPickle
from small_runs import only, watch
from user_envs import Script, played, scenario

import agenda_sim as sim
from agenda_domains.external.instance import _warn_of_cap
from agenda_sim.engine.events import Bout
from agenda_sim.tasks.rules import GOING, TRUNCATED, WON
from agenda_sim.tasks.streams import new_stream
from agenda_sim.tasks.task import Starts

LIMIT = [{"wrapper": "TimeLimit", "max_episode_steps": "{patience}"}]
KEYWORD = {"max_episode_steps": "{patience}"}
CAR = "gymnasium.envs.classic_control:MountainCarEnv"


def car():
    return gymnasium.make("MountainCar-v0")


@pytest.mark.parametrize("env", ["MountainCar-v0", CAR, car, "minigrid:MiniGrid-Empty-5x5-v0"])
@pytest.mark.parametrize(
    "way", [{"keywords": KEYWORD}, {"wrappers": LIMIT}, {"wrappers": LIMIT, "cap_steps": 999}]
)
def test_an_episode_lasts_as_long_as_was_asked(env, way):
    loaded = scenario(env, tables={"target.patience": 230, "pool.patience": [20]}, **way)
    assert [played(loaded, lambda _: 1, task=task).steps for task in loaded.tasks] == [20, 230]
    assert [loaded.domain.game(task).step_cap for task in loaded.tasks] == [20, 230]


def test_a_cut_that_nobody_asked_for_is_reported(caplog):
    _warn_of_cap.cache_clear()
    sim.run(scenario(Script, 1, keywords={"ends": ""}, cap_steps=1_000))
    assert not caplog.text
    assert played(scenario(Script, keywords={"ends": ""}), lambda _: 0).steps == 1_000
    assert "game.cap_steps" in caplog.text


class Levels(Script):
    """Each step pays the number of the level, and a coin's toss."""

    seeds = []
    made = 0

    def __init__(self, size=0, most_bits=64):
        super().__init__()
        self.most_bits = most_bits
        Levels.made += 1

    def reset(self, *, seed=None, options=None):
        if seed is not None and seed >> self.most_bits:
            raise ValueError("the seed is too large")
        Levels.seeds += [] if seed is None else [seed]
        super().reset(seed=seed)
        self.level = 2 * int(self.np_random.integers(10**6))
        return 0, {}

    def step(self, action):
        return 0, self.level + int(self.np_random.integers(2)), True, False, {}


def returns(loaded):
    _, seen = watch(loaded)
    return {earned for bout in only(Bout, seen) for earned in bout.returns}


def test_a_layout_seed_gives_one_level_with_new_luck_in_each_episode():
    loaded = scenario(Levels, 20, {"target.layout_seed": 7})
    level = 2 * np.random.default_rng(7).integers(10**6)
    assert returns(loaded) == {level, level + 1}
    assert level < played(loaded, lambda _: 0, 20).mean_return < level + 1
    assert len(returns(scenario(Levels, 20))) == 20


@pytest.mark.parametrize("most_bits", [64, 32])
def test_training_and_evaluation_share_no_seed_with_each_other_or_with_named_levels(most_bits):
    loaded = scenario(Levels, keywords={"most_bits": most_bits})
    domain, used = loaded.domain.for_run(), []
    for task in loaded.target, loaded.target.for_evaluation:
        Levels.seeds = []
        for seed in range(10):
            domain.make_env(task).reset(seed=seed)
        used.append(set(Levels.seeds))
    assert len(used[0] | used[1]) == 20
    assert min(used[0] | used[1]) >= (2**32 if most_bits == 64 else 2**30)


def lake(size=5, seed=None):
    return gymnasium.make("FrozenLake-v1", desc=generate_random_map(size, 0.6, seed))


def test_a_level_that_the_constructor_draws_needs_a_seed():
    with pytest.raises(sim.AgendaSimError, match=r"different P, desc.*layout_seed"):
        scenario(lake)
    for seed, count in (3, 1), ("fresh", 4):
        loaded = scenario(lake, 9, {"target.layout_seed": seed}, keywords={"seed": "{layout_seed}"})
        env = loaded.domain.make_env(loaded.target)
        assert (
            len({(env.reset(seed=n), env.unwrapped.desc.tobytes())[1] for n in range(4)}) == count
        )


class Deaf(Script):
    observation_space = gymnasium.spaces.Discrete(10**6)

    def reset(self, *, seed=None, options=None):
        return np.random.default_rng().integers(10**6), super().reset()[1]


def test_a_layout_seed_that_the_environment_ignores_is_refused():
    with pytest.raises(sim.AgendaSimError, match="resets with that seed start differently"):
        scenario(Deaf, tables={"target.layout_seed": 1})


@pytest.mark.parametrize(
    ("env", "target", "chance"),
    [
        (Script, {}, False),
        (Deaf, {}, True),
        (Levels, {"layout_seed": 1}, True),
        ("CliffWalking-v1", {}, False),
        ("CliffWalkingSlippery-v1", {}, True),
        ("CartPole-v1", {}, True),
        ("CartPole-v1", {"layout_seed": 1}, False),
    ],
)
def test_chance_is_noticed(env, target, chance):
    loaded = scenario(env, tables={"target": target})
    assert loaded.domain.has_chance(loaded.target) is chance


def test_few_environments_are_made_for_a_large_pool_or_for_many_changes_of_task():
    def mix(agenda):
        agenda.train(mix=dict.fromkeys(agenda.tasks[:4], 1), steps=500)

    Levels.made = 0
    loaded = scenario(Levels, 500, {"target.size": 0, "pool.size": list(range(1, 1_000))})
    assert Levels.made < 100
    Levels.made = 0
    assert sim.run(loaded, mix).total_steps == 500
    assert Levels.made < 20


def test_a_test_whose_spaces_differ_is_named():
    tables = {"target.map_name": "4x4", "tests": [{"name": "large", "map_name": "8x8"}]}
    with pytest.raises(sim.AgendaSimError, match=r"large.*Discrete\(64\)"):
        scenario("FrozenLake-v1", tables=tables)


def test_episodes_start_from_a_saved_state_with_new_luck_and_a_new_limit():
    loaded = scenario("FrozenLake-v1", keywords={"desc": ["SFFFFG"]}, cap_steps=4)
    game, rng = loaded.domain.game(loaded.target), new_stream(0, "")
    state = game.first_state()
    while "◖◗" not in game.to_map(state)[6:8]:
        if game.step(state, 2, rng)[1] != GOING:
            game.reset(state, rng)
    starts = Starts(loaded.target, (game.save_state(state),), 3)
    task = dataclasses.replace(loaded.target, starts=starts)
    assert loaded.domain.make_env(task).reset()[0] == 3
    started, endings = loaded.domain.game(task), set()
    for _ in range(60):
        started.reset(state, rng)
        outcomes = [started.step(state, 2, rng)[1] for _ in range(2)]
        endings.add((*outcomes, GOING if outcomes[-1] else started.step(state, 2, rng)[1]))
    assert endings == {(GOING, WON, GOING), (GOING, GOING, WON), (GOING, GOING, TRUNCATED)}


class Outside(Script, EzPickle):
    """Like Box2D's and MuJoCo's, whose copies would silently be new environments."""


def test_an_environment_that_cannot_be_copied_says_so():
    loaded = scenario(Outside)
    game = loaded.domain.game(loaded.target)
    with pytest.raises(sim.AgendaSimError, match="cannot be copied"):
        game.save_state(game.first_state())
