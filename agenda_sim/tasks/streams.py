"""Random streams that compiled code can draw from inline, and that save as one number."""

import hashlib

import numpy as np
from numpy.typing import NDArray

from ..jit.compiling import compiled

Stream = NDArray[np.uint64]


def derive_seed(seed: int, purpose: str) -> int:
    """A 62-bit seed for one `purpose`, independent of those for any other."""
    return int.from_bytes(hashlib.sha256(f"{seed}/{purpose}".encode()).digest()[:8]) >> 2


def new_stream(seed: int, purpose: str) -> Stream:
    """The stream of a seed for one `purpose`."""
    return np.array([derive_seed(seed, purpose) | 1], dtype=np.uint64)


@compiled
def scramble(number: int) -> int:
    """SplitMix64's finaliser: numbers that differ at all give unrelated results."""
    bits = np.uint64(number) + np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64(bits ^ (bits >> np.uint64(31)))  # type: ignore[return-value]


@compiled
def advance(bits: np.uint64) -> np.uint64:
    """One step of Marsaglia's xorshift64."""
    bits ^= bits << np.uint64(13)
    bits ^= bits >> np.uint64(7)
    return bits ^ (bits << np.uint64(17))


@compiled
def fraction(bits: np.uint64) -> float:
    """The high half of `bits` as a number in [0, 1)."""
    return float(np.int64(bits >> np.uint64(32))) * 2.0**-32


@compiled
def pick(bits: np.uint64, count: int) -> int:
    """The low half of `bits` as a whole number below `count`."""
    return int(np.int64(bits & np.uint64(0xFFFFFFFF)) * count >> 32)


@compiled
def uniform(stream: Stream) -> float:
    """Draw a number in [0, 1)."""
    stream[0] = advance(stream[0])
    return fraction(stream[0])


@compiled
def below(stream: Stream, count: int) -> int:
    """Draw a whole number in [0, count)."""
    return int(uniform(stream) * count)
