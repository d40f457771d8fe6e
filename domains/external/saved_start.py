"""A copy of an environment in mid-episode, from which any number of episodes can start."""

import io
import pickle
import random
import types
from typing import Any, NamedTuple

import gymnasium
import numpy as np
from gymnasium.envs.registration import EnvSpec
from gymnasium.utils import EzPickle
from gymnasium.wrappers import TimeLimit

from agenda_sim.errors import AgendaSimError
from agenda_sim.tasks.judge import known_rule, layers
from agenda_sim.tasks.user_code import describe

from .instance import Instance
from .pictures import is_minigrid
from .statistics import GENERATORS


class _Unchanging(NamedTuple):
    """A mark on a large value that copies can share."""

    value: Any


_SHARED = type, types.FunctionType, types.ModuleType, gymnasium.Space, EnvSpec, _Unchanging


class SavedStart:
    """The copy, pickled in memory. It refers to classes, spaces and other fixed parts."""

    def __init__(self, instance: Instance, observation: Any) -> None:
        inner = instance.env.unwrapped
        if isinstance(inner, EzPickle):
            raise AgendaSimError(
                "the environment cannot be copied: it keeps its state outside Python"
            )
        attributes = vars(inner)
        transitions = attributes.get("P") if known_rule(inner) else None  # of the toy-text games
        pickler = _SharingPickler(file := io.BytesIO())
        try:
            if transitions is not None:
                attributes["P"] = _Unchanging(transitions)
            pickler.dump((instance, observation))
        except Exception as error:
            raise AgendaSimError(f"the environment cannot be copied: {describe(error)}") from error
        finally:
            if transitions is not None:
                attributes["P"] = transitions
        self._bytes, self._parts = file.getvalue(), pickler.parts

    def __sizeof__(self) -> int:
        return len(self._bytes)

    def restore(self, seed: int) -> tuple[Instance, Any]:
        """A new copy and its observation, with new luck and all of its time before it."""
        instance, observation = _SharingUnpickler(self._bytes, self._parts, seed).load()
        instance.variant = None
        instance.judge.begin()
        for layer in layers(instance.env):
            if isinstance(layer, TimeLimit):
                vars(layer)["_elapsed_steps"] = 0
        if is_minigrid(instance.env):
            instance.env.unwrapped.step_count = 0
        return instance, observation


def _part(number: int) -> Any:
    """The name that a pickle calls for a shared part. `_SharingUnpickler` answers for it."""
    raise NotImplementedError


class _SharingPickler(pickle.Pickler):
    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file, 5)
        self.parts: list[Any] = []

    def reducer_override(self, part: Any) -> Any:
        if part is _part or not isinstance(part, (*_SHARED, *GENERATORS)):
            return NotImplemented
        if isinstance(part, type | types.FunctionType) and _is_from_a_library(part):
            return NotImplemented
        self.parts.append(part.value if isinstance(part, _Unchanging) else part)
        return _part, (len(self.parts) - 1,)


class _SharingUnpickler(pickle.Unpickler):
    def __init__(self, data: bytes, parts: list[Any], seed: int) -> None:
        super().__init__(io.BytesIO(data))
        self._parts, self._seed = parts, seed

    def find_class(self, module: str, name: str) -> Any:
        return (
            self._part
            if (module, name) == (__name__, "_part")
            else super().find_class(module, name)
        )

    def _part(self, number: int) -> Any:
        part, seed = self._parts[number], [self._seed, number]
        if isinstance(part, np.random.Generator):
            return np.random.default_rng(seed)
        if isinstance(part, np.random.RandomState):
            return np.random.RandomState(np.random.MT19937(seed))
        return random.Random(str(seed)) if isinstance(part, random.Random) else part


def _is_from_a_library(part: Any) -> bool:
    """Whether pickle needs it by name, as it does the helpers with which it rebuilds objects."""
    return str(part.__module__).partition(".")[0] in ("builtins", "copyreg")
