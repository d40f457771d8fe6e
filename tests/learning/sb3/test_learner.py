"""Only the tests import torch, so that this file can be collected without it."""

import gc
import random
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import agenda_sim as sim
from agenda_sim.learning.tally import Stop, Tally
from agenda_sim.runs.runner import Run

pytestmark = pytest.mark.deep

SMALL = {"policy_kwargs": {"net_arch": [16]}, "learning_rate": 0.01}
OPTIONS = {
    "dqn": SMALL | {"learning_starts": 20, "target_update_interval": 50, "schedule_steps": 2_000},
    "a2c": SMALL | {"n_steps": 8},
    "ppo": SMALL | {"n_steps": 64, "batch_size": 32, "n_epochs": 3},
}
GREEDY = {"learner.greedy": True}
each_algorithm = pytest.mark.parametrize("algorithm", OPTIONS)


def scenario(algorithm, budget=300, agent="runner", **options):
    return sim.load_scenario(
        {
            "domain": "arena",
            "game": {"agent": agent},
            "target": {"map": "S...A"},
            "tasks": [
                {"name": "near", "map": "S.A\n..Z"},
                {"name": "far", "map": "S" + "." * 60 + "A"},
            ],
            "learner": {"algorithm": algorithm, "options": OPTIONS[algorithm] | options},
            "agenda": {"policy": "search", "budget_steps": budget, "bout_steps": 37},
            "evaluation": {"every_steps": 100, "episodes": 1},
        }
    )


def weights(learner):
    return np.concatenate([v.ravel() for k, v in learner.save().items() if k != "task"])


def visiting(**steps):
    def policy(agenda):
        for task, count in steps.items():
            agenda.move(task)
            agenda.train(steps=count)

    return policy


@each_algorithm
def test_it_learns_the_way_to_an_apple(algorithm):
    result = sim.run(scenario(algorithm, 1_500, "fighter"), "scratch", overrides=GREEDY)
    assert result.total_steps == 1_500
    assert result.learner.evaluate(result.scenario.target, 40, 0) == (1, 1, 40 * 4)
    assert result.points[-1].mean_return == 1


@each_algorithm
def test_slices_evaluations_snapshots_and_others_draws_do_not_change_a_run(algorithm):
    import torch

    def meddle(session):
        session.learner.evaluate(session.plan.graph.task("near"), 2, 5)
        session.learner.snapshot(overlay=True)
        session.learner.save()
        random.random(), np.random.rand(), torch.rand(1)  # noqa: NPY002
        return 7

    plain, meddled = (
        sim.run(scenario(algorithm)),
        Run(scenario(algorithm), callbacks=[meddle]).play(),
    )
    assert plain.digest == meddled.digest
    assert np.array_equal(weights(plain.learner), weights(meddled.learner))
    assert sim.run(scenario(algorithm), seed=2).digest != plain.digest


def test_runs_on_two_threads_do_not_change_each_other():
    def digest(seed):
        return Run(scenario("dqn"), seed=seed, callbacks=[lambda _: 5]).play().digest

    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(digest, [1, 2])) == [digest(1), digest(2)]


def test_a_run_leaves_global_state_as_it_was_and_no_thread_behind():
    import torch

    def state():
        gc.collect()
        numpy = np.random.get_state(legacy=False)["state"]  # noqa: NPY002
        generators = random.getstate(), numpy["key"].tolist(), numpy["pos"]
        tensors = torch.get_rng_state().tolist(), torch.get_num_threads()
        return generators, tensors, threading.active_count()

    before = state()
    sim.run(scenario("dqn"))
    assert state() == before


def test_a_change_of_task_truncates_the_episode_and_starts_the_new_tasks():
    result = sim.run(scenario("dqn", agent="fighter"), visiting(far=10, near=2))
    memory = result.learner.model.replay_buffer
    assert memory.timeouts[:11, 0].tolist() == [0] * 9 + [1, 0]
    start, _ = result.scenario.domain.make_env(result.scenario.graph.task("near")).reset()
    assert memory.observations[10, 0].tolist() == start.tolist()
    assert result.tasks["far"].episodes == 0


@pytest.mark.parametrize(
    ("keep", "early_steps", "kept"), [(True, 10, 10), (True, 50, 20), (False, 50, 0)]
)
def test_a_full_memory_keeps_up_to_an_equal_share_of_an_earlier_task(keep, early_steps, kept):
    small = scenario("dqn", agent="fighter", buffer_size=40, keep_every_task=keep)
    small = small.overridden({"tasks": [{"name": "shaft", "map": "S\n.\nA"}]})
    memory = sim.run(small, visiting(shaft=early_steps, target=200)).learner.model.replay_buffer
    apple_below = memory.observations[:, 0, 5]
    assert apple_below.sum() == pytest.approx(kept, abs=1)


