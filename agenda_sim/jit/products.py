"""Products of small float32 matrices, in the processor's vector registers.

BLAS copies both matrices into blocks before it multiplies them, and for a small network that takes
as long as the arithmetic. This kernel reads them where they lie, and always uses one thread.
"""

from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic, register_jitable
from numpy.typing import NDArray

Matrix = NDArray[np.float32]

SET, ADD, RELU, MASK = range(4)
"""What happens to a result: it is stored, added, stored if positive, or stored where a mask is."""

NARROW, WIDE = 8, 16
"""The widths of the two tiles of results that are held in registers."""
_TILE = 64

_OPERANDS = "out", "left", "right", "mask"
PRODUCT = np.dtype(
    [(name, "i8") for name in ("mode", "rows", "depth", "columns", "left_across", *_OPERANDS)]
    + [(f"{name}_down", "i8") for name in _OPERANDS]
)
"""The sizes of a product, and each matrix's address and the bytes between its rows."""

vectorised = register_jitable(
    fastmath={"reassoc", "contract", "arcp", "nsz", "afn"}, error_model="numpy"
)
"""Like `compiled`, but sums may be reordered so that a loop can use vector registers."""


def padded(columns: int) -> int:
    """The least width that a product's result may have, to hold so many columns."""
    return NARROW if columns <= NARROW else -(-columns // WIDE) * WIDE


def aligned_zeros(*shape: int) -> Matrix:
    """Zeros that start on a line of the processor's cache."""
    size = int(np.prod(shape))
    spare = np.zeros(size + WIDE, np.float32)
    start = -spare.ctypes.data // spare.itemsize % WIDE
    return spare[start : start + size].reshape(shape)


def product(
    mode: int, out: Matrix, left: Matrix, right: Matrix, mask: Matrix | None = None
) -> tuple[int, ...]:
    """The `PRODUCT` record for `out = left @ right`. The caller must keep the matrices alive."""
    mask = out if mask is None else mask
    (rows, depth), columns = left.shape, right.shape[1]
    if not (
        out.shape == mask.shape == (rows, columns)
        and len(right) == depth
        and columns == padded(columns)
        and rows % (_TILE // min(columns, WIDE)) == 0
        and out.strides[1] == right.strides[1] == mask.strides[1] == out.itemsize
    ):
        raise ValueError("these matrices cannot be cut into whole tiles")
    matrices = out, left, right, mask
    places = [each.ctypes.data for each in matrices] + [each.strides[0] for each in matrices]
    return mode, rows, depth, columns, left.strides[1], *places


@intrinsic
def multiply(_context: Any, _product: Any, _rows: Any, _depth: Any) -> Any:
    """Work out a `PRODUCT`, for its first `rows` (up to a whole tile) and first `depth` terms."""

    def generate(_context: Any, builder: Any, _signature: Any, args: Any) -> None:
        numbers = builder.bitcast(args[0], cgutils.intp_t.as_pointer())
        job = {
            name: builder.load(cgutils.gep(builder, numbers, index))
            for index, name in enumerate(PRODUCT.names or ())
        }
        job["rows"], job["depth"] = args[1:]
        narrow = builder.icmp_signed("==", job["columns"], cgutils.intp_t(NARROW))
        with builder.if_else(narrow) as branches:
            for branch, width in zip(branches, (NARROW, WIDE), strict=True):
                with branch:
                    _emit_tiles(builder, job, width)

    return numba.void(_product, numba.int64, numba.int64), generate


def _emit_tiles(builder: Any, job: dict[str, Any], width: int) -> None:
    """Emit the loops of one product. A tile's sums stay in registers until they are complete."""
    whole, height = cgutils.intp_t, _TILE // width
    vector = ir.VectorType(ir.FloatType(), width)
    zero, first_lane = vector(None), ir.VectorType(cgutils.int32_t, width)(None)

    def steps(stop: Any, step: int) -> Any:
        return cgutils.for_range_slice(builder, whole(0), stop, whole(step))

    def place(name: str, row: Any, column: Any) -> Any:
        across, kind = (
            (job["left_across"], vector.element) if name == "left" else (whole(4), vector)
        )
        offset = builder.add(builder.mul(row, job[f"{name}_down"]), builder.mul(column, across))
        start = builder.inttoptr(job[name], cgutils.voidptr_t)
        return builder.bitcast(builder.gep(start, [offset]), kind.as_pointer())

    def load(name: str, row: Any, column: Any) -> Any:
        return builder.load(place(name, row, column), align=4)

    def finish(mode: int, total: Any, row: Any, column: Any) -> Any:
        if mode == ADD:
            return builder.fadd(total, load("out", row, column))
        if mode == RELU:
            return builder.select(builder.fcmp_ordered(">", zero, total), zero, total)
        if mode == MASK:
            active = builder.fcmp_ordered(">", load("mask", row, column), zero)
            return builder.select(active, total, zero)
        return total

    sums = [cgutils.alloca_once(builder, vector) for _ in range(height)]
    with steps(job["columns"], width) as (column, _), steps(job["rows"], height) as (top, _):
        tile = [(total, builder.add(top, whole(down))) for down, total in enumerate(sums)]
        for total in sums:
            builder.store(zero, total)
        with steps(job["depth"], 1) as (term, _):
            right = load("right", term, column)
            for total, row in tile:
                left = builder.insert_element(zero, load("left", row, term), whole(0))
                left = builder.shuffle_vector(left, zero, first_lane)
                times = builder.fmul(left, right, flags=["contract"])
                builder.store(builder.fadd(builder.load(total), times, flags=["contract"]), total)
        for mode in SET, ADD, RELU, MASK:
            with builder.if_then(builder.icmp_signed("==", job["mode"], whole(mode))):
                for total, row in tile:
                    result = finish(mode, builder.load(total), row, column)
                    builder.store(result, place("out", row, column), align=4)
