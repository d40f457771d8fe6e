"""Nothing that is read from a checkpoint reaches compiled code unchecked."""

import contextlib
import functools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from learners import DOMAIN, learner_with, table_of, train

from agenda_sim.errors import AgendaSimError
from agenda_sim.learning.tally import Stop, Tally

ROW, ROOM = DOMAIN.map_task("row", "S..T"), DOMAIN.map_task("room", "S....\n.....\n....T")
TASKS = {"row": ROW, "room": ROOM}
METHOD = {"algorithm": "sarsa", "lambda": 0.8, "epsilon_decay": 0.999}


@functools.cache
def saved():
    """With an adviser, a mix and live traces, in mid-episode."""
    train(learner := learner_with(**METHOD), ROW, 50)
    learner.enter_mix([ROOM], np.ones(1))
    while learner.snapshot(False).task != "room" or learner.snapshot(False).episode_steps < 3:
        learner.train(Tally(Stop()), 1)
    return dict(learner.save())


@st.composite
def changed_arrays(draw):
    arrays = dict(saved())
    name = draw(st.sampled_from(sorted(arrays)))
    array = arrays.pop(name)
    match draw(st.sampled_from(["byte", "byte", "byte", "length", "shape", "type", "missing"])):
        case "byte":
            raw = bytearray(array.tobytes())
            raw[draw(st.integers(0, len(raw) - 1))] = draw(st.sampled_from([0, 1, 4, 127, 255]))
            arrays[name] = np.frombuffer(raw, array.dtype).reshape(array.shape)
        case "length":
            arrays[name] = np.resize(array, (draw(st.integers(0, 300)), *array.shape[1:]))
        case "shape":
            arrays[name] = array[..., None]
        case "type":
            arrays[name] = np.ones(array.shape, draw(st.sampled_from(["i1", "f4", "U1", "?"])))
    return arrays


@given(changed_arrays())
@settings(max_examples=400)
def test_a_changed_checkpoint_is_refused_or_trains_on_safely(arrays):
    learner = learner_with(**METHOD)
    try:
        learner.load(arrays, TASKS)
    except ValueError:
        return
    with contextlib.suppress(AgendaSimError):  # huge weights count as having diverged
        learner.train(tally := Tally(Stop()), 500)
        assert tally.steps == 500
    learner.snapshot(overlay=True)
    learner.task_figures()
    learner_with(**METHOD).load(learner.save(), TASKS)


@pytest.mark.parametrize(
    ("name", "change", "fault"),
    [
        ("weights", lambda weights: weights[:, :2], "weights do not fit"),
        ("keys", np.zeros_like, "keys do not fit"),
        ("live_traces", lambda live: live + np.uint32(10**6), "traces do not fit"),
        ("trace_strength", np.zeros_like, "traces do not fit"),
        ("actions", lambda actions: actions + np.uint8(4), "episode does not fit"),
        ("actions", lambda actions: actions[:-1], "do not lead"),
        ("rng", np.zeros_like, "episode does not fit"),
        ("mix_tasks", lambda names: np.array(["other"]), "no task 'other'"),
    ],
)
def test_each_kind_of_misfit_is_named(name, change, fault):
    with pytest.raises(ValueError, match=fault):
        learner_with(**METHOD).load(saved() | {name: change(saved()[name])}, TASKS)


def test_the_weights_alone_are_enough_to_play_and_to_train_on():
    train(teacher := learner_with(alpha=1, epsilon=1), ROW, 2000)
    names = "keys", "weights", "row_counts", "tasks", "initial_value"
    learner = learner_with(alpha=1)
    learner.load({name: teacher.save()[name] for name in names}, TASKS)
    assert table_of(learner, ROW)[0, 3].max() == pytest.approx(194.03)  # −1 − γ + 200γ²
    assert train(learner, ROW, 100).earnings[0] > 20
