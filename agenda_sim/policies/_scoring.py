"""A bout that can be scored, for the policies that choose by return."""

from agenda_sim.engine.agenda import Agenda
from agenda_sim.engine.events import Bout


def scored_bout(agenda: Agenda) -> tuple[Bout, float]:
    """Train here for `bout_steps`, or on to the end of an episode, and give the mean return too."""
    bout = agenda.train(steps=agenda.settings.bout_steps)
    while bout.mean_return is None:  # the bout was shorter than an episode
        bout = agenda.train(episodes=1)
    return bout, bout.mean_return
