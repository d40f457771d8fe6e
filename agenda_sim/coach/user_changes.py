"""What a user has set on a coach's environment, kept so that it outlives a change of task."""

from operator import is_
from typing import Any

import gymnasium
from gymnasium.wrappers import OrderEnforcing

from ..tasks.judge import Env, JudgedEnv, layers

_NOT_SETTINGS = {"_np_random", "_np_random_seed", "_cached_spec", "step"}


class UserChanges:
    """The attributes that were assigned between two calls of the environment, in any layer."""

    def __init__(self) -> None:
        self.named: dict[str, Any] = {}
        """Those given to `set_wrapper_attr`, even where that changed nothing."""
        self._found: dict[type | None, dict[str, Any]] = {}
        """By the class of their wrapper, or None for the innermost environment."""
        self._layers: list[tuple[type | None, dict[str, Any]]] = []
        self._before: list[dict[str, Any]] = []

    def apply_to(self, env: Env) -> None:
        """Make the same changes to `env`, and watch it from now on."""
        for name, value in self.named.items():
            env.set_wrapper_attr(name, value, force=False)
        self._layers = [
            (type(layer) if isinstance(layer, gymnasium.Wrapper) else None, vars(layer))
            for layer in layers(env)
            if not isinstance(layer, JudgedEnv | OrderEnforcing)
        ]
        for kind, attributes in self._layers:
            attributes.update(self._found.get(kind, {}))
        self.leave()

    def leave(self) -> None:
        """Note how the environment stands as it is handed to the user."""
        self._before = [attributes.copy() for _, attributes in self._layers]

    def collect(self) -> None:
        """Note what has been assigned since `leave`."""
        for (kind, now), before in zip(self._layers, self._before, strict=True):
            if len(now) != len(before) or not all(map(is_, now.values(), before.values())):
                self._found.setdefault(kind, {}).update(
                    (name, value)
                    for name, value in now.items()
                    if before.get(name, before) is not value and name not in _NOT_SETTINGS
                )
