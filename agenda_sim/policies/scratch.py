"""The baseline: no source tasks."""

from ..engine.agenda import Agenda


def scratch(agenda: Agenda) -> None:
    """Train on the target alone."""
    agenda.move(agenda.target)
    agenda.train()
