"""The baseline: no source tasks."""

from agenda_sim.engine.agenda import Agenda
from agenda_sim.engine.needs import needs


@needs(reads=[])
def scratch(agenda: Agenda) -> None:
    """Train on the target alone."""
    agenda.move(agenda.target)
    agenda.train()
