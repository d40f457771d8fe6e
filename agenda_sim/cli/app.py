"""The `agenda-sim` command. Each module of `commands` is a subcommand."""

import importlib
import pkgutil
import sys

import typer

from ..errors import AgendaSimError
from . import commands

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)

for module in pkgutil.iter_modules(commands.__path__):
    app.command(module.name)(importlib.import_module(f"{commands.__name__}.{module.name}").command)


@app.callback(invoke_without_command=True)
def _home(context: typer.Context) -> None:
    """Simulate agents that choose their own training tasks.

    With no command, open the terminal UI on a scenario picker.
    """
    if context.invoked_subcommand is None:
        from .commands.tui import command

        command()


def main() -> None:
    try:
        app(prog_name="agenda-sim")
    except AgendaSimError as error:
        typer.echo(f"error: {error}", err=True)
        sys.exit(2)
