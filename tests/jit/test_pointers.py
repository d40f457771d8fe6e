"""If these fail after an upgrade, numba has changed how its functions call one another."""

from typing import NamedTuple

import numpy as np
import pytest

from agenda_sim.jit.compiling import call, compiled_apart
from agenda_sim.jit.pointers import bind, call_bound, integers_at


class Table(NamedTuple):
    open: bool
    numbers: np.ndarray
    factor: float


@compiled_apart
def look_up(table, places):
    if not table.open:
        raise KeyError("closed")
    return table.factor * table.numbers[places[0]], len(places)


def bind_table(table, storage):
    return bind(look_up, table, storage, (storage,))


def call_table(code, storage, places):
    return call_bound(code, storage, (integers_at(places, 2),), (0.0, 0))


def test_a_bound_function_keeps_its_first_argument_and_passes_on_its_errors():
    numbers, storage, places = np.array([1, 2, 3]), np.zeros(64, np.int64), np.array([2, 0])
    code, _ = call(bind_table, Table(True, numbers, 0.5), storage)
    assert call(call_table, code, storage.ctypes.data, places.ctypes.data) == (1.5, 2)
    call(bind_table, Table(False, numbers, 0.5), storage)
    with pytest.raises(KeyError, match="closed"):
        call(call_table, code, storage.ctypes.data, places.ctypes.data)


def test_storage_that_is_too_small_is_left_alone():
    storage = np.zeros(2, np.int64)
    _, size = call(bind_table, Table(True, np.array([1]), 0.5), storage)
    assert size > storage.nbytes
    assert not storage.any()
