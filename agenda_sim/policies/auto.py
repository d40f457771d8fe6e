"""The recommended policy: the walker, on whichever kind of source fits the scenario."""

from collections.abc import Sequence
from functools import partial

from agenda_sim.engine.agenda import Agenda
from agenda_sim.engine.needs import needs
from agenda_sim.policies._frontier import Frontier
from agenda_sim.policies._own_states import OwnStates
from agenda_sim.policies._stages import Rounds, Stage, Stages
from agenda_sim.policies._walker import walker
from agenda_sim.tasks.task import Task

_SOURCE_SHARE = 0.25
"""No source gets more than this share of the budget that is left."""
_PATIENCE, _LATER_PATIENCE = 1.5, 4
"""Sources are doubted once the run is so many times as long as they took: at first, and later."""
_SETTLED = 3
"""So many wins in a row that change no greedy action show that learning has stopped."""
_RESTART_SHARE = 0.25
"""Starting anew is too costly once this share of the budget is spent."""


@needs(
    {"learner.transfer": "optimistic", "learner.advice": "never"},
    reads=["agenda.bout_steps", "agenda.epsilon", "agenda.reach", "curriculum", "sources"],
    derived_sources=True,
)
def auto(agenda: Agenda) -> None:
    """Spread through a space of tasks, or make sources from the agent's own states."""
    if agenda.space.is_open:
        walker(agenda, Frontier(agenda))
    else:
        stages = Stages(agenda, _rounds(agenda))
        walker(agenda, stages, stages.why)


def _rounds(agenda: Agenda) -> Rounds:
    """The agent's own states first, then the given sources if those fell short, then the target."""
    cut = [task for task in agenda.pool if task.derived]
    largest = max(target.states for target in agenda.targets)
    smaller = [task for task in agenda.pool if task.states <= largest]
    smaller.sort(key=lambda task: task.states)
    why, learned = "", True
    for target in agenda.targets:
        own = OwnStates(agenda, target)
        why = yield from own.rounds()
        learned &= own.learned
    if not learned and (cut or smaller):
        reason = f"{why}; learn the {'pieces of the target' if cut else 'pool'}, smallest first"
        yield [Stage(task, reason, partial(_learn, agenda, task)) for task in cut or smaller]
        why = "the sources have given what they can"
        if cut and len(agenda.targets) == 1:
            yield from _doubt_the_sources(agenda, why)
    while True:
        yield _on_targets(agenda, why)


def _learn(agenda: Agenda, source: Task) -> bool:
    """Train on `source`, and return whether larger ones are worth trying."""
    rule = dict(agenda.source_rule)
    affordable = 1 + int(_SOURCE_SHARE * (agenda.settings.budget_steps - agenda.steps))
    rule["steps"] = min(rule["steps"], affordable)
    bout = agenda.train(**rule)
    if bout.stop == "cap" and not bout.successes:
        agenda.explain(f"{source.name} was never won, so larger sources will not help")
        return False
    return True


def _doubt_the_sources(agenda: Agenda, why: str) -> Rounds:
    """Pieces of the target can lock in a long way to the goal. If they seem to have, start anew."""
    doubt_after = _PATIENCE * agenda.steps
    while True:
        while agenda.settings.threshold is None or agenda.steps < doubt_after:
            yield _on_targets(agenda, why)
        settle = partial(agenda.train, mastered=_SETTLED)
        yield [Stage(agenda.target, "see whether it has stopped learning", settle)]
        if agenda.steps >= _RESTART_SHARE * agenda.settings.budget_steps:
            return
        restart = partial(agenda.train, steps=agenda.settings.bout_steps, sources=[])
        yield [Stage(agenda.target, "settled short of the threshold, so start anew", restart)]
        doubt_after = _LATER_PATIENCE * agenda.steps


def _on_targets(agenda: Agenda, why: str) -> Sequence[Stage]:
    several = len(agenda.targets) > 1
    mix = dict.fromkeys(agenda.targets, 1) if several else None
    train = partial(agenda.train, steps=agenda.settings.bout_steps, mix=mix)
    return [Stage(agenda.target, f"{why}, so train on the target{'s' * several}", train)]
