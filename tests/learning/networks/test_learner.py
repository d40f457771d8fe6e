"""The networks as citizens: slices, mixes, advice, evaluation, watching and clear errors."""

import copy
import threading
from typing import NamedTuple

import numpy as np
import pytest
from networks import ALGORITHMS, FAR, GRID, NEAR, new_learner, same_arrays, train

import agenda_sim as sim
from agenda_sim.learning import interrupts
from agenda_sim.learning.tally import Stop
from agenda_sim.tasks import rules
from agenda_sim.tasks.catalog import find_domain
from agenda_sim.tasks.picture import Action
from agenda_sim.tasks.streams import below

pytestmark = pytest.mark.parametrize("algorithm", ALGORITHMS)


class Coin(NamedTuple):
    """Six flips. Naming the side that shows earns `reward`, and it shows as `offset + scale`."""

    reward: float
    scale: float
    offset: float


@rules.reset.register
def reset(world: Coin, state, rng):
    state[0], state[1] = below(rng, 2), 0


@rules.step.register
def step(world: Coin, state, action, rng):
    if world.reward == 13:
        raise ArithmeticError("an unlucky game")
    reward = world.reward * (action == state[0])
    state[0], state[1] = below(rng, 2), state[1] + 1
    return reward, rules.WON if state[1] == 6 else rules.GOING


@rules.observe.register
def observe(world: Coin, state, out):
    out[0] = world.offset + world.scale * state[0]


class CoinGame(sim.Game):
    actions = Action("tails", "t", "t"), Action("heads", "h", "h")
    state_size, feature_count, step_cap = 2, 1, 10

    def __init__(self, world):
        self.world = world

    def to_map(self, state):
        return ""


class Coins(sim.Domain):
    features = sim.Features

    def build(self, task):
        return CoinGame(Coin(*map(float, task.descriptor.values())))


def coin(reward=1, scale=1, offset=0):
    return sim.Task("coin", {"reward": reward, "scale": scale, "offset": offset})


def entered(algorithm, task=FAR, **settings):
    learner = new_learner(algorithm, **settings)
    learner.enter(task, None)
    return learner


def test_slices_evaluations_and_snapshots_never_change_a_run(algorithm):
    whole, sliced = new_learner(algorithm), new_learner(algorithm)
    for learner in whole, sliced:
        learner.enter_mix([NEAR, FAR], np.array([0.5, 0.5]))
    expected, tally = train(whole, 400), train(sliced)
    for steps in [1] * 80 + [3, 34, 35, 36, 212]:
        before = tally.steps
        sliced.train(tally, steps)
        assert tally.steps == before + steps
        sliced.evaluate(NEAR, 1, steps)
        sliced.snapshot(overlay=True)
        sliced.choose(GRID.game(FAR), GRID.game(FAR).first_state())
    assert tally.record == expected.record
    assert same_arrays(sliced.save(), whole.save())


def test_it_learns_the_shortest_way_and_shows_it(algorithm):
    task = GRID.map_task("far", "S...\n....\n...T")
    learner = entered(algorithm, task, network={"environments": 8}, greedy=True, gamma=0.9)
    train(learner, 12_000)
    assert learner.evaluate(task, 3, 0) == (200 - 4, 1, 3 * 5)
    snapshot = learner.snapshot(overlay=True)
    assert (snapshot.task, snapshot.stride) == ("far", 8)
    assert snapshot.overlay[0, 0][1] == pytest.approx(128, abs=10)  # 200 × 0.9⁴, less four steps


@pytest.mark.parametrize(
    "world", [(1e-9, 1e-9, 0), (1e9, 1e9, 0), (1, 1, 10_000)], ids=["tiny", "huge", "offset"]
)
def test_rewards_and_observations_of_any_scale_are_learned(algorithm, world):
    task = coin(*world)
    learner = entered(algorithm, task, domain=Coins(), network={"environments": 8}, greedy=True)
    train(learner, 4_000)
    assert learner.evaluate(task, 20, 0).mean_return == pytest.approx(6 * world[0], rel=1e-6)


def test_a_mix_draws_by_weight_and_its_figures_add_up(algorithm):
    rare, common, never = coin(1), coin(2), coin(3)
    learner = new_learner(algorithm, Coins())
    learner.enter_mix([rare, never, common], np.array([0.2, 0, 0.8]))
    tally, figures = train(learner, 6_000), learner.task_figures()
    assert figures.keys() == {rare, common}
    assert figures[rare].episodes == pytest.approx(200, abs=40)
    total = figures[rare] + figures[common]
    assert (total.steps, total.episodes, total.total_return) == (6_000, *tally.earnings)
    assert total.total_td_error == pytest.approx(tally.record["total_td_error"])
    assert learner.task_figures() == {}


