"""The `new` command."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from ..options import Json


def command(
    file: Annotated[Path, typer.Argument(help="Where to write it.")] = Path("scenario.toml"),
    like: Annotated[
        str | None, typer.Option("--from", metavar="NAME", help="Copy this built-in scenario.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Write a commented starter scenario."""
    from ...scenario.builtin import write_starter
    from ..output import print_json

    path = write_starter(file, like)
    if as_json:
        print_json({"path": str(path)})
    else:
        print(f"Wrote {path}. Edit it, then try: agenda-sim run {shlex.quote(str(path))}")
