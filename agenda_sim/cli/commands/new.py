import shlex
from pathlib import Path
from typing import Annotated

import typer


def command(
    file: Annotated[Path, typer.Argument(help="Where to write it.")] = Path("scenario.toml"),
    like: Annotated[
        str | None, typer.Option("--from", metavar="NAME", help="Copy this built-in scenario.")
    ] = None,
) -> None:
    """Write a commented starter scenario."""
    from ...experiments.builtin import write_starter

    path = write_starter(file, like)
    print(f"Wrote {path}. Edit it, then try: agenda-sim run {shlex.quote(str(path))}")
