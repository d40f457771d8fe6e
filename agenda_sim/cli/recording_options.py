"""Arguments of the commands that take a recording."""

from typing import Annotated

import typer

Trust = Annotated[
    bool,
    typer.Option(
        "--trust", help="Let a recording run the code that it names, such as your own env."
    ),
]
