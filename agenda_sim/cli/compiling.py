"""The notice that a command gives on stderr when it has to compile."""

import functools

from numba.core import event

from .output import err


class _CompileNotice(event.Listener):
    said = False

    def on_start(self, _: event.Event) -> None:
        if not self.said:
            self.said = True
            err.print("Compiling for this machine; later runs start at once.", style="dim")

    def on_end(self, _: event.Event) -> None:
        pass


@functools.cache
def announce_compiling() -> None:
    """From now on, say so the first time that anything is compiled."""
    event.register("numba:compile", _CompileNotice())
