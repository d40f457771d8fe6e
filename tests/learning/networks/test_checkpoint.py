"""A network's checkpoint carries on exactly, and a damaged one is refused."""

import numpy as np
import pytest
from networks import ALGORITHMS, FAR, NEAR, TASKS, new_learner, same_arrays, train

from agenda_sim.tasks.catalog import find_domain


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("steps", [0, 3, 35, 333])
def test_a_loaded_learner_does_just_what_the_saved_one_does(algorithm, steps):
    domain = find_domain("gridworld")({"observation": "view", "levels": "mazes"})
    features = {"style": "maze", "height": 5, "layout_seed": "fresh"}
    tasks = {f"w{n}": domain.task(f"w{n}", features | {"width": n}) for n in (3, 5, 7)}
    first, *others = tasks.values()
    saved, loaded = new_learner(algorithm, domain), new_learner(algorithm, domain)
    saved.enter(first, None)
    train(saved, steps)
    saved.enter_mix(others, np.array([0.7, 0.3]))
    train(saved, steps)
    loaded.load(saved.save(), tasks)
    for advice in None, [first]:
        assert train(saved, 300).record == train(loaded, 300).record
        assert saved.task_figures() == loaded.task_figures()
        assert same_arrays(saved.save(), loaded.save())
        for learner in saved, loaded:
            learner.enter(others[0], advice)


@pytest.fixture(scope="module")
def arrays():
    learner = new_learner("q-learning")
    for task in NEAR, FAR:
        learner.enter(task, None)
        train(learner, 201)
    return learner.save()


def test_any_missing_or_misshapen_array_is_refused(arrays):
    for name, array in arrays.items():
        rest = {key: each for key, each in arrays.items() if key != name}
        for damaged in {}, {name: array[None]}, {name: np.zeros(array.shape, np.int8)}:
            with pytest.raises(ValueError, match=name):
                new_learner("q-learning").load(rest | damaged, TASKS)


@pytest.mark.parametrize(
    ("name", "field", "value"),
    [
        ("parameters", None, np.nan),
        ("parameters", None, -1),
        ("observations", None, np.inf),
        ("written", None, -1),
        ("streams", None, 0),
        ("actions", None, 4),
        ("mix_weights", None, 0),
        ("episode_tasks", None, "who"),
        ("steps", "action", 4),
        ("steps", "next", 100),
        ("steps", "reward", np.nan),
        ("episodes", "row", -1),
        ("episodes", "action", 4),
        ("episodes", "actions", 10**6),
        ("episodes", "steps", 199),
        ("episodes", "outcome", 9),
        ("progress", "turn", 6),
        ("progress", "playing", 6),
        ("progress", "actions", -1),
    ],
)
def test_a_number_out_of_range_is_refused(arrays, name, field, value):
    damaged = arrays[name].copy()
    damaged[field or slice(None)] = value
    with pytest.raises(ValueError, match=r"\w"):
        new_learner("q-learning").load(arrays | {name: damaged}, TASKS)
