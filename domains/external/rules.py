"""Rules that call back into Python, so that the one compiled loop trains on any environment.

An environment belongs to one state array, and is found by that array's address. Each callback
leaves its results in the array.
"""

from typing import Any, NamedTuple

import numba
import numpy as np
from numba.core import cgutils
from numba.extending import intrinsic

from agenda_sim.tasks import rules
from agenda_sim.tasks.rules import State, Vector
from agenda_sim.tasks.streams import Stream, below

BEGUN, KEY, OUTCOME, REAL_VALUED, STATE_SIZE = range(5)
"""The numbers of a state. Features follow them, as the bits of floats."""


class Callbacks(NamedTuple):
    """The `id` of each Python function, which takes a state's address and a whole number."""

    reset: int
    step: int
    observe: int
    warn: int


@intrinsic
def _call_python(_context: Any, _function: Any, _address: Any, _number: Any) -> Any:
    """Call a Python function for a float. What it raises passes out through the compiled code."""

    def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        python = context.get_python_api(builder)
        gil = python.gil_ensure()
        numbers = [python.long_from_longlong(number) for number in args[1:]]
        result = python.call_function_objargs(builder.inttoptr(args[0], python.pyobj), numbers)
        for number in numbers:
            python.decref(number)
        with builder.if_then(cgutils.is_null(builder, result), likely=False):
            python.gil_release(gil)
            context.call_conv.return_exc(builder)
        value = python.float_as_double(result)
        python.decref(result)
        python.gil_release(gil)
        return value

    return numba.float64(numba.int64, numba.int64, numba.int64), generate


@rules.reset.register
def reset(world: Callbacks, state: State, rng: Stream) -> None:
    _call_python(world.reset, state.ctypes.data, below(rng, 2**31))


@rules.step.register
def step(world: Callbacks, state: State, action: int, rng: Stream) -> tuple[float, int]:
    reward = _call_python(world.step, state.ctypes.data, action)
    return reward, state[OUTCOME]


@rules.key.register
def key(world: Callbacks, state: State) -> int:
    if state[REAL_VALUED]:  # only a table asks for keys
        state[REAL_VALUED] = 0
        _call_python(world.warn, 0, 0)
    return state[KEY]


@rules.observe.register
def observe(world: Callbacks, state: State, out: Vector) -> None:
    count = int(_call_python(world.observe, state.ctypes.data, len(out)))
    for i in range(count):
        out[i] = np.int64(state[STATE_SIZE + i]).view(np.float64)
