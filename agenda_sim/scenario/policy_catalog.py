"""Finding a policy by its name: a built-in one, `file.py:function` or `module:function`."""

import difflib
import functools
import importlib
import pkgutil
from pathlib import Path

from .. import policies
from ..engine.agenda import Policy
from ..errors import AgendaSimError, match_name
from ..tasks.user_code import load_named

_SLIP = 0.75
"""Names that are as alike as this differ by a slip of the hand."""


@functools.cache
def builtin_policies() -> tuple[str, ...]:
    """The names of the built-in policies."""
    modules = pkgutil.iter_modules(policies.__path__)
    return tuple(_spelt(each.name) for each in modules if not each.name.startswith("_"))


def builtin_name(policy: object) -> str | None:
    """The built-in policy that `policy` spells, if any."""
    name = _spelt(policy) if isinstance(policy, str) else None
    return name if name in builtin_policies() else None


def match_builtin(policy: str) -> str:
    """The built-in policy that `policy` spells. Any other name is an error."""
    return builtin_name(policy) or match_name("policy", policy, builtin_policies())


def find_policy(name: str, folder: Path) -> Policy:
    """The function with that name. `folder` is where the path of a policy's file starts."""
    if ":" in name or ".py" in name:
        return load_named(name, folder)
    name = match_builtin(name).replace("-", "_")
    return getattr(importlib.import_module(f"{policies.__name__}.{name}"), name)


def function_name(policy: Policy) -> str:
    """The name by which `[policies.NAME]` finds this function."""
    while isinstance(policy, functools.partial):
        policy = policy.func
    return _spelt(getattr(policy, "__name__", type(policy).__name__))


def table_name(written: str, own_policy: str) -> str:
    """The NAME of a `[policies.NAME]` table, in a scenario whose policy is `own_policy`.

    It may be any function's, so only a slip in the name of a built-in policy can be refused.
    """
    name = _spelt(written)
    if name in builtin_policies() or name == _spelt(own_policy.partition(":")[2]):
        return name
    for known in difflib.get_close_matches(name, builtin_policies(), cutoff=_SLIP):
        if abs(len(name) - len(known)) <= 1 and known not in name:
            raise AgendaSimError(
                f"unknown policy {written!r}; did you mean {known!r}? If it is your own, give "
                "its function a name less like that one"
            )
    return name


def _spelt(name: str) -> str:
    return name.strip().lower().replace("_", "-")
