"""What a TD learner knows: rows of weights, found by key, that grow as it meets new situations."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...jit.compiling import call, compiled, rarely

UNSEEN = 0
"""The row that answers for every key not met yet. It holds the initial value, and never learns."""

_FIBONACCI = np.uint64(0x9E3779B97F4A7C15)
_SLOTS_PER_ROW = 4


class Knowledge(NamedTuple):
    """The contents of a store: one row of weights for each key."""

    keys: NDArray[np.int64]
    rows: NDArray[np.float64]

    @property
    def bytes(self) -> int:
        return self.keys.nbytes + self.rows.nbytes

    def copy(self) -> "Knowledge":
        return Knowledge(self.keys.copy(), self.rows.copy())


class Store(NamedTuple):
    """A hash table from keys to rows of weights."""

    slots: NDArray[np.uint32]
    """An open-addressed index from keys to rows."""
    keys: NDArray[np.int64]
    weights: NDArray[np.float64]
    """The rows, end to end."""
    used: NDArray[np.int64]
    """One number: the count of rows, `UNSEEN` included."""


def new_store(knowledge: Knowledge, initial_value: float, spare_rows: int) -> Store:
    """A store that knows `knowledge`, with room for as much again and `spare_rows` more."""
    count, width = knowledge.rows.shape
    capacity = 1 << (2 * count + spare_rows).bit_length()
    weights = np.full((capacity, width), initial_value)
    weights[1 : count + 1] = knowledge.rows
    slots = np.zeros(_SLOTS_PER_ROW * capacity, np.uint32)
    store = Store(slots, np.zeros(capacity, np.int64), weights.ravel(), np.ones(1, np.int64))
    if count:
        call(_index, store, knowledge.keys)
    return store


def set_initial_value(store: Store, value: float) -> None:
    """Set the value at which rows not met yet will start."""
    rows = store.weights.reshape(len(store.keys), -1)
    rows[UNSEEN] = rows[store.used[0] :] = value


def knowledge_in(store: Store) -> Knowledge:
    """The rows in use. They are views of the store, so they change as it learns."""
    used = store.used[0]
    rows = store.weights.reshape(len(store.keys), -1)
    return Knowledge(store.keys[1:used], rows[1:used])


def combine(known: Sequence[Knowledge], mean: bool) -> Knowledge:
    """Eq. 3 and 4: the sum, or the mean, of the sources' values wherever each is defined.

    Starting from these values is the same as learning with them as look-ahead advice (Eq. 1).
    """
    all_keys = np.concatenate([each.keys for each in known])
    keys, row_of, counts = np.unique(all_keys, return_inverse=True, return_counts=True)
    rows = np.zeros((len(keys), known[0].rows.shape[1]))
    np.add.at(rows, row_of, np.concatenate([each.rows for each in known]))
    return Knowledge(keys, rows / counts[:, None] if mean else rows)


@compiled
def free_rows(store: Store) -> int:
    """How many more keys the store can take."""
    return len(store.keys) - store.used[0]


@compiled
def find_row(store: Store, key: int, add: bool) -> int:
    """The row of `key`. A new key gets a row of its own if `add`, and otherwise `UNSEEN`."""
    mask = np.uint64(len(store.slots) - 1)
    slot = (np.uint64(np.int64(key)) * _FIBONACCI >> np.uint64(36)) & mask
    row = store.slots[slot]
    if rarely(store.keys[row] != key) or rarely(row == UNSEEN):
        while row != UNSEEN and store.keys[row] != key:
            slot = (slot + np.uint64(1)) & mask
            row = store.slots[slot]
        if row == UNSEEN and add:
            row = np.uint32(store.used[0])
            store.slots[slot], store.keys[row] = row, key
            store.used[0] += 1
    return int(np.int64(row))


def _index(store: Store, keys: NDArray[np.int64]) -> None:
    for key in keys:
        find_row(store, key, True)
