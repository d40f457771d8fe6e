"""The baseline: no source tasks."""

from agenda_sim.engine.agenda import Agenda
from agenda_sim.engine.needs import needs
from agenda_sim.policies._targets import train_on_targets


@needs(reads=[])
def scratch(agenda: Agenda) -> None:
    """Train on the target alone, or equally on all targets."""
    train_on_targets(agenda)
