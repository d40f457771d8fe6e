"""Calls from compiled code back into Python."""

from typing import Any

import numba
from numba.core import cgutils
from numba.extending import intrinsic


@intrinsic
def call_python(_context: Any, _function: Any, _first: Any, _second: Any, _third: Any) -> Any:
    """A call, with three whole numbers, of the Python function whose `id` is `function`.

    It must return a float, and the caller must keep it alive. What it raises passes out through
    the compiled code.
    """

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

    return numba.float64(*[numba.int64] * 4), generate
