"""A hand-made list of sources."""

from ..engine.agenda import Agenda
from ..errors import AgendaSimError


def sequence(agenda: Agenda) -> None:
    """Learn the tasks of `agenda.sequence` in order, then the target, carrying knowledge along."""
    tasks = [agenda.task(name) for name in agenda.settings.sequence]
    if not tasks:
        raise AgendaSimError("the sequence policy needs a list of tasks", ("agenda", "sequence"))
    if tasks[-1] is agenda.target:
        tasks.pop()
    for task in tasks:
        agenda.move(task)
        agenda.train(**agenda.source_rule)
    agenda.move(agenda.target)
    agenda.train()
