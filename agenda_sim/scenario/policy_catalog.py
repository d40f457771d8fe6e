"""Finding a policy by its name: a built-in one, `file.py:function` or `module:function`."""

import importlib
import pkgutil
from pathlib import Path

from .. import policies
from ..engine.agenda import Policy
from ..errors import match_name
from ..tasks.user_code import load_named


def builtin_policies() -> list[str]:
    modules = pkgutil.iter_modules(policies.__path__)
    return [each.name.replace("_", "-") for each in modules if not each.name.startswith("_")]


def builtin_name(policy: object) -> str | None:
    """The built-in policy that `policy` spells, if any."""
    name = policy.strip().lower().replace("_", "-") if isinstance(policy, str) else None
    return name if name in builtin_policies() else None


def match_builtin(policy: str) -> str:
    """The same, where it must be one."""
    return builtin_name(policy) or match_name("policy", policy, builtin_policies())


def find_policy(name: str, folder: Path) -> Policy:
    """`folder` is where the path of a policy's file starts."""
    if ":" in name or ".py" in name:
        return load_named(name, folder)
    name = match_builtin(name).replace("-", "_")
    return getattr(importlib.import_module(f"{policies.__name__}.{name}"), name)
