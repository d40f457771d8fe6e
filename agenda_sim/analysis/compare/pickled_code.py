"""A user's policy or learner as bytes for a worker, and as a hash of what it would do."""

import hashlib
import io
import marshal
import pickle
import sys
import sysconfig
import types
from contextlib import ExitStack
from typing import Any, NamedTuple

import cloudpickle

from ...errors import AgendaSimError

_LIBRARIES = tuple(sysconfig.get_path(kind) for kind in ("stdlib", "purelib", "platlib"))
_OURS = "agenda_sim", "agenda_domains"


class PickledCode(NamedTuple):
    data: bytes
    fingerprint: str
    """The same in every process, until the code or a value that it reads is changed."""

    def open(self) -> Any:
        """A fresh copy, so that no run sees state that another left behind."""
        return pickle.loads(self.data)


def pack(thing: Any, name: str) -> PickledCode:
    """The user's own modules travel with it, as a worker may not be able to import them."""
    try:
        survey = _Survey(thing)
        with ExitStack() as stack:
            for module in survey.modules - cloudpickle.list_registry_pickle_by_value():
                cloudpickle.register_pickle_by_value(sys.modules[module])
                stack.callback(cloudpickle.unregister_pickle_by_value, sys.modules[module])
            _Copier(written := io.BytesIO()).dump(thing)
        return PickledCode(written.getvalue(), survey.fingerprint)
    except (pickle.PicklingError, TypeError, ValueError) as error:
        raise AgendaSimError(
            f"each run needs its own copy of {name}, which cannot be copied: {error}"
        ) from None


class _Copier(cloudpickle.Pickler):
    def reducer_override(self, thing: Any) -> Any:
        if isinstance(thing, types.CodeType):  # cloudpickle drops the file, which errors name
            return marshal.loads, (marshal.dumps(thing),)
        return super().reducer_override(thing)


class _Survey(cloudpickle.Pickler):
    """Follows all that a thing refers to, leaving out file names, line numbers and set order."""

    def __init__(self, thing: Any) -> None:
        super().__init__(written := io.BytesIO())
        self.modules: set[str] = set()
        self._seen: dict[int, Any] = {}
        self.dump(thing)
        self.fingerprint = hashlib.sha256(written.getvalue()).hexdigest()

    def persistent_id(self, thing: Any) -> Any:
        if isinstance(thing, str):  # whether equal strings are one object varies with caching
            return thing.encode(errors="replace") + b"."
        if isinstance(thing, set | frozenset):
            return sorted(map(repr, thing))
        if isinstance(thing, types.CodeType):
            return [thing.co_code + b".", *thing.co_names, *thing.co_consts]
        if isinstance(thing, types.ModuleType):
            return self._module(thing)
        if not isinstance(thing, type | types.FunctionType):
            return None
        if id(thing) in self._seen or not _is_users(thing.__module__):
            return [thing.__module__, thing.__qualname__]
        self._seen[id(thing)] = thing
        self.modules |= {thing.__module__} & sys.modules.keys() - {"__main__"}
        if isinstance(thing, type):
            members = vars(thing).items()
            kept = [m for m in members if not m[0].startswith("_") or callable(m[1])]
            return [*thing.__bases__, *kept]
        read = [thing.__globals__.get(name) for name in _names(thing.__code__)]
        return [thing.__code__, thing.__defaults__, thing.__kwdefaults__, thing.__closure__, read]

    def _module(self, module: types.ModuleType) -> list[Any]:
        if module.__name__ in self.modules or not _is_users(module.__name__):
            return [module.__name__]
        self.modules.add(module.__name__)
        return [item for item in vars(module).items() if not item[0].startswith("__")]


def _names(code: types.CodeType) -> list[str]:
    inner = [each for each in code.co_consts if isinstance(each, types.CodeType)]
    return [*code.co_names, *(name for each in inner for name in _names(each))]


def _is_users(name: str | None) -> bool:
    if name == "__main__" or name not in sys.modules:
        return True
    file = getattr(sys.modules[name], "__file__", None)
    installed = file is None or file.startswith(_LIBRARIES) or "site-packages" in file
    return not installed and name.partition(".")[0] not in _OURS
