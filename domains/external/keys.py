"""A table's key for an observation: a digest of its values and of how they are nested."""

import dataclasses
import hashlib
import pickle
from collections.abc import Mapping, Set
from typing import Any

import numpy as np
from numpy.typing import NDArray

_EXACT = 2**53
"""A float holds every whole number up to this."""
_NUMBERS = int, float, np.integer, np.floating, np.bool_


def key_of(observation: Any) -> int:
    """The key, which is the same in every process. Types do not count: 1 and 1.0 are alike."""
    digest = hashlib.blake2b(_encoded(observation), digest_size=8).digest()
    return int.from_bytes(digest, "little", signed=True)


def has_fractions(observation: Any) -> bool:
    """Whether it is an array with a number that is not whole."""
    reals = isinstance(observation, np.ndarray) and observation.dtype.kind == "f"
    return reals and bool((observation != observation.round()).any())


def _encoded(part: Any) -> bytes:
    """Bytes that start with a mark of their kind, so that no two values share them."""
    if isinstance(part, np.ndarray):
        if part.ndim and part.dtype.kind in "biuf":
            reals = np.add(part, 0.0, dtype=np.float64)  # adding also turns -0.0 into 0.0
            if part.itemsize < 8 or part.dtype.kind == "f" or _all_exact(reals):
                return b"a%a%b" % (part.shape, reals.tobytes())
        part = part.tolist()
    if isinstance(part, _NUMBERS):
        whole = not isinstance(part, float | np.floating) or float(part).is_integer()
        return b"n%a" % (int(part) if whole else float(part))
    if isinstance(part, str):
        return b"s" + part.encode(errors="surrogatepass")
    if isinstance(part, tuple | list):
        if all(isinstance(each, _NUMBERS) and not abs(float(each)) >= _EXACT for each in part):
            return _encoded(np.array(part, np.float64))
        return _joined(b"t", [_encoded(each) for each in part])
    if isinstance(part, Mapping | Set):
        members = part.items() if isinstance(part, Mapping) else part
        return _joined(b"m", sorted(map(_encoded, members)))
    if dataclasses.is_dataclass(part):
        return _encoded({each.name: getattr(part, each.name) for each in dataclasses.fields(part)})
    return b"p" + pickle.dumps(part, 5)


def _all_exact(reals: NDArray[np.float64]) -> bool:
    return bool(np.vdot(reals, reals) < _EXACT**2 or np.abs(reals).max() < _EXACT)


def _joined(mark: bytes, parts: list[bytes]) -> bytes:
    return mark + b"".join(b"%d:%b" % (len(part), part) for part in parts)
