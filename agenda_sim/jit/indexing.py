"""Short LLVM code for the commonest uses of contiguous arrays.

numba's own code serves every layout and every kind of index. It takes several times as long to
write and to optimise, and its `reshape` calls a C function. The results are the same.
"""

import functools
import operator
from collections.abc import Callable
from typing import Any

from numba.core import cgutils, types
from numba.core.types.containers import BaseTuple
from numba.np import arrayobj

_SIZE, _DATA, _SHAPE = 2, 4, 5
"""The places of these fields in numba's structure for an array."""
_WHOLE = cgutils.intp_t


def shortcut(name: Any, signature: Any) -> Callable[..., Any] | None:
    """What writes the code for the operator or method `name`, if it is one of the common cases."""
    kinds = signature.args
    if not kinds or type(kinds[0]) is not types.Array or kinds[0].layout != "C":
        return None
    if name is len:
        return _length
    if name is operator.getitem or name is operator.setitem:
        indices = _each(kinds[1])
        if kinds[1] == types.slice2_type and kinds[0].ndim == 1:
            if name is operator.getitem:
                return _slice
            return _fill if isinstance(kinds[2], types.Number) else None
        if all(isinstance(each, types.Integer) for each in indices) and indices:
            if len(indices) == kinds[0].ndim:
                return _read if name is operator.getitem else _write
            return _row if name is operator.getitem else None
    if name == "array.view" and kinds[0].ndim == 1:
        return _view
    if name == "array.reshape" and len(kinds) > 1 and set(kinds[1:]) == {types.intp}:
        return _reshape
    return None


def _each(kind: Any) -> tuple[Any, ...]:
    return tuple(kind) if isinstance(kind, BaseTuple) else (kind,)


def _length(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
    return builder.extract_value(args[0], [_SHAPE, 0])


def _from_end(builder: Any, index: Any, side: Any) -> Any:
    negative = builder.icmp_signed("<", index, _WHOLE(0))
    return builder.select(negative, builder.add(index, side), index)


def _place(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """The address of the element or the row that `args[1]` picks out of the array `args[0]`."""
    (array, index), kind = args[:2], signature.args[1]
    indices = cgutils.unpack_tuple(builder, index) if isinstance(kind, BaseTuple) else [index]
    shape = [builder.extract_value(array, [_SHAPE, axis]) for axis in range(signature.args[0].ndim)]
    offsets = []
    for axis, (each, its_kind) in enumerate(zip(indices, _each(kind), strict=True)):
        each = context.cast(builder, each, its_kind, types.intp if its_kind.signed else types.uintp)
        each = _from_end(builder, each, shape[axis]) if its_kind.signed else each
        offsets.append(functools.reduce(builder.mul, [*shape[axis + 1 :], each]))
    return builder.gep(
        builder.extract_value(array, _DATA), [functools.reduce(builder.add, offsets)]
    )


def _read(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    place = _place(context, builder, signature, args)
    return arrayobj.load_item(context, builder, signature.args[0], place)


def _write(context: Any, builder: Any, signature: Any, args: Any) -> None:
    kind, _, given = signature.args
    value = context.cast(builder, args[2], given, kind.dtype)
    arrayobj.store_item(context, builder, kind, value, _place(context, builder, signature, args))


def _row(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    axes = range(len(_each(signature.args[1])), signature.args[0].ndim)
    shape = [builder.extract_value(args[0], [_SHAPE, axis]) for axis in axes]
    place = _place(context, builder, signature, args)
    return array_at(context, builder, signature.return_type, place, shape)


def _slice(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    length = _length(context, builder, signature, args)

    def end(field: int, least: Any) -> Any:
        index = _from_end(builder, builder.extract_value(args[1], field), length)
        index = builder.select(builder.icmp_signed("<", index, least), least, index)
        return builder.select(builder.icmp_signed(">", index, length), length, index)

    start = end(0, _WHOLE(0))
    data = builder.gep(builder.extract_value(args[0], _DATA), [start])
    shape = [builder.sub(end(1, start), start)]
    return array_at(context, builder, signature.args[0], data, shape)


def _fill(context: Any, builder: Any, signature: Any, args: Any) -> None:
    (kind, _, given), part = signature.args, _slice(context, builder, signature, args)
    value, data = (
        context.cast(builder, args[2], given, kind.dtype),
        builder.extract_value(part, _DATA),
    )
    with cgutils.for_range(builder, builder.extract_value(part, _SIZE)) as loop:
        arrayobj.store_item(context, builder, kind, value, builder.gep(data, [loop.index]))


def _view(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    old, new = (_item_bytes(context, each) for each in (signature.args[0], signature.return_type))
    octets = builder.mul(_length(context, builder, signature, args), old)
    _require_equal(context, builder, builder.urem(octets, new), _WHOLE(0))
    data = builder.extract_value(args[0], _DATA)
    return array_at(context, builder, signature.return_type, data, [builder.udiv(octets, new)])


def _reshape(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    size, given = builder.extract_value(args[0], _SIZE), args[1:]
    others = builder.neg(functools.reduce(builder.mul, given))  # if one side is -1
    others = builder.select(builder.icmp_signed(">", others, _WHOLE(0)), others, _WHOLE(1))
    unknown = [builder.icmp_signed("<", side, _WHOLE(0)) for side in given]
    rest = builder.udiv(size, others)
    shape = [builder.select(flag, rest, side) for flag, side in zip(unknown, given, strict=True)]
    _require_equal(context, builder, functools.reduce(builder.mul, shape), size)
    data = builder.extract_value(args[0], _DATA)
    return array_at(context, builder, signature.return_type, data, shape)


def _require_equal(context: Any, builder: Any, first: Any, second: Any) -> None:
    with cgutils.if_unlikely(builder, builder.icmp_signed("!=", first, second)):
        message = "the array does not have the size for that shape or type"
        context.call_conv.return_user_exc(builder, ValueError, (message,))


def _item_bytes(context: Any, kind: Any) -> Any:
    return _WHOLE(context.get_abi_sizeof(context.get_data_type(kind.dtype)))


def array_at(context: Any, builder: Any, kind: Any, data: Any, shape: list[Any]) -> Any:
    """A contiguous array of numba's type `kind` that starts at the pointer `data`."""
    array, strides = context.get_value_type(kind)(None), [_item_bytes(context, kind)]
    for side in reversed(shape[1:]):
        strides.insert(0, builder.mul(strides[0], side))
    fields = (
        functools.reduce(builder.mul, shape),
        strides[-1],
        builder.bitcast(data, array.type.elements[_DATA]),
        cgutils.pack_array(builder, shape),
        cgutils.pack_array(builder, strides),
    )
    for place, field in enumerate(fields, _SIZE):
        array = builder.insert_value(array, field, place)
    return array
