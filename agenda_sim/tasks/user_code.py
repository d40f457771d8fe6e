"""Loading what a user names as `file.py:name`."""

import hashlib
import importlib.util
import sys
from pathlib import Path
from typing import Any

from ..errors import AgendaSimError, unknown


def load_from_file(reference: str, folder: Path) -> Any:
    """Run the file, whose path starts at `folder`, and return what it defines by that name."""
    file, _, name = reference.rpartition(":")
    if not file.endswith(".py") or not name:
        raise AgendaSimError(f"expected file.py:name, found {reference!r}")
    path = (folder / Path(file).expanduser()).absolute()
    if not path.is_file():
        raise AgendaSimError(f"there is no file {path}")
    module_name = f"{path.stem}_{hashlib.sha256(bytes(path)).hexdigest()[:8]}"
    spec = importlib.util.spec_from_file_location(module_name, path)
    assert spec is not None
    assert spec.loader is not None
    module = sys.modules[module_name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    defined = {key: value for key, value in vars(module).items() if callable(value)}
    if name not in defined:
        raise unknown(f"name in {file}:", name, defined)
    return defined[name]
