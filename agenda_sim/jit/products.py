"""Products of small float32 matrices, in the processor's vector registers.

BLAS copies both matrices into blocks before it multiplies them, which for a small network takes as
long as the arithmetic. These kernels read them where they lie, and always use one thread. The wide
one also skips the zeros of its left matrix: half of what ReLUs give, and most of a view.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic, register_jitable
from numpy.typing import NDArray

Matrix = NDArray[np.float32]

PLAIN, RELU, MASKED = range(3)
"""Where a result is replaced by 0: nowhere, where it is negative, or where a mask is 0."""

NARROW, WIDE = 8, 64
"""A result's sides are multiples of `NARROW`. Zeros are skipped if its width is one of `WIDE`."""
_SHALLOW = 16
"""With no more terms than this, to look for zeros costs more than it saves."""

_MATRICES = "out", "base", "left", "right", "mask"
_SIZES = "mode", "rows", "depth", "columns", "left_across"
PRODUCT = np.dtype(
    [(name, "i8") for name in (*_SIZES, *_MATRICES, *(f"{each}_down" for each in _MATRICES))]
)
"""The sizes of a product, and each matrix's address and the bytes between its rows."""

vectorised = register_jitable(
    fastmath={"reassoc", "contract", "arcp", "nsz", "afn"}, error_model="numpy"
)
"""Like `compiled`, but sums may be reordered so that a loop can use vector registers."""

_WHOLE, _FLOAT_BYTES = ir.IntType(64), 4


def aligned_zeros(*shape: int) -> Matrix:
    """Zeros that start on a line of the cache, with room after them for a kernel to read ahead."""
    size = math.prod(shape)
    spare = np.zeros(size + 2 * WIDE, np.float32)
    start = -spare.ctypes.data // _FLOAT_BYTES % WIDE
    return spare[start : start + size].reshape(shape)


def product(
    out: Matrix,
    base: Matrix,
    left: Matrix,
    right: Matrix,
    mode: int = PLAIN,
    mask: Matrix | None = None,
) -> tuple[int, ...]:
    """The `PRODUCT` record for `out = base + left @ right`, where `base` may be a single row.

    `left` must be part of `aligned_zeros`, and the caller must keep the matrices alive.
    """
    base, mask = np.broadcast_to(base, out.shape), out if mask is None else mask
    (rows, depth), columns = left.shape, right.shape[1]
    if not (
        out.shape == mask.shape == (rows, columns)
        and len(right) == depth
        and rows % NARROW == columns % NARROW == 0
        and {each.strides[1] for each in (out, base, right, mask)} == {_FLOAT_BYTES}
        and _FLOAT_BYTES in left.strides
    ):
        raise ValueError("these matrices cannot be cut into whole tiles")
    return _record(mode, depth, out, base, left, right, mask)


def transposition(out: Matrix, source: Matrix) -> tuple[int, ...]:
    """The `PRODUCT` record by which `transpose` makes `out` a copy of `source.T`."""
    if out.shape != source.T.shape or len(source) % NARROW or len(out) % NARROW:
        raise ValueError("these matrices cannot be cut into whole tiles")
    return _record(PLAIN, 0, out, out, source, source, out)


def _record(mode: int, depth: int, *matrices: Matrix) -> tuple[int, ...]:
    (rows, columns), left = matrices[0].shape, matrices[_MATRICES.index("left")]
    places = [each.ctypes.data for each in matrices] + [each.strides[0] for each in matrices]
    return mode, rows, depth, columns, left.strides[1], *places


@intrinsic
def multiply(_context: Any, _product: Any, _rows: Any, _depth: Any) -> Any:
    """Work out the first `rows` of a `PRODUCT`, and perhaps a few more, to so many terms."""

    def generate(_context: Any, builder: Any, _signature: Any, args: Any) -> None:
        kernels = _Kernels(builder, args[0])
        kernels.job["rows"], kernels.job["depth"] = args[1:]
        kernels.multiply()

    return numba.void(_product, numba.int64, numba.int64), generate


@intrinsic
def transpose(_context: Any, _product: Any) -> Any:
    """Work out a `transposition`."""

    def generate(_context: Any, builder: Any, _signature: Any, args: Any) -> None:
        _Kernels(builder, args[0]).transpose()

    return numba.void(_product), generate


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


