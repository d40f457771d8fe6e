"""Value functions. Each is linear in its weights, so one TD update serves them all.

A *view* is a handle on one observed state. Its value for an action is the sum of a few *terms*,
each a weight times a feature. Two views are alive at once: of a state and of its successor.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...jit.compiling import compiled, generic
from ...tasks import rules
from ...tasks.game import Game
from ...tasks.rules import State, Vector
from ...tasks.streams import scramble
from ..settings import LearnerSettings
from .store import Store, find_row

MAX_CENTRES = 512
_RBF_CUTOFF = -math.log(0.01)
"""A centre whose activation is below 1% is left out."""


class Table(NamedTuple):
    """A row for each key of the game. A view is the row."""

    store: Store
    actions: tuple[int, ...]
    """A tuple's length is part of its type, which lets the compiler unroll loops over actions."""


class Linear(NamedTuple):
    """A row for each feature. A view is a row of `features`."""

    store: Store
    actions: tuple[int, ...]
    features: NDArray[np.float64]
    terms: int
    shared: bool
    """One weight vector for all actions, each with its own block of features."""


class Rbf(NamedTuple):
    """A row for each Gaussian centre met, on a lattice. A view is a row of the last 3 fields."""

    store: Store
    actions: tuple[int, ...]
    point: Vector
    spacing: Vector
    bandwidth: float
    rows: NDArray[np.int64]
    activations: NDArray[np.float64]
    counts: NDArray[np.int64]


Values = Table | Linear | Rbf


def weight_shape(game: Game, settings: LearnerSettings) -> tuple[int, int]:
    """The rows that a value function starts with, and the weights in each."""
    actions = len(game.actions)
    if settings.values != "linear":
        return 0, actions
    if game.features_per_action:
        return game.feature_count // actions, 1
    return game.feature_count + 1, actions  # and a bias


def rows_per_step(settings: LearnerSettings) -> int:
    """The most rows that one step can add, in looking at two states."""
    return 2 * MAX_CENTRES if settings.values == "rbf" else 2


def new_values(store: Store, game: Game, settings: LearnerSettings) -> Values:
    """The value function that `settings` name, over the weights in `store`."""
    actions = tuple(range(len(game.actions)))
    if settings.values == "table":
        return Table(store, actions)
    if settings.values == "linear":
        features = np.ones((2, game.feature_count + 1))  # the last stays 1: the bias
        count, _ = weight_shape(game, settings)
        return Linear(store, actions, features, count, game.features_per_action)
    spacing = np.empty(game.feature_count)
    spacing[:] = settings.bandwidth if game.feature_spacing is None else game.feature_spacing
    rows, activations = np.zeros((2, MAX_CENTRES), np.int64), np.zeros((2, MAX_CENTRES))
    point, counts = np.zeros(game.feature_count), np.zeros(2, np.int64)
    return Rbf(store, actions, point, spacing, settings.bandwidth, rows, activations, counts)


@generic
def look(values: Any, world: Any, state: State, beside: int, add: bool) -> int:
    """A view of `state` that leaves the view `beside` intact. New rows are made only if `add`."""
    raise NotImplementedError


@generic
def term_count(values: Any, view: int) -> int:
    """How many terms make up each value of `view`."""
    raise NotImplementedError


@generic
def term(values: Any, view: int, action: int, i: int) -> tuple[np.uint64, float]:
    """The index of a weight, unsigned to skip numba's check for negatives, and a feature."""
    raise NotImplementedError


@compiled
def value(values: Any, view: int, action: int) -> float:
    """The value of `action` in the state of `view`."""
    total = -0.0  # the identity of addition, so that a table's single term costs no sum
    for i in range(term_count(values, view)):
        index, feature = term(values, view, action, i)
        total += values.store.weights[index] * feature
    return total


@look.register
def _look_up(values: Table, world: Any, state: State, beside: int, add: bool) -> int:
    return find_row(values.store, rules.key(world, state), add)


@term_count.register
def _one_term(values: Table, view: int) -> int:
    return 1


@term.register
def _table_term(values: Table, view: int, action: int, i: int) -> tuple[np.uint64, float]:
    return np.uint64(view * len(values.actions) + action), 1.0


@look.register
def _look_at_features(values: Linear, world: Any, state: State, beside: int, add: bool) -> int:
    rules.observe(world, state, values.features[1 - beside])
    return 1 - beside


@term_count.register
def _feature_count(values: Linear, view: int) -> int:
    return values.terms


@term.register
def _linear_term(values: Linear, view: int, action: int, i: int) -> tuple[np.uint64, float]:
    row, side = i + 1, np.uint64(view)  # row 0 is UNSEEN
    if values.shared:
        return np.uint64(row), values.features[side, np.uint64(action * values.terms + i)]
    return np.uint64(row * len(values.actions) + action), values.features[side, np.uint64(i)]


@look.register
def _look_at_centres(values: Rbf, world: Any, state: State, beside: int, add: bool) -> int:
    """Find the active centres one feature at a time, as keys and squared distances."""
    view = 1 - beside
    keys, gaps = values.rows[view], values.activations[view]
    rules.observe(world, state, values.point)
    keys[0], gaps[0], count = 0, 0.0, 1
    for feature in range(len(values.point)):
        place = values.point[feature] / values.spacing[feature]
        scale = (values.spacing[feature] / values.bandwidth) ** 2
        nearest, reach = round(place), int(math.sqrt(_RBF_CUTOFF / scale) + 0.5)
        for i in range(count):
            for centre in range(nearest - reach, nearest + reach + 1):
                gap = gaps[i] + scale * (place - centre) ** 2
                if centre != nearest and gap < _RBF_CUTOFF:
                    if count == MAX_CENTRES:
                        raise OverflowError
                    keys[count], gaps[count] = scramble(keys[i] + centre), gap
                    count += 1
            keys[i] = scramble(keys[i] + nearest)
            gaps[i] += scale * (place - nearest) ** 2
    for i in range(count):
        values.rows[view, i] = find_row(values.store, keys[i], add)
        values.activations[view, i] = math.exp(-gaps[i])
    values.counts[view] = count
    return view


@term_count.register
def _centre_count(values: Rbf, view: int) -> int:
    return values.counts[view]


@term.register
def _rbf_term(values: Rbf, view: int, action: int, i: int) -> tuple[np.uint64, float]:
    index = values.rows[view, i] * len(values.actions) + action
    return np.uint64(index), values.activations[view, i]
