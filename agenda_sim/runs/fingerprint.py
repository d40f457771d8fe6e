"""A fingerprint of the user's code and values: a hash that changes whenever a run might.

It covers the source of each of the user's files that a thing comes from, names or imports, and
the values that the thing holds or reads. A script or a notebook is not such a file, as it also
holds the call to `compare`: there it covers only the functions and classes that are used.
"""

import ast
import dis
import functools
import hashlib
import io
import re
import sys
from contextlib import suppress
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import resolve_name
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle

from ..tasks.user_code import is_ours, is_users_code, is_users_module

_READS = "LOAD_GLOBAL", "LOAD_NAME"
_REFERENCE = re.compile(r"([^\n]{1,1000}\.py|[\w.]+):[\w./{}-]+")
"""The name of some code: file.py:name, or module:name."""

_first_seen: dict[str, tuple[ModuleSpec, str]] = {}
"""The source that each imported module had when first met, which is the one that still runs."""
_versions: dict[Path, list[str]] = {}
"""Each source that a file has had in turn while this process has run."""


class Fingerprint(cloudpickle.Pickler):
    """A pickler whose output is never loaded: it is hashed, without file names or line numbers."""

    def __init__(self, thing: Any, folder: Path = Path()) -> None:
        """`folder` is where the path in a `file.py:name` starts."""
        super().__init__(written := io.BytesIO())
        self.modules: set[str] = set()
        """The user's modules that the functions and classes in `thing` belong to."""
        self.texts: set[str] = set()
        """Every string met in `thing` and its code. Some may name environments."""
        self._folder = folder
        self._sources: dict[Path, str] = {}
        self._visited: dict[int, tuple[int, Any]] = {}
        self.dump(thing)
        self.value = digest(written.getvalue(), sorted(self._sources.values()))

    def persistent_id(self, thing: Any) -> Any:
        """What stands for `thing` in the hash, or None if it stands for itself."""
        if isinstance(thing, str):  # whether equal strings are one object varies with caching
            self._add_text(thing)
            return thing.encode(errors="backslashreplace") + b"."
        if type(thing) in (set, frozenset):
            return sorted(thing, key=repr)
        if isinstance(thing, CodeType):
            shape = [thing.co_argcount, thing.co_flags, *thing.co_varnames, *thing.co_names]
            return [thing.co_code + b".", *shape, *thing.co_consts]
        if not (callable(thing) or isinstance(thing, ModuleType)):
            return None
        if id(thing) in self._visited:
            return self._visited[id(thing)][0]
        parts = self._parts(thing)
        if parts is not None:
            self._visited[id(thing)] = len(self._visited), thing
        return parts

    def _parts(self, thing: Any) -> list[Any] | None:
        if isinstance(thing, ModuleType):
            own = self._adopt(thing.__name__)
            return _members(thing) if own else [thing.__name__]
        if isinstance(thing, type):
            if not self._adopt(thing.__module__):
                return [thing.__module__, thing.__qualname__]
            return [thing.__qualname__, *thing.__bases__, *_members(thing)]
        if isinstance(thing, FunctionType):
            given = [thing.__defaults__, thing.__kwdefaults__, thing.__closure__, vars(thing)]
            if not self._adopt(thing.__globals__.get("__name__")):
                made_by_a_call = "<" in thing.__code__.co_qualname
                return [thing.__module__, thing.__qualname__, *given * made_by_a_call]
            self._add_imports(thing.__code__, thing.__globals__.get("__package__"))
            read = [step.argval for step in _steps(thing.__code__) if step.opname in _READS]
            values = map(thing.__globals__.get, dict.fromkeys(read))
            return [thing.__name__, thing.__code__, *given, *values]
        wrapped = getattr(thing, "__dict__", {}).get("__wrapped__")  # by a cache, or by numba
        return [wrapped] if wrapped and not is_users_module(type(thing).__module__) else None

    def _adopt(self, name: str | None) -> bool:
        """Whether that module is the user's. If so, its source now counts."""
        if name in sys.modules and name != "__main__" and is_users_module(name):
            self.modules.add(name)
            self._add_module(name)
        return is_users_module(name)

    def _add_text(self, text: str) -> None:
        if text in self.texts:
            return
        self.texts.add(text)
        if not (reference := _REFERENCE.fullmatch(text)):
            return
        if not (place := reference[1]).endswith(".py"):
            self._add_module(place, even_if_installed=not is_ours(place))
            return
        with suppress(OSError, ValueError, RuntimeError):  # not every such text is a path
            for start in self._folder, Path():
                self._add_file(start / Path(place).expanduser())

    def _add_module(self, name: str, even_if_installed: bool = False) -> None:
        """Count the source of a module and of its packages, without importing any."""
        search = None
        for depth in range(name.count(".") + 1):
            part = ".".join(name.split(".")[: depth + 1])
            module = sys.modules.get(part)
            with suppress(ImportError, KeyError, ValueError):
                spec = getattr(module, "__spec__", None) or PathFinder.find_spec(part, search)
                file = getattr(module, "__file__", None) or (spec and spec.origin)
                if part != "__main__" and file and (even_if_installed or is_users_code(part, file)):
                    self._add_file(Path(file), spec, imported=module is not None)
                search = list((spec and spec.submodule_search_locations) or ())

    def _add_file(self, path: Path, spec: ModuleSpec | None = None, imported: bool = False) -> None:
        if (path := path.resolve()) in self._sources or not path.is_file():
            return
        source, code = _parsed(path.read_bytes())
        if _versions.setdefault(path, [source])[-1] != source:
            _versions[path].append(source)
        if spec and imported:
            if _first_seen.get(spec.name, (None,))[0] is not spec:
                _first_seen[spec.name] = spec, source
            source += _first_seen[spec.name][1] * (_first_seen[spec.name][1] != source)
        self._sources[path] = source
        if code and is_users_code(spec.name if spec else "", str(path)):
            self._add_imports(code, spec.parent if spec else None)

    def _add_imports(self, code: CodeType, package: str | None) -> None:
        """Count what `code` imports, even inside a function, and the code that its strings name."""
        steps = _steps(code)
        by_name = any(step.argval in ("import_module", "__import__") for step in steps)
        for index, step in enumerate(steps):
            if step.opname == "IMPORT_NAME":
                level, members = (earlier.argval for earlier in steps[index - 2 : index])
                with suppress(ImportError):
                    module = resolve_name("." * level + step.argval, package)
                    for name in (module, *(f"{module}.{member}" for member in members or ())):
                        self._add_module(name)
            elif step.opname == "LOAD_CONST" and isinstance(step.argval, str):
                self._add_text(step.argval)
                if by_name:
                    self._add_module(step.argval)


def edits_seen() -> int:
    """How often a user's file has been found changed. Older workers may hold its old code."""
    return sum(len(sources) - 1 for sources in _versions.values())


def digest(*parts: object) -> str:
    """A short hash of plain values."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def _members(owner: type | ModuleType) -> list[Any]:
    """The names and values in a class or a module, less Python's own bookkeeping."""
    return [
        [name, value]
        for name, value in vars(owner).items()
        if (callable(value) or not name.startswith("__")) and name != "_abc_impl"
    ]


@functools.lru_cache(256)
def _steps(code: CodeType) -> list[dis.Instruction]:
    """The instructions of `code`, and then those of the functions and classes inside it."""
    own = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
    inner = (each for each in code.co_consts if isinstance(each, CodeType))
    return own + [step for each in inner for step in _steps(each)]


@functools.lru_cache(256)
def _parsed(source: bytes) -> tuple[str, CodeType | None]:
    """A hash of a file that ignores its comments and layout, and its code if it is Python."""
    try:
        tree = ast.parse(source)
        return digest(ast.dump(tree)), compile(tree, "", "exec")
    except (SyntaxError, ValueError):
        return digest(source), None
