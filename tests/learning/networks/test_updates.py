"""The compiled updates, against finite differences and plain NumPy written from the papers."""

import numpy as np
import pytest
from networks import NEAR, new_learner, train

from agenda_sim.jit.compiling import call
from agenda_sim.jit.pointers import with_fixed_types
from agenda_sim.learning.networks import dqn, ppo
from agenda_sim.learning.networks.memory import NO_ACTION, Normaliser, new_memory
from agenda_sim.learning.networks.network import CHUNK, MEAN, TARGET_WEIGHTS, WEIGHTS, Layers
from agenda_sim.tasks.streams import new_stream

ACTIONS, GAMMA, UNIT, RATE = 3, 0.9, 2.0, 0.01
HIDDEN = [[], [5], [70, 128]]
ENDS = {9: "terminal", 30: "truncated", 81: "terminal", 99: "truncated"}
"""Of 100 rows. A truncated episode ends in a row with no action."""
ACTED = [row for row in range(100) if ENDS.get(row) != "truncated"]


def setting(widths):
    """A random network, and a memory of four episodes."""
    rng, layers = np.random.default_rng(0), Layers(widths)
    for row in WEIGHTS, TARGET_WEIGHTS:
        for weights, biases in layers.weights_and_biases(layers.parameters[row]):
            weights[:] = rng.normal(0, len(weights) ** -0.5, weights.shape)
            biases[:] = rng.normal(0, 0.1, biases.shape)
    memory = new_memory(100, Normaliser(widths[0]).scaling)
    memory.observations[:] = rng.uniform(-1, 1, (100, widths[0])).clip(0)
    memory.written[0], steps = 100, memory.steps
    steps["action"], steps["reward"] = rng.integers(ACTIONS, size=100), rng.normal(size=100)
    steps["discount"], steps["next"] = GAMMA, np.arange(1, 101)
    for row, end in ENDS.items():
        if end == "terminal":
            steps["discount"][row], steps["next"][row] = 0, row
        else:
            steps["action"][row] = NO_ACTION
    return layers, memory


def unpadded(layers, row):
    pairs = layers.weights_and_biases(layers.parameters[row])
    return [part.astype(float) for pair in pairs for part in pair]


def forward(parts, x):
    """The input of each layer, and then the outputs."""
    seen = [x]
    for weights, biases in zip(parts[::2], parts[1::2], strict=True):
        seen.append(np.maximum(outputs := seen[-1] @ weights + biases, 0))
    return [*seen[:-1], outputs]


def backward(parts, seen, errors):
    gradient = []
    for weights, inputs in zip(parts[-2::-2], seen[-2::-1], strict=True):
        gradient = [inputs.T @ errors, errors.sum(0), *gradient]
        errors = errors @ weights.T * (inputs > 0)
    return gradient


def check_update(layers, before, x, loss, max_norm):
    """`loss` is a function of the outputs. The network has taken its first step of Adam on it."""
    seen, nudge = forward(before, x), 1e-8
    errors = np.zeros_like(seen[-1])
    for place in np.ndindex(errors.shape):
        (change := np.zeros_like(errors))[place] = nudge
        errors[place] = (loss(seen[-1] + change) - loss(seen[-1] - change)) / (2 * nudge)
    gradient = backward(before, seen, errors)
    shrink = min(1, max_norm / np.sqrt(sum((part**2).sum() for part in gradient)))

    found = [part / (0.1 * shrink) for part in unpadded(layers, MEAN)]  # Adam's first moment
    for part, slope in zip(before, found, strict=True):
        direction, losses = np.random.default_rng(1).normal(size=part.shape), []
        for sign in 1, -1:
            moved = [each + sign * nudge * direction if each is part else each for each in before]
            losses.append(loss(forward(moved, x)[-1]))
        measured = (losses[0] - losses[1]) / (2 * nudge)
        assert (slope * direction).sum() == pytest.approx(measured, rel=1e-3, abs=1e-6)

    for old, slope, seen_slope, new in zip(
        before, gradient, found, unpadded(layers, WEIGHTS), strict=True
    ):
        np.testing.assert_allclose(seen_slope, slope, rtol=1e-3, atol=1e-6)
        clear = (abs(slope) > 1e-4) | (slope == 0)  # near 0, the step depends on ε and rounding
        step = RATE * shrink * slope / (abs(shrink * slope) + 1e-8)
        np.testing.assert_allclose(new[clear], (old - step)[clear], atol=RATE / 50)


