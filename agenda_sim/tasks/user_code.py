"""A user's own code: loading it by name, telling it from ours, and showing its mistakes."""

import hashlib
import importlib
import sys
import sysconfig
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

from ..errors import AgendaSimError, unknown

_LINES_SHOWN = 3
_OURS = "agenda_sim", "agenda_domains"
_LIBRARY = Path(sysconfig.get_path("stdlib"))

_loaded: set[str] = set()
"""The files that have been run by name."""


def load_from_file(reference: str, folder: Path) -> Any:
    """Run `file.py:name`, from `folder` or else the current one, and return what it so names."""
    file, _, name = reference.rpartition(":")
    if not file.endswith(".py") or not name:
        raise AgendaSimError(f"expected file.py:name, found {reference!r}")
    places = [(start / Path(file).expanduser()).resolve() for start in (folder, Path())]
    path = next(filter(Path.is_file, places), None)
    if path is None:
        raise AgendaSimError(f"there is no file {places[0]}")
    module = ModuleType(f"{path.stem}_{hashlib.sha256(bytes(path)).hexdigest()[:8]}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    _loaded.add(str(path))
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))  # as a script can, it may import the files beside it
    try:
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise AgendaSimError(describe(error)) from error
    return _defined(module, name, file)


def load_named(reference: str, folder: Path) -> Any:
    """What a scenario names as `file.py:name` or `module:name`."""
    if ".py:" in reference or reference.endswith(".py"):
        return load_from_file(reference, folder)
    module, _, name = reference.partition(":")
    if not all(part.isidentifier() for part in (*module.split("."), name)):
        raise AgendaSimError(f"expected file.py:name or module:name, found {reference!r}")
    try:
        return _defined(importlib.import_module(module), name, module)
    except ImportError as error:
        raise AgendaSimError(f"cannot import {module}: {error}") from error


@contextmanager
def own_lines(unless_through: str = "") -> Iterator[None]:
    """Turn a mistake in a file that was run by name into the product's error, with its line.

    An error that reached that file through the one named `unless_through` is not its mistake.
    """
    try:
        yield
    except Exception as error:
        files = [frame.filename for frame in traceback.extract_tb(error.__traceback__)]
        culprits = [file for file in files if file in _loaded or file == unless_through]
        if not culprits or culprits[-1] == unless_through:
            raise
        raise AgendaSimError(describe(error)) from error


def describe(error: BaseException, message: str = "") -> str:
    """What went wrong, then the last lines of the user's own code that led there."""
    own = (
        (frame, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if is_users_code(frame.f_globals.get("__name__", ""), frame.f_code.co_filename)
    )
    frames = traceback.StackSummary.extract(own)
    first = next((i for i, frame in enumerate(frames) if frame.filename in _loaded), 0)
    lines = [
        f"{frame.filename}, line {frame.lineno}, in {frame.name}\n    {frame.line}"
        for frame in frames[first:][-_LINES_SHOWN:]
    ]
    if isinstance(error, SyntaxError) and error.text:
        message = f"{type(error).__name__}: {error.msg}"
        lines = [f"{error.filename}, line {error.lineno}\n    {error.text.strip()}"]
    elif isinstance(error, AgendaSimError):
        message = str(error)
    elif isinstance(error, MemoryError):
        message = message or out_of_memory(error)
    return "\n  ".join([message or traceback.format_exception_only(error)[0].strip(), *lines])


def out_of_memory(error: MemoryError) -> str:
    """The message for running out of memory."""
    return (
        f"the computer ran out of memory{f' ({error})' if str(error) else ''}; "
        "try a smaller task, a smaller budget or fewer jobs"
    )


def is_ours(module: str) -> bool:
    """Whether that module is part of agenda-sim."""
    return module.partition(".")[0] in _OURS


def is_users_code(module: str, file: str) -> bool:
    """Whether that module, in that file, is the user's own: not ours, Python's or installed."""
    path = Path(file)
    installed = {"site-packages", "dist-packages"} & {*path.parts} or path.is_relative_to(_LIBRARY)
    return file in _loaded or not (installed or is_ours(module) or file.startswith("<"))


def is_users_module(name: str | None) -> bool:
    """Whether the code that belongs to the module so named is the user's. A script's always is."""
    if name is None or name == "__main__" or name not in sys.modules:
        return True
    return is_users_code(name, getattr(sys.modules[name], "__file__", None) or "<built-in>")


def _defined(module: ModuleType, name: str, where: str) -> Any:
    if callable(found := getattr(module, name, None)):
        return found
    names = [key for key, value in vars(module).items() if callable(value)]
    raise unknown(f"name in {where}:", name, names)
