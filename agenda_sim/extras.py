"""The libraries that are optional, and the message for one that is missing."""

import importlib
from types import ModuleType

from .errors import AgendaSimError


def import_extra(module: str, extra: str, needed_by: str) -> ModuleType:
    """Import `module`, which comes with the extra so named, or else say how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise AgendaSimError(
            f"{needed_by} needs {module}, which cannot be imported ({error}). Install it with "
            f'`pip install {module}`, or in the clone, with `pip install ".[{extra}]"`'
        ) from None
