"""Products of small float32 matrices, in the processor's vector registers.

BLAS copies both matrices into blocks before it multiplies them, which for a small network takes as
long as the arithmetic. These kernels read them where they lie, and always use one thread. The wide
one also skips the zeros of its left matrix: half of what ReLUs give, and most of a view.
"""

import math
from typing import Any

import numba
import numpy as np
from numba.extending import intrinsic, register_jitable
from numpy.typing import NDArray

from .kernels import FLOAT_BYTES, MATRICES, NARROW, PLAIN, WIDE, Kernels

Matrix = NDArray[np.float32]

vectorised = register_jitable(
    fastmath={"reassoc", "contract", "arcp", "nsz", "afn"}, error_model="numpy"
)
"""Like `compiled`, but sums may be reordered so that a loop can use vector registers."""


def aligned_zeros(*shape: int) -> Matrix:
    """Zeros that start on a line of the cache, with room after them for a kernel to read ahead."""
    size = math.prod(shape)
    spare = np.zeros(size + 2 * WIDE, np.float32)
    start = -spare.ctypes.data // FLOAT_BYTES % WIDE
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
        and {each.strides[1] for each in (out, base, right, mask)} == {FLOAT_BYTES}
        and FLOAT_BYTES in left.strides
    ):
        raise ValueError("these matrices cannot be cut into whole tiles")
    return _record(mode, depth, out, base, left, right, mask)


def transposition(out: Matrix, source: Matrix) -> tuple[int, ...]:
    """The `PRODUCT` record by which `transpose` makes `out` a copy of `source.T`."""
    if out.shape != source.T.shape or len(source) % NARROW or len(out) % NARROW:
        raise ValueError("these matrices cannot be cut into whole tiles")
    return _record(PLAIN, 0, out, out, source, source, out)


def _record(mode: int, depth: int, *matrices: Matrix) -> tuple[int, ...]:
    (rows, columns), left = matrices[0].shape, matrices[MATRICES.index("left")]
    places = [each.ctypes.data for each in matrices] + [each.strides[0] for each in matrices]
    return mode, rows, depth, columns, left.strides[1], *places


@intrinsic
def multiply(_context: Any, _product: Any, _rows: Any, _depth: Any) -> Any:
    """Work out the first `rows` of a `PRODUCT`, and perhaps a few more, to so many terms."""

    def generate(_context: Any, builder: Any, _signature: Any, args: Any) -> None:
        kernels = Kernels(builder, args[0])
        kernels.job["rows"], kernels.job["depth"] = args[1:]
        kernels.multiply()

    return numba.void(_product, numba.int64, numba.int64), generate


@intrinsic
def transpose(_context: Any, _product: Any) -> Any:
    """Work out a `transposition`."""

    def generate(_context: Any, builder: Any, _signature: Any, args: Any) -> None:
        Kernels(builder, args[0]).transpose()

    return numba.void(_product), generate
