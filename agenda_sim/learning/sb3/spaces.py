"""Gymnasium's spaces in the forms that Stable-Baselines3 can read."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from gymnasium import spaces


class Translation(NamedTuple):
    """A space for the library, and the function between its members and the environment's."""

    space: spaces.Space[Any]
    convert: Callable[[Any], Any]


def for_actions(space: spaces.Space[Any]) -> Translation:
    """The library counts every choice from 0. `convert` gives the environment's action."""
    if isinstance(space, spaces.Discrete | spaces.MultiDiscrete) and np.any(start := space.start):
        return Translation(_from_zero(space), lambda action: action + start)
    return Translation(space, _unchanged)


def for_observations(space: spaces.Space[Any], inner: bool = False) -> Translation:
    """`convert` gives the library's observation. It takes no tuples, nesting or sentences."""
    if isinstance(space, spaces.Discrete | spaces.MultiDiscrete) and np.any(start := space.start):
        return Translation(_from_zero(space), lambda seen: seen - start)
    if isinstance(space, spaces.Dict) and not inner:
        readable = (name for name in space if type(space[name]).__name__ != "MissionSpace")
        parts = {name: for_observations(space[name], inner=True) for name in readable}
        return Translation(
            spaces.Dict({name: part.space for name, part in parts.items()}),
            lambda seen: {name: part.convert(seen[name]) for name, part in parts.items()},
        )
    if isinstance(space, spaces.Dict | spaces.Tuple) and space.is_np_flattenable:
        return Translation(spaces.flatten_space(space), lambda seen: spaces.flatten(space, seen))
    if inner and isinstance(space, spaces.Box) and len(space.shape) == 3 and _is_small(space):
        flat = spaces.Box(space.low.ravel(), space.high.ravel(), dtype=space.dtype.type)
        return Translation(flat, np.ravel)
    return Translation(space, _unchanged)


def _is_small(image: spaces.Box) -> bool:
    """Whether it is too small for the convolutions that the library applies to images."""
    return bool(sorted(image.shape)[1] < 36)


def _from_zero(space: spaces.Discrete | spaces.MultiDiscrete) -> spaces.Space[Any]:
    if isinstance(space, spaces.Discrete):
        return spaces.Discrete(space.n)
    return spaces.MultiDiscrete(space.nvec)


def _unchanged(member: Any) -> Any:
    return member
