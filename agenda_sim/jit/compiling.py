"""Compiling with numba, through a disk cache that cannot go stale.

numba's own cache notices edits only to the file of the outermost function, and gives wrong results
after an edit to anything that it calls. Here each cache file is named by a digest of every folder
that holds compiled code for that call.
"""

import functools
import gc
import hashlib
import inspect
import types
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba.extending import intrinsic, overload, register_jitable

from .target import entry_dispatcher

Function = TypeVar("Function", bound=Callable[..., Any])

_DISABLED = bool(getattr(numba.config, "DISABLE_JIT"))  # noqa: B009
"""With NUMBA_DISABLE_JIT=1 everything runs as Python, for a debugger."""

_generics: list[Any] = []
_helpers: set[int] = set()
"""The `id` of each function that compiled code may call."""
_sources_seen: dict[Path, dict[tuple[int, ...], str]] = defaultdict(dict)


def compiled(function: Function, inline: bool | None = True) -> Function:
    """Let compiled code call `function`. It may not allocate arrays."""
    _note_sources(function)
    _helpers.add(id(function))
    return cast(Function, register_jitable(forceinline=inline, error_model="numpy")(function))


def compiled_apart(function: Function) -> Function:
    """The same for large code, which is never copied into a caller: copies are slow to compile."""
    return compiled(function, inline=False)


def compiled_off_path(function: Function) -> Function:
    """The same for code that a hot loop calls now and then. LLVM copies it in if it is small."""
    return compiled(function, inline=None)


@intrinsic
def _expect_false(_context: Any, _condition: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        flag = args[0].type
        expect = builder.module.declare_intrinsic(
            "llvm.expect", [flag], ir.FunctionType(flag, [flag, flag])
        )
        return builder.call(expect, [args[0], flag(0)])

    return numba.boolean(numba.boolean), generate


rarely: Any = bool if _DISABLED else _expect_false
"""`if rarely(…)` in compiled code lays the branch out of the way of the hot path."""


def generic(default: Callable[..., Any]) -> Any:
    """A function that compiled code dispatches on the class of its first argument, a NamedTuple.

    `@name.register` adds the version for one class; `default` serves the others.
    """
    dispatcher: Any = functools.singledispatch(default)
    register = dispatcher.register

    def note_and_register(version: Function) -> Function:
        _note_sources(version)
        return register(version)

    dispatcher.register = note_and_register

    @overload(dispatcher, strict=False, jit_options={"forceinline": True, "error_model": "numpy"})
    def _choose(first: Any, *_: Any) -> Callable[..., Any]:
        return dispatcher.dispatch(first.instance_class)

    _generics.append(dispatcher)
    _helpers.add(id(dispatcher))
    return dispatcher


@functools.cache
def entry_point(function: Callable[..., Any], signature: tuple[Any, ...]) -> Callable[..., Any]:
    """`function` as machine code for exactly these numba types. It checks no argument.

    It runs without the GIL and without reference counts, which would cost more than a step does.
    """
    if _DISABLED:
        return np.errstate(over="ignore")(function)  # hashes and random bits overflow on purpose
    clone = types.FunctionType(function.__code__, function.__globals__, function.__name__)
    clone.__qualname__ = f"{function.__name__}_{_digest(function, signature)}"
    dispatcher = entry_dispatcher(clone)
    try:
        dispatcher.enable_caching()
    except RuntimeError:
        warnings.warn("no folder can keep compiled code; set NUMBA_CACHE_DIR to one", stacklevel=1)
    collecting = gc.isenabled()
    gc.disable()  # compiling makes many objects, and to look through them takes a tenth of its time
    try:
        return cast(Callable[..., Any], dispatcher.compile(signature))
    finally:
        if collecting:
            gc.enable()


def call(function: Callable[..., Any], *args: Any) -> Any:
    """Call `function` compiled. Finding the types is slow: in a loop, use `Game.call`."""
    return entry_point(function, tuple(map(numba.typeof, args)))(*args)


def _digest(function: Callable[..., Any], signature: tuple[Any, ...]) -> str:
    classes = list(_tuple_classes(signature))
    versions = [g.registry[cls] for g in _generics for cls in classes if cls in g.registry]
    folders = {_note_sources(each) for each in _reachable([call, function, *versions])}
    sources = [sorted(_sources_seen[folder].values()) for folder in sorted(folders)]
    # A notebook's rules have no file, but do have source.
    texts = [inspect.getsource(v) for v in versions if not Path(inspect.getfile(v)).is_file()]
    return hashlib.sha256(repr((signature, classes, sources, texts)).encode()).hexdigest()[:16]


def _tuple_classes(kinds: Iterable[Any]) -> Iterator[type]:
    """The classes of the NamedTuples among numba's types `kinds`, and of those inside them."""
    for kind in kinds:
        if isinstance(kind, numba.types.BaseNamedTuple):
            yield kind.instance_class
        if isinstance(kind, numba.types.BaseTuple):
            yield from _tuple_classes(kind)


def _reachable(roots: list[Any]) -> list[Any]:
    """`roots`, and a function of each module whose compiled code they may call."""
    found: dict[int, Any] = {}
    while roots:
        function = inspect.unwrap(roots.pop())
        if id(function.__globals__) not in found:
            found[id(function.__globals__)] = function
            named = list(function.__globals__.values())
            modules = [vars(each) for each in named if isinstance(each, types.ModuleType)]
            named += [each for module in modules for each in list(module.values())]
            roots += [each for each in named if id(each) in _helpers]
    return list(found.values())


def _note_sources(function: Callable[..., Any]) -> Path:
    """Digest the folder of `function` as it is now, and return it.

    This happens on import and again on compiling, and every version seen enters the cache key. So
    code loaded before an edit is never filed under the name of the edited source.
    """
    folder = Path(function.__code__.co_filename).parent
    files = sorted(path for path in folder.glob("*.py") if path.is_file())
    stamp = tuple(path.stat().st_mtime_ns for path in files)
    if stamp not in _sources_seen[folder]:
        sources = b"\0".join(path.read_bytes() for path in files)
        _sources_seen[folder][stamp] = hashlib.sha256(sources).hexdigest()
    return folder
