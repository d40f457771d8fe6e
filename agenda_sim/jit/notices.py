"""Finding out when numba starts to compile."""

from collections.abc import Callable

from numba.core import event


class _FirstCompile(event.Listener):
    """A listener to numba that calls a function once."""

    def __init__(self, notify: Callable[[], object]) -> None:
        self._waiting = [notify]

    def on_start(self, _: event.Event) -> None:
        while self._waiting:
            self._waiting.pop()()

    def on_end(self, _: event.Event) -> None:
        pass


def on_first_compile(notify: Callable[[], object]) -> None:
    """Call `notify` the next time that anything is compiled."""
    event.register("numba:compile", _FirstCompile(notify))
