"""The notice that a command gives on stderr when it has to compile."""

import functools

from ..jit.notices import on_first_compile
from .output import err


@functools.cache
def announce_compiling() -> None:
    """From now on, say so the first time that anything is compiled."""
    notice = "Compiling for this machine; later runs start at once."
    on_first_compile(lambda: err.print(notice, style="dim"))
