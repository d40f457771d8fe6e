"""Finding a policy by its name: a built-in one, or `file.py:function`."""

import importlib
import pkgutil
from pathlib import Path

from .. import policies
from ..engine.agenda import Policy
from ..errors import match_name
from ..tasks.user_code import load_from_file


def builtin_policies() -> list[str]:
    modules = pkgutil.iter_modules(policies.__path__)
    return [each.name.replace("_", "-") for each in modules if not each.name.startswith("_")]


def find_policy(name: str, folder: Path) -> Policy:
    """`folder` is where the path of a policy's file starts."""
    if ".py" in name:
        return load_from_file(name, folder)
    name = match_name("policy", name.replace("_", "-"), builtin_policies()).replace("-", "_")
    return getattr(importlib.import_module(f"{policies.__name__}.{name}"), name)
