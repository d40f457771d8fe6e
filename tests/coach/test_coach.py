import pickle
import threading
from collections import Counter

import gymnasium
import pytest
from gymnasium.vector import AsyncVectorEnv, AutoresetMode, SyncVectorEnv

import agenda_sim as sim


class Timer(gymnasium.Env):
    """An episode lasts `length` steps, and each pays the action taken."""

    observation_space = action_space = gymnasium.spaces.Discrete(2)

    def __init__(self, length):
        self.length = length

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.left = self.length
        return 0, {}

    def step(self, action):
        self.left -= 1
        return 0, float(action), self.left == 0, False, {}


gymnasium.register("CoachTimer-v0", Timer)
SCENARIO = {
    "domain": "gymnasium",
    "game": {"env": "CoachTimer-v0", "features": {"length": 7}},
    "pool": {"length": [2, 3]},
    "agenda": {"bout_steps": 4},
}


def play(env, action=1):
    task, over = env.reset()[1]["task"], False
    while not over:
        over = env.step(action)[2]
        env.add_td_error(-0.5)
    return task


def test_the_policy_chooses_each_task_and_sees_each_bout():
    seen = []

    def policy(agenda):
        for name, episodes in ("l3", 2), ("l2", 1):
            agenda.move(name)
            seen.append(agenda.train(episodes=episodes))

    with sim.Coach(SCENARIO, policy) as coach:
        env = coach.make_env()
        assert [play(env) for _ in range(5)] == ["l3", "l3", "l2", "target", "target"]
        assert coach.done
    assert [(b.steps, b.successes, b.returns) for b in seen] == [(6, 2, [3, 3]), (2, 1, [2])]
    assert seen[0].td_error == 5 * 0.5 / 6  # the last is reported after the bout has ended
    assert coach.result.total_steps == 8


@pytest.mark.parametrize("vector", [SyncVectorEnv, AsyncVectorEnv])
def test_in_a_vector_an_episode_counts_for_the_task_that_it_started_on(vector):
    played = Counter()
    with sim.Coach(SCENARIO, "uniform") as coach:
        envs = vector([coach.make_env] * 3, autoreset_mode=AutoresetMode.SAME_STEP)
        envs.reset(seed=0)
        for _ in range(100):
            _, _, over, _, infos = envs.step([1, 1, 1])
            played.update(infos["final_info"]["task"][over] if over.any() else [])
        envs.close()
    tasks = coach.result.tasks
    assert {name: task.episodes for name, task in tasks.items()} == played
    assert [task.mean_return for task in tasks.values()] == pytest.approx([2, 3, 7])
    assert coach.result.total_steps == sum(task.steps for task in tasks.values()) == 300


def test_a_pickled_coach_answers_to_the_original():
    with sim.Coach(SCENARIO, "walk") as coach:
        copy = pickle.loads(pickle.dumps(coach))
        assert play(copy.make_env()) == "l2"
        stale = pickle.loads(pickle.dumps(coach))
    assert coach.result.tasks["l2"].episodes == 1
    with pytest.raises(sim.AgendaSimError, match="closed"):
        stale.make_env().reset()


@pytest.mark.parametrize(
    ("act", "reached"), [(lambda _: 1, True), (lambda _: 0, False), (None, None)]
)
def test_the_threshold_is_judged_on_act_and_not_on_training(act, reached):
    with sim.Coach(SCENARIO, "scratch", overrides={"agenda.threshold": 7}, act=act) as coach:
        play(coach.make_env())
    assert coach.result.reached is reached


def test_the_sources_that_auto_adds_can_be_played():
    with sim.Coach({"domain": "gridworld", "pool": {"width": [9]}}, "auto") as coach:
        env = coach.make_env()
        env.reset()
    assert env.task.derived


def test_the_same_seed_gives_the_same_run():
    def digest(seed):
        with sim.Coach(
            "gridworld-agenda", "uniform", seed, overrides={"agenda.bout_steps": 9}
        ) as c:
            env = c.make_env()
            for _ in range(10):
                env.reset()
                for _ in range(9):
                    if any(env.step(1)[2:4]):
                        break
        return c.result.digest

    assert digest(1) == digest(1) != digest(2)


def test_the_policys_mistake_reaches_the_loop_and_no_thread_is_left():
    before = set(threading.enumerate())
    with sim.Coach(SCENARIO, lambda agenda: agenda.evaluate()) as coach:
        with pytest.raises(sim.AgendaSimError, match="give the coach `act`"):
            coach.make_env().reset()
        started = set(threading.enumerate()) - before
    for thread in started:
        thread.join(5)
    assert not any(thread.is_alive() for thread in started)
