"""The base of every table of a scenario file: checked, frozen, and clear about mistakes."""

import functools
from collections.abc import Collection, Mapping
from typing import Any, Literal, Self, get_args, get_origin

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator
from pydantic_core import ErrorDetails

from .errors import AgendaSimError, match_name, under


class Settings(BaseModel):
    """A table of settings. Keys and choices may be in any letter case."""

    model_config = ConfigDict(
        frozen=True, allow_inf_nan=False, serialize_by_alias=True, defer_build=True
    )

    @classmethod
    def parse(cls, table: object) -> Self:
        """Check `table`, and raise the product's own error for its first mistake."""
        try:
            return cls.model_validate(table)
        except ValidationError as error:
            raise _explain(error.errors()) from None

    @classmethod
    def parse_own(cls, table: Mapping[str, Any]) -> Self:
        """Like `parse`, for a table that holds the keys of others too."""
        kinds = cls.kinds()
        return cls.parse({key: table[key] for key in table if str(key).lower() in kinds})

    @classmethod
    @functools.lru_cache(maxsize=256)
    def kinds(cls) -> Mapping[str, Any]:
        """The type of each key, by the name that a file gives it."""
        return {field.alias or name: field.annotation for name, field in cls.model_fields.items()}

    @model_validator(mode="before")
    @classmethod
    def _match_names(cls, table: Any) -> Any:
        if not isinstance(table, Mapping):
            return table
        kinds = cls.kinds()
        matched = match_keys(table, kinds)
        for key, value in matched.items():
            # Teachers make thousands of tasks a second, and a plain number needs nothing here.
            if type(value) not in (int, float) or get_origin(kinds[key]) is Literal:
                with under(key):
                    matched[key] = _match_value(value, kinds[key])
        return matched


def match_keys(table: Mapping[str, Any], keys: Collection[str]) -> dict[str, Any]:
    """`table` with each key spelt as in `keys`. An unknown or repeated key is an error."""
    if all(key in keys for key in table):
        return dict(table)
    matched = {}
    for written, value in table.items():
        with under(written):
            if (key := match_name("key", str(written), keys)) in matched:
                raise AgendaSimError("is given twice, in different letter cases")
        matched[key] = value
    return matched


def _match_value(value: Any, kind: Any) -> Any:
    """`value`, or the word of `kind` that it spells, such as "optimal" or "fresh"."""
    if get_origin(kind) is Literal:
        return match_name("choice", str(value), get_args(kind))
    if isinstance(value, bool) and kind not in (bool, bool | None, Any):
        raise AgendaSimError(f"cannot be true or false, found {str(value).lower()}")
    if isinstance(value, str) and (word := value.strip().lower()) != value and word in _words(kind):
        return word
    return value


def _words(kind: Any) -> list[Any]:
    """The values of every `Literal` within a type."""
    if get_origin(kind) is Literal:
        return list(get_args(kind))
    return [word for part in get_args(kind) for word in _words(part)]


def _explain(problems: list[ErrorDetails]) -> AgendaSimError:
    problem = problems[0]
    cause = problem.get("ctx", {}).get("error")
    if isinstance(cause, AgendaSimError):
        return type(cause)(cause.message, (*problem["loc"], *cause.key))
    if problem["type"] == "missing":
        return AgendaSimError("is required", problem["loc"])
    if problem["type"] in ("model_type", "dict_type"):
        expected = "should be a table"
    else:
        expected = problem["msg"].removeprefix("Input ").removeprefix("Value error, ")
    return AgendaSimError(f"{expected}, found {problem['input']!r:.80}", problem["loc"])
