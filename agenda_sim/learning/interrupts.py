"""The one way in which a run stops: `Stopped`, raised between two pieces of work."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_request: ContextVar[threading.Event | None] = ContextVar("stop request", default=None)


class Stopped(BaseException):
    """The signal that unwinds a run. Like `SystemExit`, it passes through `except Exception`."""


def check() -> None:
    """Raise `Stopped` if the run on this thread was told to stop. Long loops call this."""
    if (request := _request.get()) is not None and request.is_set():
        raise Stopped


@contextmanager
def stopping_on(request: threading.Event) -> Iterator[None]:
    """A block in which `check` raises once `request` is set."""
    token = _request.set(request)
    try:
        yield
    finally:
        _request.reset(token)
