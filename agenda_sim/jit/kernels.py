"""The machine code of `jit.products`, written with LLVM's vector instructions."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils

PLAIN, RELU, MASKED = range(3)
"""Where a result is replaced by 0: nowhere, where it is negative, or where a mask is 0."""

NARROW, WIDE = 8, 64
"""A result's sides are multiples of `NARROW`. Zeros are skipped if its width is one of `WIDE`."""
_SHALLOW = 16
"""With no more terms than this, to look for zeros costs more than it saves."""

MATRICES = "out", "base", "left", "right", "mask"
_SIZES = "mode", "rows", "depth", "columns", "left_across"
PRODUCT = np.dtype(
    [(name, "i8") for name in (*_SIZES, *MATRICES, *(f"{each}_down" for each in MATRICES))]
)
"""The sizes of a product, and each matrix's address and the bytes between its rows."""

_WHOLE, FLOAT_BYTES = ir.IntType(64), 4


class Kernels:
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
        """The kernel that suits the sizes, chosen as the code runs."""
        code, job = self.code, self.job
        by_row = self.equal(job["left_across"], FLOAT_BYTES)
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
        """Whether each of so many numbers that lie together in the left matrix is not zero."""
        numbers = self.load("left", row, term, _vector(count))
        return self.code.fcmp_unordered("!=", numbers, numbers.type(None))

    def add_term(self, total: Any, left_row: Any, term: Any, column: Any) -> None:
        """Add one number of the left matrix, times part of a row of the right one."""
        code, kind = self.code, total.type.pointee
        left = code.load(self.within(left_row, "left", term, kind.element))
        left = code.insert_element(kind(None), left, _WHOLE(0))
        left = code.shuffle_vector(left, left, _lanes([0] * kind.count))
        times = code.fmul(left, self.load("right", term, column, kind), flags=["contract"])
        code.store(code.fadd(code.load(total), times, flags=["contract"]), total)

    def finish(self, tile: list[tuple[Any, Any]], column: Any, mode: Any) -> None:
        """Store the sums, with 0 in place of any that `mode` rules out."""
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
        self.code.store(result, place, align=FLOAT_BYTES)

    def row_of(self, name: str, row: Any) -> Any:
        start = self.code.inttoptr(self.job[name], cgutils.voidptr_t)
        return self.code.gep(start, [self.code.mul(row, self.job[f"{name}_down"])])

    def within(self, row_start: Any, name: str, column: Any, kind: Any) -> Any:
        offset = self.code.mul(column, self.job.get(f"{name}_across", _WHOLE(FLOAT_BYTES)))
        return self.code.bitcast(self.code.gep(row_start, [offset]), kind.as_pointer())

    def opaque(self, pointer: Any) -> Any:
        """The same pointer, but the optimiser cannot see where it came from."""
        kind = ir.FunctionType(pointer.type, [pointer.type])
        return self.code.asm(kind, "", "=r,0", [pointer], side_effect=False)

    def load(self, name: str, row: Any, column: Any, kind: Any) -> Any:
        place = self.within(self.row_of(name, row), name, column, kind)
        return self.code.load(place, align=FLOAT_BYTES)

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
