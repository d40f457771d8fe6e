"""Maps that a scenario keeps in files of their own."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ..errors import AgendaSimError, Key, under
from .origin import Origin
from .schema import TASK_LISTS
from .tables import Table
from .toml_text import read_text


@contextmanager
def maps_inlined(scenario: Table, origin: Origin) -> Iterator[Table]:
    """`scenario` with each `map_file` read into a `map`. A mistake found in one names its file."""
    names: dict[Key, str] = {}

    def inline_task(task: Any, *place: str | int) -> Any:
        if not isinstance(task, dict) or "map_file" not in task:
            return task
        origin.require_trust("map_file")
        rest = dict(task)
        with under(*place, "map_file"):
            if "map" in task:
                raise AgendaSimError("give either map or map_file, not both")
            name = names[*place, "map"] = str(rest.pop("map_file")).replace("\\", "/")
            return rest | {"map": read_text(origin.folder / os.path.expanduser(name))}

    def inline(table: Table, *place: str) -> Table:
        table = dict(table)
        if "target" in table:
            table["target"] = inline_task(table["target"], *place, "target")
        for key in (key for key in TASK_LISTS if isinstance(table.get(key), list)):
            table[key] = [inline_task(task, *place, key, i) for i, task in enumerate(table[key])]
        if own := table.get("policies"):
            table["policies"] = {name: inline(own[name], "policies", name) for name in own}
        return table

    inlined = inline(scenario)
    try:
        yield inlined
    except AgendaSimError as error:
        if error.key not in names:
            raise
        key = (*error.key[:-1], "map_file")
        raise AgendaSimError(f"{names[error.key]}: {error.message}", key) from None
