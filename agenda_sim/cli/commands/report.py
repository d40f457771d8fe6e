"""The `report` command."""

from pathlib import Path
from typing import Annotated

import typer

from ..options import Json


def command(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="The folder of `compare --out`, or a recording.")
    ],
    style: Annotated[
        str | None,
        typer.Option(metavar="NAME|FILE", help="A Matplotlib style for the figures."),
    ] = None,
    figure_format: Annotated[
        str, typer.Option("--format", metavar="pdf|svg|png", help="The figures' format.")
    ] = "pdf",
    as_json: Json = False,
) -> None:
    """Write a report in HTML, PDF, LaTeX and CSV."""
    from ...analysis.report.report import write_report
    from ..output import out, print_json

    paths = [str(path) for path in write_report(folder.expanduser(), style, figure_format)]
    if as_json:
        print_json({"page": paths[0], "files": paths})
    else:
        out.print("\n".join(paths), soft_wrap=True)
