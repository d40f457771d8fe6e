"""What a setting means, taken from the docstring beside its declaration."""

import ast
import functools
import inspect
from itertools import pairwise
from typing import Any, Literal, get_args, get_origin

from ...learning.settings import ALGORITHMS
from ...scenario.policy_catalog import builtin_policies
from ...scenario.schema import ScenarioFile
from ...settings import Settings
from ..playing.setup import POLICY, SEED


def explain_setting(key: str) -> str:
    """A sentence or two on a key of `Setup.settings`, with its choices if it has some."""
    if key == SEED:
        return "The same seed always gives the same run."
    if key == POLICY:
        return f"{', '.join(builtin_policies())}, or file.py:function."
    if key == "learner.algorithm":
        return f"{', '.join(ALGORITHMS)}, or file.py:Class."
    kind: Any = ScenarioFile
    said = ""
    for part in key.split("."):
        if not (isinstance(kind, type) and issubclass(kind, Settings)):
            break
        name = next(n for n, field in kind.model_fields.items() if (field.alias or n) == part)
        said, kind = _docstrings(kind).get(name, ""), kind.model_fields[name].annotation
    choices = f"One of {', '.join(get_args(kind))}. " if get_origin(kind) is Literal else ""
    return choices + " ".join(said.replace("`", "").split()) or "See docs/scenarios.md."


@functools.cache
def _docstrings(table: type[Settings]) -> dict[str, str]:
    (declaration,) = ast.parse(inspect.getsource(table)).body
    assert isinstance(declaration, ast.ClassDef)
    found = {}
    for pair in pairwise(declaration.body):
        match pair:
            case ast.AnnAssign(ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                found[name] = text
    return found
