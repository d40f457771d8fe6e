"""The simplest teacher: domain randomisation."""

from agenda_sim.engine.agenda import Agenda
from agenda_sim.policies._offer import Offer
from agenda_sim.policies._teacher import Choice, Lesson, TeacherOptions, teach


@TeacherOptions.declared()
def uniform(agenda: Agenda) -> None:
    """Play each episode on a task drawn at random, and on a new layout if it is fresh."""
    teach(agenda, Uniform(Offer(agenda)), TeacherOptions.of(agenda))


class Uniform:
    """A teacher that learns nothing."""

    def __init__(self, offer: Offer) -> None:
        self._offer = offer

    def choose(self, count: int) -> Choice:
        tasks = [self._offer.random_task() for _ in range(count)]
        return Choice(tasks, "every task has the same chance")

    def learn(self, lesson: Lesson) -> None:
        pass
