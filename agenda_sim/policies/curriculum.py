"""Learning through a curriculum, after Svetlik et al. (2017)."""

from agenda_sim.engine.agenda import Agenda
from agenda_sim.engine.needs import needs


@needs(reads=["curriculum", "sources"])
def curriculum(agenda: Agenda) -> None:
    """Algorithm 1: learn each task of the curriculum after its sources, with their advice."""
    for task in agenda.curriculum.order:
        sources = agenda.curriculum.sources(task)
        advisers = ", ".join(source.name for source in sources)
        agenda.explain(f"next in the curriculum, with advice from {advisers or 'no task'}")
        agenda.move(task)
        stop = {} if task is agenda.target else agenda.source_rule
        agenda.train(sources=sources, **stop)
