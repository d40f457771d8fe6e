"""A user's policy, learner or environment as bytes that a worker process can load."""

import functools
import io
import marshal
import pickle
import sys
import types
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

import cloudpickle

from ..errors import AgendaSimError
from ..runs.fingerprint import Fingerprint
from ..tasks.user_code import is_users_module

_CACHED = type(functools.cache(len))


class PickledCode(NamedTuple):
    """A pickled object, and its fingerprint."""

    data: bytes
    fingerprint: str
    """The same in every process, until the code or a value that it reads is changed."""

    def load(self) -> Any:
        """A fresh copy, so that no run sees state that another left behind."""
        return pickle.loads(self.data)


def pack(thing: Any, name: str, folder: Path = Path()) -> PickledCode:
    """`thing`, pickled with the user's own modules, as a worker may not be able to import them."""
    try:
        found = Fingerprint(thing, folder)
        with ExitStack() as stack:
            for module in found.modules - cloudpickle.list_registry_pickle_by_value():
                cloudpickle.register_pickle_by_value(sys.modules[module])
                stack.callback(cloudpickle.unregister_pickle_by_value, sys.modules[module])
            _Pickler(written := io.BytesIO()).dump(thing)
        return PickledCode(written.getvalue(), found.value)
    except (pickle.PicklingError, TypeError, ValueError) as error:
        raise AgendaSimError(
            f"each run needs its own copy of {name}, which cannot be copied: {error}"
        ) from None


class _Pickler(cloudpickle.Pickler):
    """A pickler that keeps the file of each function, which errors name, and copies cached ones."""

    def reducer_override(self, thing: Any) -> Any:
        if isinstance(thing, types.CodeType):
            return marshal.loads, (marshal.dumps(thing),)
        if isinstance(thing, _CACHED) and is_users_module(thing.__module__):
            return _cached, (thing.__wrapped__, thing.cache_parameters())
        return super().reducer_override(thing)


def _cached(function: Callable[..., Any], parameters: dict[str, Any]) -> Callable[..., Any]:
    return functools.lru_cache(**parameters)(function)