class _Kernels:
    """A writer of the LLVM code for one `PRODUCT` record."""

    def __init__(self, builder: Any, record: Any) -> None:
        numbers = builder.bitcast(record, _WHOLE.as_pointer())
        self.code = builder
        self.job = {
            name: builder.load(cgutils.gep(builder, numbers, index))
            for index, name in enumerate(PRODUCT.names or ())
        }

    def transpose(self) -> None:
        """A square at a time. Each round swaps one bit of the row's number with the column's."""
        code, kind, side = self.code, _vector(NARROW), range(NARROW)
        with self.each("rows", NARROW) as top, self.each("columns", NARROW) as left:
            square = [self.load("right", code.add(left, _WHOLE(i)), top, kind) for i in side]
            for bit in 1, 2, 4:
                lanes = [
                    [(j & ~bit | i & bit) + NARROW * bool(j & bit) for j in side] for i in side
                ]
                square = [
                    code.shuffle_vector(square[i & ~bit], square[i | bit], _lanes(lanes[i]))
                    for i in side
                ]
            for i in side:
                self.store(square[i], code.add(top, _WHOLE(i)), left)

    def multiply(self) -> None:
        code, job = self.code, self.job
        by_row = self.equal(job["left_across"], _FLOAT_BYTES)
        wide = self.equal(code.srem(job["columns"], _WHOLE(WIDE)), 0)
        shallow = code.icmp_signed("<=", job["depth"], _WHOLE(_SHALLOW))
        with code.if_else(wide) as (if_wide, otherwise):
            with if_wide, code.if_else(shallow) as (if_shallow, if_deep):
                with if_shallow:
                    self.dense_tiles(NARROW // 2, 2 * NARROW)
                with if_deep:
                    self.sparse_rows(by_row)
            with otherwise:
                self.dense_tiles(NARROW, NARROW)

    def dense_tiles(self, height: int, width: int) -> None:
        """The sums of a tile of results stay in registers until they are complete."""
        code = self.code
        sums = [cgutils.alloca_once(code, _vector(width)) for _ in range(height)]
        with self.each("rows", height) as top:
            rows = [code.add(top, _WHOLE(down)) for down in range(height)]
            # Left to itself, LLVM finds each of these from the one before, and that is slow.
            lefts = [self.opaque(self.row_of("left", row)) for row in rows]
            with self.each("columns", width) as column:
                for total, row in zip(sums, rows, strict=True):
                    code.store(self.load("base", row, column, _vector(width)), total)
                with self.each("depth", 1) as term:
                    for total, left in zip(sums, lefts, strict=True):
                        self.add_term(total, left, term, column)
                self.finish(list(zip(sums, rows, strict=True)), column, self.job["mode"])

    def sparse_rows(self, by_row: Any) -> None:
        """The terms go in blocks of 64, so that one word has a bit for each that is not zero."""
        code, job = self.code, self.job
        total = cgutils.alloca_once(code, _vector(WIDE))
        words = cgutils.alloca_once(code, ir.VectorType(_WHOLE, NARROW))
        word = cgutils.alloca_once(code, _WHOLE)
        with self.each("columns", WIDE) as column, self.each("depth", 64) as first:
            left = code.sub(job["depth"], first)
            last = code.icmp_signed("<=", left, _WHOLE(64))
            terms = code.select(last, left, _WHOLE(64))
            begun = code.not_(self.equal(first, 0))
            so_far = {
                f"sum{end}": code.select(begun, job[f"out{end}"], job[f"base{end}"])
                for end in ("", "_down")
            }
            job.update(so_far)
            with self.each("rows", 1) as row:
                with code.if_else(by_row) as (if_by_row, otherwise):
                    with if_by_row:
                        bits = code.bitcast(self.nonzero(row, first, 64), _WHOLE)
                        in_block = code.lshr(_WHOLE(-1), code.sub(_WHOLE(64), terms))
                        code.store(code.and_(bits, in_block), word)
                    with otherwise:
                        lane = code.and_(row, _WHOLE(NARROW - 1))
                        with code.if_then(self.equal(lane, 0)):
                            self.find_words(words, row, first, terms)
                        code.store(code.extract_element(code.load(words), lane), word)
                code.store(self.load("sum", row, column, _vector(WIDE)), total)
                with self.each_bit(word) as bit:
                    self.add_term(total, self.row_of("left", row), code.add(first, bit), column)
                self.finish([(total, row)], column, code.select(last, job["mode"], _WHOLE(PLAIN)))

    def find_words(self, words: Any, top: Any, first: Any, terms: Any) -> None:
        """The words of `NARROW` rows at once, where the left matrix is stored by column."""
        code, kind = self.code, words.type.pointee
        code.store(kind(None), words)
        with cgutils.for_range(code, terms) as loop:
            term = code.sub(code.add(first, terms), code.add(loop.index, _WHOLE(1)))
            doubled = code.add(code.load(words), code.load(words))
            code.store(code.add(doubled, code.zext(self.nonzero(top, term, NARROW), kind)), words)

    def nonzero(self, row: Any, term: Any, count: int) -> Any:
        numbers = self.load("left", row, term, _vector(count))
        return self.code.fcmp_unordered("!=", numbers, numbers.type(None))

    def add_term(self, total: Any, left_row: Any, term: Any, column: Any) -> None:
        code, kind = self.code, total.type.pointee
        left = code.load(self.within(left_row, "left", term, kind.element))
        left = code.insert_element(kind(None), left, _WHOLE(0))
        left = code.shuffle_vector(left, left, _lanes([0] * kind.count))
        times = code.fmul(left, self.load("right", term, column, kind), flags=["contract"])
        code.store(code.fadd(code.load(total), times, flags=["contract"]), total)

    def finish(self, tile: list[tuple[Any, Any]], column: Any, mode: Any) -> None:
        code, zero = self.code, tile[0][0].type.pointee(None)
        for case in PLAIN, RELU, MASKED:
            with code.if_then(self.equal(mode, case)):
                for total, row in tile:
                    result = code.load(total)
                    if case == RELU:
                        result = code.select(code.fcmp_ordered(">", zero, result), zero, result)
                    if case == MASKED:
                        mask = self.load("mask", row, column, zero.type)
                        result = code.select(code.fcmp_ordered(">", mask, zero), result, zero)
                    self.store(result, row, column)

    def store(self, result: Any, row: Any, column: Any) -> None:
        place = self.within(self.row_of("out", row), "out", column, result.type)
        self.code.store(result, place, align=_FLOAT_BYTES)

    def row_of(self, name: str, row: Any) -> Any:
        start = self.code.inttoptr(self.job[name], cgutils.voidptr_t)
        return self.code.gep(start, [self.code.mul(row, self.job[f"{name}_down"])])

    def within(self, row_start: Any, name: str, column: Any, kind: Any) -> Any:
        offset = self.code.mul(column, self.job.get(f"{name}_across", _WHOLE(_FLOAT_BYTES)))
        return self.code.bitcast(self.code.gep(row_start, [offset]), kind.as_pointer())

    def opaque(self, pointer: Any) -> Any:
        kind = ir.FunctionType(pointer.type, [pointer.type])
        return self.code.asm(kind, "", "=r,0", [pointer], side_effect=False)

    def load(self, name: str, row: Any, column: Any, kind: Any) -> Any:
        place = self.within(self.row_of(name, row), name, column, kind)
        return self.code.load(place, align=_FLOAT_BYTES)

    def equal(self, number: Any, constant: int) -> Any:
        return self.code.icmp_signed("==", number, _WHOLE(constant))

    @contextmanager
    def each(self, size: str, step: int) -> Iterator[Any]:
        with cgutils.for_range_slice(self.code, _WHOLE(0), self.job[size], _WHOLE(step)) as loop:
            yield loop[0]

    @contextmanager
    def each_bit(self, word: Any) -> Iterator[Any]:
        """A loop over the places of the ones in `word`, which it clears."""
        code = self.code
        test, body, end = (code.append_basic_block() for _ in range(3))
        code.branch(test)
        code.position_at_end(test)
        bits = code.load(word)
        code.cbranch(self.equal(bits, 0), end, body)
        code.position_at_end(body)
        code.store(code.and_(bits, code.sub(bits, _WHOLE(1))), word)
        yield code.cttz(bits, cgutils.true_bit)
        code.branch(test)
        code.position_at_end(end)


def _lanes(places: list[int]) -> Any:
    return ir.VectorType(cgutils.int32_t, len(places))(places)


def _vector(count: int) -> Any:
    return ir.VectorType(ir.FloatType(), count)
