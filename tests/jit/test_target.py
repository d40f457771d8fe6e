"""Our target runs what numba's own does. If these fail after an upgrade, its internals changed."""

import gc

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from agenda_sim.jit.compiling import call, compiled, compiled_apart, entry_point
from agenda_sim.jit.flags import either, fixed

INDEX = st.integers(-3, 2)
END = st.integers(-30, 30)


def _index(cube, flat, out, i, j, start, stop):
    cube[j, i, j] = cube[i, j, np.uint8(1)] + cube[i][j][i] + cube[i, j][j]
    part, rows = flat[start:stop], flat.reshape(-1, 6)
    for place in range(len(part)):
        out[place] = part[place]
    out[stop:start] = j
    halves, strided = flat[2:].view(np.int32), rows.T
    return len(part), len(flat[start:]), len(halves), halves[2 * i], rows[i, j], strided[i, j]


@given(INDEX, INDEX, END, END)
def test_arrays_are_indexed_as_numpy_does(i, j, start, stop):
    ours, numpys = (
        (np.arange(60).reshape(3, 4, 5), np.arange(24), np.zeros(24, np.int64)) for _ in range(2)
    )
    assert call(_index, *ours, i, j, start, stop) == _index(*numpys, i, j, start, stop)
    assert all(map(np.array_equal, ours, numpys))


def _recast(octets, rows):
    return octets.view(np.int16).reshape(rows, 2).shape


@pytest.mark.parametrize(("octets", "rows"), [(9, 2), (8, 3), (10, -1)])
def test_a_view_or_a_shape_that_does_not_fit_is_refused(octets, rows):
    assert call(_recast, np.zeros(8, np.uint8), 2) == (2, 2)
    with pytest.raises(ValueError, match="size"):
        call(_recast, np.zeros(octets, np.uint8), rows)


@numba.njit
def _users_own(numbers):
    return max(numbers[0], _scaled(numbers[1]))


@compiled
def _scaled(number, by=2):
    return number * by


@compiled_apart
def _shown(number):
    print("seen", number)
    if number < 0:
        raise KeyError("negative")
    return number


def _of_every_kind(numbers):
    def twice(number):
        return 2 * number

    if numbers[0]:
        set_on_one_path = twice(numbers[0])
    total = max(_scaled(numbers[0], by=3), _scaled(numbers[1])) + _users_own(numbers)
    return total + _shown(numbers[1]) + (set_on_one_path if numbers[0] else 0)


def test_rules_may_print_raise_nest_functions_and_call_a_users_own_numba_code(capsys):
    assert call(_of_every_kind, np.array([1, 5])) == 10 + 10 + 5 + 2
    assert capsys.readouterr().out == "seen 5\n"
    with pytest.raises(KeyError, match="negative"):
        call(_of_every_kind, np.array([0, -5]))
    assert _users_own(np.array([1.0, 2.5])) == 5.0, "numba's own target must still work"


def test_code_that_allocates_is_refused_and_garbage_is_collected_again():
    with pytest.raises(Exception, match="NRT"):
        entry_point(lambda: np.zeros(1)[0], ())
    assert gc.isenabled()


@compiled
def _untypable(number):
    return number.no_such_field


def _chosen(flag, number):
    return either(flag, _scaled, _untypable)(number) + (10 if flag else 0)


def test_only_the_function_that_a_fixed_flag_chooses_is_compiled():
    assert call(_chosen, fixed(True), 3) == _chosen(fixed(True), 3) == 16
    with pytest.raises(Exception, match="no_such_field"):
        call(_chosen, fixed(False), 3)
