"""A network of ReLU layers, its gradient, and the Adam optimiser.

Python lays out the arrays and lists the matrix products of each pass. Compiled code only runs those
lists, so it is the same for every shape. Each layer's input ends in a constant 1, so its biases are
one more row of its weights. Padding is zero, has no gradient, and so stays zero.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...jit.compiling import compiled, compiled_apart
from ...jit.kernels import MASKED, NARROW, PLAIN, PRODUCT, RELU, WIDE
from ...jit.products import (
    Matrix,
    aligned_zeros,
    multiply,
    product,
    transpose,
    transposition,
    vectorised,
)

CHUNK = 64
"""The most observations that go through at once. So many fit in the processor's nearest cache."""

WEIGHTS, TARGET_WEIGHTS, GRADIENT, MEAN, SQUARE = range(5)
"""The rows of `Network.parameters`. The last two are Adam's moments."""

_BETA_1, _BETA_2, _EPSILON = 0.9, 0.999, 1e-8
_NEGLIGIBLE = 1e-15
"""Smaller numbers become 0 before they can decay to denormal ones, which are slow."""

Products = NDArray[Any]


class Network(NamedTuple):
    """A network, as compiled code takes it."""

    inputs: Matrix
    outputs: Matrix
    output_errors: Matrix
    """The gradient of the loss with respect to each output."""
    parameters: Matrix
    updates: NDArray[np.int64]
    """One number: the steps that Adam has taken."""
    forward: Products
    target_forward: Products
    backward: Products
    transposing: Products


class Layers:
    """The arrays of a network with the given widths, from its inputs to its outputs."""

    def __init__(self, widths: Sequence[int]) -> None:
        self.widths = widths
        self._padded = [widths[0], *(_round_up(width, WIDE) for width in widths[1:-1])]
        self._padded.append(_round_up(widths[-1], NARROW))
        self._shapes = [_weight_shape(*pair) for pair in pairwise(self._padded)]
        self.parameters = aligned_zeros(SQUARE + 1, sum(map(math.prod, self._shapes)))
        self._activations = [aligned_zeros(CHUNK, rows) for rows, _ in self._shapes]
        for activations, width in zip(self._activations, self._padded, strict=False):
            activations[:, width] = 1
        self._activations.append(aligned_zeros(CHUNK, self._padded[-1]))
        self._errors = [_matrix(CHUNK, width) for width in self._padded[1:-1]]
        self._errors.append(aligned_zeros(CHUNK, self._padded[-1]))
        self._transposed = [_matrix(out, into) for into, out in pairwise(self._padded[1:])]
        self._zeros = aligned_zeros(max(self._padded[1:]))
        passes = self._forward(WEIGHTS), self._forward(TARGET_WEIGHTS), self._backward()
        self.network = Network(
            self._activations[0],
            self._activations[-1],
            self._errors[-1],
            self.parameters,
            np.zeros(1, np.int64),
            *(np.array(list(each), PRODUCT) for each in (*passes, self._transposing())),
        )

    def matrices(self, flat: Matrix) -> list[Matrix]:
        """Each layer's part of one row of `parameters`, with its padding."""
        ends = np.cumsum([math.prod(shape) for shape in self._shapes])
        parts = zip(np.split(flat, ends[:-1]), self._shapes, self._padded[1:], strict=True)
        return [part.reshape(shape)[:, :columns] for part, shape, columns in parts]

    def weights_and_biases(self, flat: Matrix) -> list[tuple[Matrix, Matrix]]:
        """The same, without the padding."""
        parts = zip(self.matrices(flat), pairwise(self.widths), self._padded, strict=False)
        return [(part[:into, :out], part[bias, :out]) for part, (into, out), bias in parts]

    def random_weights(self, seed: int) -> Matrix:
        """He's initial weights. The last layer's are 0, so it starts with no preference."""
        rng, flat = np.random.default_rng(seed), np.zeros_like(self.parameters[WEIGHTS])
        for weights, _ in self.weights_and_biases(flat)[:-1]:
            weights[:] = rng.normal(0, math.sqrt(2 / len(weights)), weights.shape)
        return flat

    def _forward(self, row: int) -> Iterator[tuple[int, ...]]:
        for layer, weights in enumerate(self.matrices(self.parameters[row])):
            into, out = self._padded[layer], self._activations[layer + 1][:, : weights.shape[1]]
            mode = PLAIN if layer + 1 == len(self._shapes) else RELU
            yield product(
                out, weights[into], self._activations[layer][:, :into], weights[:into], mode
            )

    def _backward(self) -> Iterator[tuple[int, ...]]:
        for layer, gradient in reversed(list(enumerate(self.matrices(self.parameters[GRADIENT])))):
            inputs, errors = self._activations[layer], self._errors[layer]
            yield product(gradient, gradient, inputs.T, errors)
            if layer:
                used, before = self.widths[layer + 1], self._errors[layer - 1]
                weights, active = self._transposed[layer - 1], inputs[:, : before.shape[1]]
                zeros = self._zeros[: before.shape[1]]
                yield product(before, zeros, errors[:, :used], weights[:used], MASKED, active)

    def _transposing(self) -> Iterator[tuple[int, ...]]:
        """The backward pass reads each later layer's weights by column, from a copy."""
        later_layers = self.matrices(self.parameters[WEIGHTS])[1:]
        for weights, transposed in zip(later_layers, self._transposed, strict=True):
            yield transposition(transposed, weights[: transposed.shape[1]])


