"""The command line, as `python -m agenda_sim`."""

from .cli.app import main

main()
