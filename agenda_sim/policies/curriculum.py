"""Learning through a curriculum, after Svetlik et al. (2017)."""

from agenda_sim.engine.agenda import Agenda
from agenda_sim.engine.needs import needs
from agenda_sim.policies._targets import train_on_targets


@needs(reads=["curriculum", "sources"])
def curriculum(agenda: Agenda) -> None:
    """Algorithm 1: learn each task of the curriculum after its sources, with their advice."""
    for task in agenda.curriculum.order:
        sources = agenda.curriculum.sources(task)
        advisers = ", ".join(source.name for source in sources)
        agenda.explain(f"next in the curriculum, with advice from {advisers or 'no task'}")
        if task is agenda.target:
            train_on_targets(agenda, sources=sources)
        else:
            agenda.move(task)
            agenda.train(sources=sources, **agenda.source_rule)
