"""The base of every table of a scenario file: checked, frozen, and clear about mistakes."""

from collections.abc import Mapping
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

    @model_validator(mode="before")
    @classmethod
    def _match_names(cls, table: Any) -> Any:
        if not isinstance(table, Mapping):
            return table
        kinds = {field.alias or name: field.annotation for name, field in cls.model_fields.items()}
        matched = {}
        for written, value in table.items():
            with under(written):
                key = written if written in kinds else match_name("key", written, kinds)
                if key in matched:
                    raise AgendaSimError("is given twice, in different letter cases")
                if get_origin(kinds[key]) is Literal:
                    value = match_name("choice", str(value), get_args(kinds[key]))
                elif isinstance(value, bool) and kinds[key] not in (bool, bool | None, Any):
                    raise AgendaSimError(f"cannot be true or false, found {str(value).lower()}")
                matched[key] = value
        return matched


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
