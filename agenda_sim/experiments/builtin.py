"""The built-in scenarios. Listing them imports nothing heavy."""

import tomllib
from importlib.resources import files
from pathlib import Path


def builtin_paths() -> dict[str, Path]:
    folder = Path(str(files("agenda_sim.scenarios")))
    return {path.stem: path for path in sorted(folder.glob("*.toml"))}


def builtin_descriptions() -> dict[str, str]:
    return {
        name: tomllib.loads(path.read_text(encoding="utf-8"))["description"]
        for name, path in builtin_paths().items()
    }
