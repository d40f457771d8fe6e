"""`call_python` is built on numba's internals. If these fail after an upgrade, those changed."""

import sys

import pytest

from agenda_sim.jit.compiling import call
from agenda_sim.jit.python_calls import call_python

HALF = 0.5


def repeat(function, times):
    total = 0.0
    for _ in range(times):
        total += call_python(function, 1, -2, 2**62)
    return total


def test_compiled_code_passes_whole_numbers_and_keeps_no_reference():
    seen = []

    def note(*numbers):
        seen.append(numbers)
        return HALF

    call(repeat, id(note), 1)
    before = sys.getrefcount(HALF)
    total = call(repeat, id(note), 100)
    after = sys.getrefcount(HALF)
    assert (total, after) == (50, before)
    assert set(seen) == {(1, -2, 2**62)}


def test_an_error_passes_out_through_compiled_code():
    def fail(*_):
        raise KeyError("from Python")

    with pytest.raises(KeyError, match="from Python"):
        call(repeat, id(fail), 1)
