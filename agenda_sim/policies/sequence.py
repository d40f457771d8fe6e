"""A hand-made list of sources."""

from collections.abc import Iterable

from agenda_sim.engine.agenda import Agenda
from agenda_sim.engine.needs import needs
from agenda_sim.errors import AgendaSimError
from agenda_sim.policies._targets import train_on_targets
from agenda_sim.tasks.task import Task


@needs(reads=["agenda.sequence", "sources"])
def sequence(agenda: Agenda) -> None:
    """Learn the tasks of `agenda.sequence` in order, then the targets, carrying knowledge along."""
    tasks = [agenda.task(name) for name in agenda.settings.sequence]
    if not tasks:
        raise AgendaSimError("the sequence policy needs a list of tasks", ("agenda", "sequence"))
    learn_in_order(agenda, tasks[:-1] if tasks[-1:] == list(agenda.targets) else tasks)


def learn_in_order(agenda: Agenda, sources: Iterable[Task | str]) -> None:
    """Learn each of `sources` by the scenario's rule, and then train on the targets."""
    for task in sources:
        agenda.move(task)
        agenda.train(**agenda.source_rule)
    train_on_targets(agenda)