@pytest.mark.parametrize("hidden", HIDDEN)
def test_an_update_of_ppo_follows_the_gradient_of_the_papers_objective(hidden):
    layers, memory = setting([70, *hidden, ACTIONS + 1])
    before, steps, x = unpadded(layers, WEIGHTS), memory.steps, memory.observations.astype(float)
    values = UNIT * forward(before, x)[-1][:, ACTIONS]
    steps["value"][ACTED] = values[ACTED]
    steps["probability"] = np.random.default_rng(2).uniform(
        0.2, 0.5, 100
    )  # some ratios are clipped

    advantages = np.zeros(100)  # Eq. 11 and 12
    for row in reversed(ACTED):
        later = 0 if row in ENDS else GAMMA * (values[row + 1] + 0.8 * advantages[row + 1])
        advantages[row] = steps["reward"][row] + later - values[row]
    advantages, acted = advantages[ACTED], steps[ACTED]
    targets, scaled = (
        (advantages + values[ACTED]) / UNIT,
        (advantages - advantages.mean()) / advantages.std(),
    )

    def loss(outputs):  # minus Eq. 9
        policy = np.exp(outputs[:, :ACTIONS]) / np.exp(outputs[:, :ACTIONS]).sum(1, keepdims=True)
        ratio = policy[np.arange(len(ACTED)), acted["action"]] / acted["probability"]
        clipped = np.minimum(ratio * scaled, ratio.clip(0.8, 1.2) * scaled)
        entropy = -(policy * np.log(policy)).sum(1)
        return -(clipped - 0.5 * (outputs[:, ACTIONS] - targets) ** 2 + 0.3 * entropy).mean()

    method, rows = ppo.Method(ACTIONS, 1, RATE, 0.8, 0.2, 0.3), np.zeros(len(ACTED), np.int64)
    call(ppo.estimate_advantages, layers.network, memory, method, UNIT, rows)
    assert steps["advantage"][ACTED] == pytest.approx(advantages, abs=1e-5)
    call(ppo.train_epoch, layers.network, memory, method, UNIT, rows, new_stream(0, "test"))
    check_update(layers, before, x[ACTED], loss, 0.5)


update_dqn = with_fixed_types(dqn.update)


@pytest.mark.parametrize(("hidden", "rewards"), list(zip(HIDDEN, [1, 3, 1], strict=True)))
def test_an_update_of_dqn_follows_the_gradient_of_the_papers_loss(hidden, rewards):
    layers, memory = setting([70, *hidden, ACTIONS])
    before, steps, x = unpadded(layers, WEIGHTS), memory.steps, memory.observations.astype(float)
    best = UNIT * forward(unpadded(layers, TARGET_WEIGHTS), x)[-1].max(1)

    steps["probability"] = np.arange(100) % 5 > 0  # every fifth action explored

    def target(row, left):
        if not left or row not in ACTED or (left < rewards and row % 5 == 0):
            return best[row]
        return steps["reward"][row] + (0 if row in ENDS else GAMMA * target(row + 1, left - 1))

    samples, method = dqn.new_samples(), dqn.Method(CHUNK, 4, rewards, RATE)
    update_dqn(layers.network, memory, method, ACTIONS, UNIT, samples, new_stream(0, "test"))
    rows = samples.rows
    assert set(rows) <= set(ACTED)
    assert set(rows) & {9, 81}
    assert set(rows) & {29, 98}
    targets = np.array([target(row, rewards) for row in rows]) / UNIT

    def loss(outputs):
        return ((targets - outputs[np.arange(CHUNK), steps["action"][rows]]) ** 2).mean()

    check_update(layers, before, x[rows], loss, 10)


def test_a_rare_flag_becomes_1_and_other_features_are_standardised():
    normaliser = Normaliser(3)
    memory = new_memory(100, normaliser.scaling)
    memory.observations[0, 0], memory.observations[:, 1:] = 0.25, [[10, 7], [14, 7]] * 50
    memory.written[0] = 100
    assert normaliser.add_latest(memory, 100)
    assert normaliser.scaling == pytest.approx(np.array([[0, 12, 0], [4, 1 / 2, 1 / 7]]))


def test_cooling_divides_the_learning_rate_and_the_entropy_bonus(monkeypatch):
    methods = []
    monkeypatch.setattr(ppo, "_learn", lambda network, memory, method, *_: methods.append(method))
    own = {"learning_rate": 0.06, "entropy": 0.12, "epochs": 1, "cooling_steps": 100}
    learner = new_learner("actor-critic", network={"environments": 5, "rollout_steps": 20} | own)
    learner.enter(NEAR, None)
    train(learner, 300)
    assert [each.learning_rate for each in methods] == pytest.approx([0.03, 0.02, 0.015])
    assert [each.entropy for each in methods] == pytest.approx([0.06, 0.04, 0.03])
