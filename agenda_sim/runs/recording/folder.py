"""A recording's folder: its files, and the right to write them."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from ...errors import AgendaSimError
from ...files import PARTIAL
from ...scenario.toml_text import printable

HEADER = "recording.json"
LAYOUTS = "layouts.json"
EVENTS = "events.jsonl"
CHECKPOINT = "checkpoint.npz"
RESULT = "result.json"

_LOCK = ".lock"


def damaged(path: Path, cause: object) -> AgendaSimError:
    """The error for a file of a recording that makes no sense."""
    return AgendaSimError(f"the recording is damaged: {path}: {printable(str(cause)):.200}")


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn whatever goes wrong in making sense of the file at `path` into a plain message."""
    try:
        if path.exists() and not path.is_file():
            raise ValueError("not a file")
        yield
    except AgendaSimError:
        raise
    except PermissionError as error:
        raise AgendaSimError(f"cannot read {path}: {error.strerror}") from None
    except (
        *(OSError, EOFError, ValueError, LookupError, TypeError, MemoryError, RuntimeError),
        *(msgspec.MsgspecError, zipfile.BadZipFile),
    ) as error:
        raise damaged(path, error) from None


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """The sole right to write in `folder`. The system takes it back if the process dies."""
    from filelock import FileLock, Timeout  # slow to import, and most runs keep no recording

    if any((folder / name).is_symlink() for name in (_LOCK, EVENTS)):
        raise AgendaSimError(f"{folder} holds links to other files; copy it without them")
    lock = FileLock(folder / _LOCK, blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise AgendaSimError(f"another process is writing the recording {folder}") from None
    except OSError as error:
        raise AgendaSimError(f"cannot write in {folder}: {error.strerror}") from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """`folder`, locked, and checked to be new or empty."""
    _check_empty(folder)  # before the lock, which would leave a file among the user's
    with locked(folder):
        _check_empty(folder)
        yield


def _check_empty(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        names = {path.name for path in folder.iterdir() if not path.name.endswith(PARTIAL)} - {
            _LOCK
        }
    except OSError as error:
        raise AgendaSimError(f"cannot make the folder {folder}: {error.strerror}") from None
    if HEADER in names:
        raise AgendaSimError(f"{folder} already holds a recording; resume it, or name a new folder")
    if names:
        raise AgendaSimError(f"{folder} is not empty; name a new folder for the recording")
