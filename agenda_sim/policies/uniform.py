"""The simplest teacher."""

from agenda_sim.engine.agenda import Agenda


def uniform(agenda: Agenda) -> None:
    """Train on a task at random, bout after bout."""
    while True:
        agenda.explain("a task at random")
        agenda.move(agenda.tasks[int(agenda.rng.integers(len(agenda.tasks)))])
        agenda.train(steps=agenda.settings.bout_steps)
