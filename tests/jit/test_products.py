"""The kernels agree with NumPy. They are built from numba's internals, so this guards those too."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from agenda_sim.jit import products
from agenda_sim.jit.kernels import MASKED, PLAIN, PRODUCT, RELU
from agenda_sim.jit.pointers import with_fixed_types
from agenda_sim.jit.products import aligned_zeros, multiply, transpose


@with_fixed_types
def work_out(jobs):
    multiply(jobs[0], jobs[0]["rows"], jobs[0]["depth"])
    transpose(jobs[1])


@given(
    rows=st.sampled_from([8, 24, 72]),
    depth=st.sampled_from([1, 16, 17, 64, 65, 200]),
    columns=st.sampled_from([8, 24, 64, 128]),
    mode=st.sampled_from([PLAIN, RELU, MASKED]),
    by_column=st.booleans(),
)
def test_a_product_and_its_transposition_are_numpys(rows, depth, columns, mode, by_column):
    rng = np.random.default_rng(depth)
    left = aligned_zeros(depth, rows).T if by_column else aligned_zeros(rows, depth)
    left[:] = rng.normal(size=left.shape).clip(max=0)
    right, base, mask = (rng.normal(size=(n, columns)).astype("f4") for n in (depth, 1, rows))
    out, turned = aligned_zeros(rows, columns), aligned_zeros(columns, rows)
    jobs = products.product(out, base, left, right, mode, mask), products.transposition(turned, out)
    work_out(np.array(list(jobs), PRODUCT))
    expected = base + left @ right
    expected *= {PLAIN: 1, RELU: expected > 0, MASKED: mask > 0}[mode]
    np.testing.assert_allclose(out, expected, atol=1e-4)
    assert np.array_equal(turned, out.T)


def test_matrices_that_the_kernels_would_overrun_are_refused():
    square = aligned_zeros(8, 8)
    with pytest.raises(ValueError, match="whole tiles"):
        products.product(square[:7], square[0], square[:7], square)
