"""The built-in scenarios. Listing them imports nothing heavy."""

import errno
import os
import tomllib
from importlib.resources import files
from pathlib import Path

from ..errors import AgendaSimError, match_name
from ..files import replacing

_STARTER = "templates/starter.toml"


def builtin_paths() -> dict[str, Path]:
    """The file of each built-in scenario, by name."""
    return {path.stem: path for path in sorted(_folder().glob("*.toml"))}


def builtin_descriptions() -> dict[str, str]:
    """The description of each built-in scenario, by name."""
    return {
        name: tomllib.loads(path.read_text(encoding="utf-8"))["description"]
        for name, path in builtin_paths().items()
    }


def write_starter(path: Path, like: str | None) -> Path:
    """Write the starter scenario, or a copy of the built-in one named `like`, to a new file."""
    builtin = builtin_paths()
    source = (
        _folder() / _STARTER if like is None else builtin[match_name("scenario", like, builtin)]
    )
    try:
        path = path if path.suffix else path.with_suffix(".toml")
        path.parent.mkdir(parents=True, exist_ok=True)
        if os.path.lexists(path):
            raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST))
        with replacing(path) as file:
            file.write(source.read_bytes())
    except ValueError:
        raise AgendaSimError(f"expected a file's name, found {str(path)!r}") from None
    except OSError as error:
        cure = "; name a new file" * isinstance(error, FileExistsError)
        raise AgendaSimError(f"cannot write {path}: {error.strerror}{cure}") from None
    return path


def _folder() -> Path:
    return Path(str(files("agenda_sim.scenarios")))
