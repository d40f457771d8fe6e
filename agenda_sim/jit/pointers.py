"""Calls through pointers, so that one compiled loop serves worlds of every class."""

import functools
from collections.abc import Callable
from typing import Any, cast

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

from .compiling import Function, entry_point
from .indexing import array_at


def with_fixed_types(function: Function) -> Function:
    """`function`, compiled for the types of its first call, which every later call must keep."""
    entries: list[Callable[..., Any]] = []

    @functools.wraps(function)
    def call(*args: Any) -> Any:
        if not entries:
            entries.append(entry_point(function, tuple(map(numba.typeof, args))))
        return entries[0](*args)

    return cast(Function, call)


@intrinsic
def bind(typing: Any, function: Any, first: Any, _storage: Any, rest: Any) -> Any:
    """Prepare `function(first, *rest)` for `call_bound`; of `rest`, only the types matter.

    It returns the address of the code, and the bytes that `first` needs. If the array `storage` has
    so many, `first` is copied into it. The caller must keep the arrays inside `first` alive.
    """
    target = typing.resolve_function_type(function, (first, *rest), {})
    passed = numba.int64, *rest

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        convention, pointer = context.call_conv, context.get_data_type(first).as_pointer()
        kind = convention.get_function_type(target.return_type, passed)
        code = ir.Function(builder.module, kind, builder.module.get_unique_name("bound"))
        code.linkage = "internal"
        inner = ir.IRBuilder(code.append_basic_block())
        address, *others = convention.decode_arguments(inner, passed, code)
        stored = context.unpack_value(inner, first, inner.inttoptr(address, pointer))
        result = context.get_function(function, target)(inner, [stored, *others])
        convention.return_value(inner, result)

        storage = context.make_array(_storage)(context, builder, args[2])
        size = cgutils.intp_t(context.get_abi_sizeof(pointer.pointee))
        room = builder.mul(storage.nitems, storage.itemsize)
        with builder.if_then(builder.icmp_signed("<=", size, room)):
            context.pack_value(builder, first, args[1], builder.bitcast(storage.data, pointer))
        found = [builder.ptrtoint(code, cgutils.intp_t), size]
        return context.make_tuple(builder, signature.return_type, found)

    return numba.types.UniTuple(numba.int64, 2)(function, first, _storage, rest), generate


@intrinsic
def call_bound(_typing: Any, _code: Any, _storage: Any, rest: Any, like: Any) -> Any:
    """Call what `bind` prepared, given the addresses of its code and its storage.

    `rest` must have the types that `bind` saw, and the result the type of `like`. What the function
    raises passes out through the caller.
    """
    passed = numba.int64, *rest

    def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        convention = context.call_conv
        code = builder.inttoptr(args[0], convention.get_function_type(like, passed).as_pointer())
        values = [args[1], *cgutils.unpack_tuple(builder, args[2])]
        result = cgutils.alloca_once(builder, convention.get_return_type(like).pointee)
        error = cgutils.alloca_once(builder, code.type.pointee.args[1].pointee)
        flat = context.get_arg_packer(passed).as_arguments(builder, values)
        outcome = builder.call(code, [result, error, *flat])
        status = convention._get_return_status(builder, outcome, builder.load(error))
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return builder.load(result)

    return like(numba.int64, numba.int64, rest, like), generate


@intrinsic
def integers_at(_typing: Any, _address: Any, _count: Any) -> Any:
    """The array of so many int64 that starts at an address."""
    kind = numba.int64[::1]

    def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        data = builder.inttoptr(args[0], cgutils.voidptr_t)
        return array_at(context, builder, kind, data, [args[1]])

    return kind(numba.int64, numba.int64), generate


@intrinsic
def prefetch(_context: Any, _array: Any, _row: Any) -> Any:
    """Start to bring a row of an array into the cache, without waiting for it."""

    def generate(context: Any, builder: Any, _signature: Any, args: Any) -> None:
        array, flag = context.make_array(_array)(context, builder, args[0]), cgutils.int32_t
        offset = builder.mul(args[1], builder.extract_value(array.strides, 0))
        place = cgutils.pointer_add(builder, array.data, offset, cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [place.type, flag, flag, flag])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [place, flag(0), flag(3), flag(1)])  # to read, keep near, as data

    return numba.void(_array, numba.int64), generate
