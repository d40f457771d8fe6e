"""Flags that are part of a type, so that only the code which they choose is compiled."""

from typing import Any, cast

from numba.core import types
from numba.extending import (
    lower_builtin,
    lower_cast,
    models,
    register_model,
    type_callable,
    typeof_impl,
)

from .compiling import Function


class _Off(int):
    """False, in a class of its own: the classes of a world's fields must decide its type."""


class _On(int):
    """The same for True."""


def fixed(flag: bool) -> bool:
    """`flag` as an argument or a world's field. Code is compiled apart for each of its values."""
    return cast(bool, _On(True) if flag else _Off(False))


def either(flag: bool, if_on: Function, if_off: Function) -> Function:
    """One of two compiled functions, by a `fixed` flag. The other one is never compiled."""
    return if_on if flag else if_off


class _Flag(types.Boolean):
    """numba's type of a `fixed` flag."""

    def __init__(self, on: bool) -> None:
        super().__init__(f"fixed({on})")
        self.on = on

    def can_convert_to(self, context: Any, other: Any) -> Any:
        return context.can_convert(types.boolean, other)


register_model(_Flag)(models.BooleanModel)


@typeof_impl.register(_On)
@typeof_impl.register(_Off)
def _type_of_flag(flag: int, _context: Any) -> Any:
    return _Flag(bool(flag))


@lower_cast(_Flag, types.boolean)
def _constant(context: Any, _builder: Any, kind: Any, _wanted: Any, _value: Any) -> Any:
    return context.get_constant(types.boolean, kind.on)


@lower_builtin(bool, _Flag)
def _truth(context: Any, _builder: Any, signature: Any, _args: Any) -> Any:
    return context.get_constant(types.boolean, signature.args[0].on)


@type_callable(either)
def _type_of_either(_context: Any) -> Any:
    return lambda flag, if_on, if_off: if_on if flag.on else if_off


@lower_builtin(either, _Flag, types.Function, types.Function)
def _write_either(context: Any, _builder: Any, _signature: Any, _args: Any) -> Any:
    return context.get_dummy_value()  # a function is known by its type alone
