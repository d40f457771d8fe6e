"""The guard that keeps what users' code prints out of the data on stdout."""

import os
import sys
from contextlib import ExitStack, redirect_stdout

_diversion = ExitStack()


def reserve(wanted: bool) -> bool:
    """The callback of a flag such as --json: until `release`, all output goes to stderr."""
    if wanted:
        # Worker processes inherit the descriptor, and not sys.stdout.
        kept = os.dup(1)
        _diversion.callback(os.close, kept)
        _diversion.callback(os.dup2, kept, 1)
        os.dup2(2, 1)
        _diversion.enter_context(redirect_stdout(sys.stderr))
    return wanted


def release() -> None:
    """Give stdout back."""
    _diversion.close()