def test_sources_give_the_mean_of_their_weights_and_none_gives_the_first_weights():
    tasks = scenario("a2c").graph
    run = Run(scenario("a2c"))
    learner, near, far = run.session.learner, tasks.task("near"), tasks.task("far")
    learner.enter(near, None)
    first, left = weights(learner), []
    for task in near, far:
        learner.enter(task, [])
        assert np.array_equal(weights(learner), first)
        learner.train(Tally(Stop()), 100)
        left.append(weights(learner))
    learner.enter(tasks.target, [near, far])
    assert not np.allclose(*left)
    assert np.allclose(weights(learner), (left[0] + left[1]) / 2)


def test_schedules_run_over_schedule_steps_whatever_the_budget():
    schedule = {"schedule_steps": 400, "exploration_fraction": 1.0, "exploration_final_eps": 0.0}
    for budget, epsilon in (101, 0.75), (600, 0):
        result = sim.run(scenario("dqn", budget, "fighter", **schedule), "scratch")
        assert result.learner.model.exploration_rate == pytest.approx(epsilon)


def test_td_errors_are_those_of_a_hand_calculation():
    from agenda_sim.learning.sb3.task_env import Transition
    from agenda_sim.learning.sb3.values import total_td_error

    model = sim.run(scenario("dqn", 1, "fighter")).learner.model
    last_layer = model.q_net.q_net[-1]
    last_layer.weight.data.zero_()
    last_layer.bias.data[:] = last_layer.bias.new_tensor([1, 2, 3, 4, 5])
    seen = np.zeros(22, np.float32)
    steps = [
        Transition(seen, 1, 2.0, seen, False, False),
        Transition(seen, 3, 1.0, seen, True, False),
    ]
    assert total_td_error(model, steps) == pytest.approx(abs(2 + 0.9 * 5 - 2) + abs(1 - 4))


@pytest.mark.parametrize("name", ["gridworld-paper", "blockdude-paper", "pacman-paper"])
def test_it_follows_a_curriculum_in_every_game_and_can_be_watched(name):
    overrides = {"learner.algorithm": "dqn", "agenda.budget_steps": 200, "sources.cap_steps": 60}
    result = sim.run(name, "curriculum", overrides=overrides | {"evaluation.episodes": 1})
    assert result.total_steps == 200
    assert sum(task.steps > 0 for task in result.tasks.values()) > 1
    assert result.learner.snapshot(overlay=True).picture.rows


@each_algorithm
def test_a_recording_replays_resumes_and_gives_the_trained_agent(algorithm, tmp_path, cli):
    def interrupt(session):
        if session.steps >= 150:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Run(scenario(algorithm), callbacks=[interrupt]).play(tmp_path / "run")
    unbroken = sim.run(scenario(algorithm))
    assert sim.resume(tmp_path / "run").digest == unbroken.digest
    assert cli("replay", tmp_path / "run")[0] == 0
    agent = sim.load(tmp_path / "run").agent()
    assert np.array_equal(weights(agent.learner), weights(unbroken.learner))
    assert agent.env.action_space.contains(agent.act(agent.env.reset()[0]))


def test_a_comparison_with_a_factory_does_not_depend_on_its_workers():
    from stable_baselines3 import A2C

    learner = sim.deep_learner(lambda env: A2C("MlpPolicy", env, n_steps=20))
    (arms,) = sim.compare(scenario("a2c"), seeds=2, jobs=2, learner=learner).outcomes.values()
    alone = [sim.run(scenario("a2c"), seed=seed, learner=learner).digest for seed in (1_000, 1_001)]
    assert [outcome.digest for outcome in arms["search"]] == alone


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"lerning_rate": 1}, "did you mean 'learning_rate'"),
        ({"seed": 1}, "unknown option 'seed'"),
        ({"policy": "Mlp"}, "Policy Mlp unknown"),
        ({"schedule_steps": 0}, "options.schedule_steps: should be greater"),
        ({"learning_rate": 1e30}, "learning_rate: the weights diverged"),
        ({"batch_size": "many"}, "options.batch_size"),
        ({"train_freq": 0}, "train_freq: should be at least 1"),
        ({"n_steps": 3}, "set keep_every_task = false"),
    ],
)
def test_a_bad_option_is_named(options, complaint):
    with pytest.raises(sim.AgendaSimError, match=complaint):
        sim.run(scenario("dqn", **options))
