import os
import pickle
import signal
import subprocess
import sys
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


def test_a_pickled_make_env_answers_to_the_original():
    with sim.Coach(SCENARIO, "walk") as coach:
        assert play(pickle.loads(pickle.dumps(coach.make_env))()) == "l2"
        stale = pickle.loads(pickle.dumps(coach.make_env))
    assert coach.result.tasks["l2"].episodes == 1
    with pytest.raises(sim.AgendaSimError, match="closed"):
        stale().reset()


def grow(agenda):
    """A mix of the target and a new task, in every bout."""
    while True:
        new = agenda.add_task(length=int(agenda.rng.integers(10, 20)))
        agenda.train(mix={new: 3, agenda.target: 1}, episodes=4)


def test_workers_play_mixes_of_added_tasks_even_through_a_copy_of_the_coach():
    played = Counter()
    with sim.Coach(SCENARIO, grow) as coach:
        saved = pickle.dumps(coach)
        makers = [coach.make_env, lambda: pickle.loads(saved).make_env()]
        envs = AsyncVectorEnv(makers, autoreset_mode=AutoresetMode.SAME_STEP)
        envs.reset(seed=0)
        for _ in range(400):
            _, _, over, _, infos = envs.step([1, 1])
            played.update(infos["final_info"]["task"][over] if over.any() else [])
        envs.close()
    tasks = {name: task for name, task in coach.result.tasks.items() if task.episodes}
    assert {name: task.episodes for name, task in tasks.items()} == played
    assert all(task.mean_return == task.descriptor["length"] for task in tasks.values())
    assert 0.1 < played["target"] / played.total() < 0.45
    assert coach.result.total_steps == 800


def always_one(_):
    return 1


@pytest.mark.parametrize("policy", ["learnability", grow])
@pytest.mark.parametrize("closed", [False, True])
def test_a_saved_coach_carries_on_as_the_original_does(policy, closed):
    def start():
        coach = sim.Coach(
            SCENARIO, policy, overrides={"evaluation.every_steps": 30}, act=always_one
        )
        env = coach.make_env()
        for _ in range(20):
            play(env)
        env.close()
        return coach

    with start() as original, start() as twin:
        if closed:
            twin.close()
        with pickle.loads(pickle.dumps(twin)) as restored:
            assert restored.result.total_steps == original.result.total_steps > 0
            first, second = original.make_env(), restored.make_env()
            assert [play(first) for _ in range(20)] == [play(second) for _ in range(20)]
            assert restored.result.digest == original.result.digest != twin.result.digest


def test_a_coach_saved_after_ctrl_c_in_an_evaluation_carries_on_from_the_episode_before():
    def interrupt(_):
        if coach.result.checks and not sent:
            sent.append(signal.pthread_kill(threading.main_thread().ident, signal.SIGINT))
            coach._driver._run.session.stop_request.wait(10)
        return 1

    sent, often = [], {"evaluation.every_steps": 10}
    with sim.Coach(SCENARIO, "scratch", overrides=often, act=interrupt) as coach:
        play(env := coach.make_env())
        with pytest.raises(KeyboardInterrupt):
            play(env)
    assert len(coach.result.checks) == 1
    with pickle.loads(pickle.dumps(coach)) as restored:
        restored.act = always_one
        play(restored.make_env())
    assert restored.result.total_steps == 14


def test_a_saved_coach_asks_for_an_act_that_could_not_be_saved():
    with sim.Coach(SCENARIO, "scratch", act=lambda _: 1) as coach:
        play(coach.make_env())
    with pickle.loads(pickle.dumps(coach)) as restored:
        with pytest.raises(sim.AgendaSimError, match=r"set coach\.act"):
            play(restored.make_env())
        restored.act = always_one
        play(restored.make_env())
    assert restored.result.total_steps == 14


def test_a_saved_coach_whose_policy_does_not_repeat_itself_is_refused():
    def fickle(agenda):
        agenda.move(agenda.add_task(name=os.urandom(8).hex(), length=5))
        agenda.train(episodes=9)

    with sim.Coach(SCENARIO, fickle) as coach:
        play(coach.make_env())
    with pytest.raises(sim.AgendaSimError, match="now chooses differently"):
        pickle.loads(pickle.dumps(coach)).make_env()


def test_what_a_user_sets_on_the_environment_outlives_a_change_of_task():
    swings = {"domain": "gymnasium", "game": {"env": "Pendulum-v1", "cap_steps": 3}}
    swings |= {"target": {"g": 10.0}, "pool": {"g": [2.0, 6.0]}, "agenda": {"bout_steps": 3}}
    seen = set()
    with sim.Coach(swings, "uniform") as coach:
        env = coach.make_env()
        env.set_wrapper_attr("max_torque", 0.5)
        env.reset()
        env.unwrapped.max_speed = 3
        for _ in range(20):
            while not env.step([2.0])[3]:
                pass
            env.reset()
            inner = env.unwrapped
            seen.add((inner.g, inner.max_torque, inner.max_speed, inner.last_u))
    assert seen == {(g, 0.5, 3, None) for g in (2, 6, 10)}


def test_tests_are_played_with_act():
    tested = SCENARIO | {"tests": [{"name": "long", "length": 11}]}
    with sim.Coach(tested, "uniform", act=always_one) as coach:
        play(coach.make_env())
    assert coach.result.tested["long"][-1].mean_return == 11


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


SCRIPT = """
import gymnasium
import agenda_sim as sim

if __name__ == "__main__":
    class Lake(gymnasium.envs.toy_text.FrozenLakeEnv):
        pass

    gymnasium.register("ScriptLake-v0", Lake)
    with sim.Coach({"domain": "gymnasium", "game": {"env": "ScriptLake-v0"}}, "scratch") as coach:
        envs = gymnasium.vector.AsyncVectorEnv([lambda: coach.make_env()], context="spawn")
        envs.reset()
        envs.step([0])
        envs.close()
    print(coach.result.total_steps)
"""


@pytest.mark.slow
def test_a_fresh_worker_gets_an_environment_that_only_the_script_defines(tmp_path):
    (script := tmp_path / "train.py").write_text("import gymnasium.envs.toy_text" + SCRIPT)
    ran = subprocess.run([sys.executable, script], capture_output=True, text=True, check=False)
    assert ran.stdout == "1\n", ran.stderr
