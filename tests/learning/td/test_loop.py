"""The compiled learner beside textbook ones, which are fed the same trajectory."""

import math
from collections import defaultdict
from typing import NamedTuple

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from learners import DOMAIN, learner_with, table_of, train

# Only "up" can be blocked, so where the agent lands tells which action it took.
ROOM = "P.S.P", "P...P", "P..TP", "PPPPP"
TARGET = DOMAIN.map_task("target", "\n".join(ROOM))
START, TREASURE = (0, 2), (2, 3)
MOVES = (-1, 0), (1, 0), (0, -1), (0, 1)
ACTIONS = range(4)


class Step(NamedTuple):
    state: tuple[int, int]
    action: int
    reward: float
    after: tuple[int, int]
    was_greedy: bool

    @property
    def ends(self):
        return self.reward != -1


def offset(cell):
    return TREASURE[0] - cell[0], TREASURE[1] - cell[1]


def watch(learner, steps):
    """At least so many steps, to the end of an episode."""
    cell, seen = START, []
    while len(seen) < steps or not seen[-1].ends:
        values = table_of(learner, TARGET)[offset(cell)]
        train(learner, TARGET, 1)
        landed = learner.snapshot(False).picture.focus
        action = 0 if landed == cell else MOVES.index((landed[0] - cell[0], landed[1] - cell[1]))
        reward = {"P": -2500, "T": 200}.get(ROOM[landed[0]][landed[1]], -1)
        greedy = values[action] == values.max()
        seen.append(Step(offset(cell), action, reward, offset(landed), greedy))
        cell = START if seen[-1].ends else landed
    return seen


@given(st.integers(0, 10**6), st.floats(0.05, 1), st.floats(0.5, 0.99))
@settings(max_examples=10)
def test_starting_from_the_sum_is_the_same_as_look_ahead_advice(seed, alpha, gamma):
    learner = learner_with(seed, alpha=alpha, gamma=gamma, epsilon=0.5)
    sources = [DOMAIN.map_task("square", "S.\n.T"), DOMAIN.map_task("row", "S..T")]
    phi = defaultdict(lambda: np.zeros(4))  # Eq. 3: 0 where a source has no value
    for source in sources:
        train(learner, source, 60, sources=[])
        for state, values in table_of(learner, source).items():
            phi[state] += values  # Eq. 4
    learner.enter(TARGET, sources)

    q = defaultdict(lambda: np.zeros(4))
    for step in watch(learner, 80):
        best = np.argmax(q[step.after] + phi[step.after])
        discount = 0 if step.ends else gamma
        advice = discount * phi[step.after][best] - phi[step.state][step.action]  # Eq. 1
        target = step.reward + advice + discount * q[step.after][best]
        q[step.state][step.action] += alpha * (target - q[step.state][step.action])
    for state, values in table_of(learner, TARGET).items():
        assert values == pytest.approx(q[state] + phi[state], abs=1e-9)


def features(values, state):
    row, column = offset(state)
    hurts = [float(ROOM[max(0, row + r)][column + c] == "P") for r, c in MOVES]
    if values == "table":
        return {state: 1.0}
    if values == "linear":
        return dict(enumerate([state[0] / 10, state[1] / 10, *hurts, 1.0]))
    centres = [(i, j) for i in range(-4, 7) for j in range(-4, 7)]
    gaussians = {(*c, *hurts): math.exp(-(math.dist(c, state) ** 2)) for c in centres}
    return {centre: x for centre, x in gaussians.items() if x > 0.01}


@pytest.mark.parametrize(
    ("algorithm", "values", "lambda_", "traces"),
    [
        ("q-learning", "table", 0.0, "replacing"),
        ("sarsa", "table", 0.0, "replacing"),
        ("q-learning", "table", 0.8, "replacing"),
        ("sarsa", "table", 0.8, "replacing"),
        ("sarsa", "table", 0.8, "accumulating"),
        ("q-learning", "linear", 0.7, "accumulating"),
        ("sarsa", "rbf", 0.8, "accumulating"),
    ],
)
def test_the_update_is_the_textbook_one(algorithm, values, lambda_, traces):
    alpha, gamma = 0.05, 0.9
    method = {"algorithm": algorithm, "values": values, "lambda": lambda_, "traces": traces}
    learner = learner_with(alpha=alpha, gamma=gamma, epsilon=0.4, **method)
    weights, eligible = defaultdict(float), defaultdict(float)

    def value(state, action):
        return sum(weights[f, action] * x for f, x in features(values, state).items())

    steps = watch(learner, 300)
    for step, following in zip(steps, [*steps[1:], None], strict=True):
        if step.ends:
            future = 0
        elif algorithm == "sarsa":
            future = value(step.after, following.action)
        else:
            future = max(value(step.after, action) for action in ACTIONS)
        error = step.reward + gamma * future - value(step.state, step.action)
        if algorithm == "q-learning" and not step.was_greedy:
            eligible.clear()
        for feature, x in features(values, step.state).items():
            if traces == "replacing":
                eligible |= {(feature, action): 0 for action in ACTIONS}
            eligible[feature, step.action] += x
        for index in eligible:
            weights[index] += alpha * error * eligible[index]
            eligible[index] *= 0 if step.ends else gamma * lambda_

    learned = table_of(learner, TARGET)
    for state in {step.state for step in steps}:
        # Traces below 1e-4 are dropped, hence the tolerance.
        assert learned[state] == pytest.approx([value(state, a) for a in ACTIONS], abs=0.1)
