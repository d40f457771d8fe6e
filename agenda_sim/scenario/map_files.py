"""Maps that a scenario keeps in files of their own."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from ..errors import AgendaSimError, Key, under
from .origin import Origin
from .schema import ScenarioFile, Table
from .toml_text import read_text


@contextmanager
def maps_inlined(file: ScenarioFile, origin: Origin) -> Iterator[ScenarioFile]:
    """`file` with each `map_file` read into a `map`. A mistake found in one names its file."""
    names: dict[Key, str] = {}

    def inline(table: Table, *place: str | int) -> Table:
        spelling = {key.lower(): key for key in table}
        if "map_file" not in spelling:
            return table
        origin.require_trust("map_file")
        rest = dict(table)
        with under(*place, "map_file"):
            if "map" in spelling:
                raise AgendaSimError("give either map or map_file, not both")
            name = names[*place, "map"] = str(rest.pop(spelling["map_file"])).replace("\\", "/")
            return rest | {"map": read_text(origin.folder / os.path.expanduser(name))}

    target = inline(file.target, "target")
    tasks = file.tasks and [inline(table, "tasks", i) for i, table in enumerate(file.tasks)]
    try:
        yield file.model_copy(update={"target": target, "tasks": tasks})
    except AgendaSimError as error:
        if error.key not in names:
            raise
        key = (*error.key[:-1], "map_file")
        raise AgendaSimError(f"{names[error.key]}: {error.message}", key) from None