def _round_up(number: int, multiple: int) -> int:
    return -(-number // multiple) * multiple


def _weight_shape(inputs: int, outputs: int) -> tuple[int, int]:
    """A row for each input and the bias. Rows a power of 2 apart would crowd the cache."""
    return _round_up(inputs + 1, NARROW), outputs + 2 * NARROW * (outputs % 128 == 0)


def _matrix(rows: int, columns: int) -> Matrix:
    return aligned_zeros(rows, _weight_shape(rows, columns)[1])[:, :columns]


@compiled_apart
def run(products: Products, count: int) -> None:
    """One pass over the first `count` rows of the inputs, or of the output errors."""
    for i in range(len(products)):
        each = products[i]
        summing = each["base"] == each["out"]  # a gradient is a sum over the observations
        multiply(each, each["rows"] if summing else count, count if summing else each["depth"])


@compiled
def prepare_backward(network: Network) -> None:
    """Call this before a backward pass, whenever the weights have changed."""
    for i in range(len(network.transposing)):
        transpose(network.transposing[i])


@vectorised
def adam(network: Network, learning_rate: float, max_norm: float) -> None:
    """One step of Adam (Kingma and Ba 2015) on the clipped gradient, which it then clears."""
    parameters, single = network.parameters, np.float32
    weights, gradient = parameters[WEIGHTS], parameters[GRADIENT]
    mean, square = parameters[MEAN], parameters[SQUARE]
    norm = single(0)
    for i in range(len(gradient)):
        norm += gradient[i] * gradient[i]
    shrink = single(max_norm / max(math.sqrt(norm), max_norm))

    network.updates[0] += 1
    correction = math.sqrt(1 - math.exp(network.updates[0] * math.log(_BETA_2)))
    rate = learning_rate * correction / (1 - math.exp(network.updates[0] * math.log(_BETA_1)))
    for i in range(len(gradient)):
        slope = gradient[i] * shrink
        first = single(_BETA_1) * mean[i] + single(1 - _BETA_1) * slope
        first = first if abs(first) > single(_NEGLIGIBLE) else single(0)
        second = single(_BETA_2) * square[i] + single(1 - _BETA_2) * slope * slope
        second = second if second > single(_NEGLIGIBLE**2) else single(_NEGLIGIBLE**2)
        weights[i] -= single(rate) * first / (math.sqrt(second) + single(_EPSILON))
        mean[i], square[i], gradient[i] = first, second, 0
