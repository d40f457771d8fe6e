"""The `agenda-sim` command. Each module of `commands` is a subcommand."""

import atexit
import gc
import importlib
import io
import pkgutil
import sys
from typing import Annotated

import typer

from ..analysis.encoding import SPELL_OUT
from ..errors import AgendaSimError
from . import commands, stdout

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)

for module in pkgutil.iter_modules(commands.__path__):
    app.command(module.name)(importlib.import_module(f"{commands.__name__}.{module.name}").command)


@app.callback(invoke_without_command=True)
def _home(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Simulate agents that choose their own training tasks.

    With no command, open the terminal UI on a scenario picker.
    """
    if version:
        from importlib import metadata

        print("agenda-sim", metadata.version("agenda-sim"))
        raise typer.Exit
    if context.invoked_subcommand is None:
        from .commands.tui import command

        command()


def main() -> None:
    """Run the command, and show any mistake as a plain message."""
    atexit.register(gc.freeze)  # or collecting Numba's objects would delay the exit
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=SPELL_OUT)
    try:
        app(prog_name="agenda-sim")
    except AgendaSimError as error:
        typer.echo(f"error: {error}", err=True)
        sys.exit(2)
    except MemoryError as error:
        from ..tasks.user_code import out_of_memory

        typer.echo(f"error: {out_of_memory(error)}", err=True)
        sys.exit(2)
    finally:
        stdout.release()