def test_episodes_in_flight_count_for_their_own_task_and_fire_no_rule(algorithm):
    old, new = coin(1), coin(2)
    learner = entered(algorithm, old, domain=Coins())
    train(learner, 10)  # five episodes have each taken two of their six steps
    learner.task_figures()
    learner.enter(new, None)
    tally, figures = train(learner, 1_000, stop=Stop(episodes=1)), learner.task_figures()
    assert (figures[old].steps, figures[old].episodes) == (20, 5)
    assert (figures[new].steps, figures[new].episodes) == (26, 1)
    assert (tally.steps, tally.fired) == (46, "episodes")


def test_the_td_error_falls_as_a_task_is_learned(algorithm):
    learner = entered(algorithm, NEAR, network={"environments": 8}, epsilon=0)
    errors = [train(learner, 1_000).record["total_td_error"] for _ in range(8)]
    assert errors[-1] < errors[0] / 10


def test_one_batch_plays_worlds_of_different_classes(algorithm):
    domain = find_domain("gridworld")({"observation": "view", "levels": "mazes"})
    tasks = [
        domain.map_task("drawn", "S.T"),
        domain.task("fresh", {"style": "maze", "width": 5, "height": 5, "layout_seed": "fresh"}),
    ]
    assert len({type(domain.game(task).world) for task in tasks}) == 2
    learner = new_learner(algorithm, domain)
    learner.enter_mix(tasks, np.array([0.5, 0.5]))
    train(learner, 2_000)
    assert all(each.successes for each in learner.task_figures().values())
    assert learner.evaluate_levels(tasks, 40, 0).steps >= 80 * 2


def test_an_evaluation_depends_on_its_seed_alone(algorithm):
    task = coin()
    learner = entered(algorithm, task, domain=Coins())
    first, other, again = (learner.evaluate(task, 150, seed) for seed in (1, 2, 1))
    assert first == again != other
    assert (first.success_rate, first.steps) == (1, 150 * 6)


def test_only_an_actor_critic_is_judged_by_sampling(algorithm):
    wins = entered(algorithm, NEAR).evaluate(NEAR, 100, 0).success_rate
    assert (wins > 0) == (algorithm == "actor-critic")
    assert entered(algorithm, NEAR, greedy=True).evaluate(NEAR, 100, 0).success_rate == 0


def test_an_evaluation_can_be_stopped(algorithm):
    (request := threading.Event()).set()
    with interrupts.stopping_on(request), pytest.raises(interrupts.Stopped):
        entered(algorithm).evaluate(FAR, 10**9, 0)


def test_advice_is_the_mean_of_the_sources_weights(algorithm):
    first, second, target = coin(), coin(), coin()
    learner, left = new_learner(algorithm, Coins()), []
    learner.enter(target, None)
    untrained = learner.save()["parameters"][0]
    for task in first, second:
        learner.enter(task, None)
        train(learner, 3_000)  # long enough to see the largest return, so that units agree
        left.append(learner.save()["parameters"][0])
    learner.enter(target, [first, second])
    assert learner.save()["parameters"][0] == pytest.approx(np.mean(left, axis=0), abs=1e-6)
    learner.enter(target, [])
    assert np.array_equal(learner.save()["parameters"][0], untrained)


def test_a_copy_learns_as_the_original_does_and_apart_from_it(algorithm):
    original = entered(algorithm)
    train(original, 100)
    twin = copy.deepcopy(original)
    assert train(twin, 200).record == train(original, 200).record
    assert same_arrays(twin.save(), original.save())


def test_advice_that_was_not_kept_names_the_setting(algorithm):
    with pytest.raises(sim.AgendaSimError, match=r"learner\.advice: no copy"):
        entered(algorithm, NEAR, advice="never").enter(FAR, [NEAR])


def test_an_error_in_the_rules_passes_out_of_the_loop(algorithm):
    with pytest.raises(ArithmeticError, match="unlucky"):
        train(entered(algorithm, coin(13), domain=Coins()), 10)


@pytest.mark.parametrize(
    ("world", "cause"),
    [((np.nan, 1, 0), "a reward"), ((1, np.nan, 0), "an observation"), ((1, 1e300, 0), "an obs")],
)
def test_a_number_that_is_not_finite_is_traced_to_its_cause(algorithm, world, cause):
    with pytest.raises(sim.AgendaSimError, match=cause):
        train(entered(algorithm, coin(*world), domain=Coins()), 500)


@pytest.mark.parametrize(
    ("network", "complaint"),
    [
        ({"hidden": [10**9]}, r"hidden\[1\]: should be less than or equal to 2048"),
        ({"hidden": [0]}, r"hidden\[1\]: should be greater"),
        ({"hidden": [2048] * 8}, "hidden: needs 29,5.* weights"),
        ({"environments": 4096, "rollout_steps": 10**5, "memory_steps": 10**8}, "_steps: needs"),
    ],
)
def test_absurd_sizes_are_refused_before_anything_is_made(algorithm, network, complaint):
    with pytest.raises(sim.AgendaSimError, match=complaint):
        entered(algorithm, network=network)
