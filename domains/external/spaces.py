"""What the built-in learners make of a Gymnasium space."""

import hashlib
import struct
from collections.abc import Callable, Mapping
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

Env = gymnasium.Env[Any, Any]


def outline(space: spaces.Space[Any]) -> object:
    """What two spaces must share for one learner to read both. A box's bounds may differ."""
    if isinstance(space, spaces.Dict):
        return {name: outline(part) for name, part in space.items()}
    if isinstance(space, spaces.Tuple):
        return [outline(part) for part in space]
    if isinstance(space, spaces.Discrete | spaces.MultiDiscrete):
        return space
    return type(space), space.shape


def key_function(space: spaces.Space[Any]) -> Callable[[Any], int]:
    """From an observation to a table's key, which is the same in every process."""
    return int if isinstance(space, spaces.Discrete) else _digest


def has_fractions(observation: Any) -> bool:
    reals = isinstance(observation, np.ndarray) and observation.dtype.kind == "f"
    return reals and bool((observation != observation.round()).any())


def _digest(observation: Any) -> int:
    digest = hashlib.blake2b(_as_bytes(observation), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)


def _as_bytes(part: Any) -> bytes:
    if isinstance(part, np.ndarray):
        return part.astype(np.float64).tobytes()  # reset and step often differ in dtype
    if isinstance(part, Mapping):
        part = [part[name] for name in sorted(part)]
    if isinstance(part, tuple | list):
        return b"".join(map(_as_bytes, part))
    return repr(part).encode() if isinstance(part, str) else struct.pack("d", part)
