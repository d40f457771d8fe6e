"""ACCEL: level replay that also edits its levels, after Parker-Holder et al. (2022)."""

from pydantic import Field

from agenda_sim.engine.agenda import Agenda
from agenda_sim.policies import plr
from agenda_sim.policies._offer import Offer
from agenda_sim.policies._teacher import Choice, Lesson, highest, teach
from agenda_sim.tasks.task import Task


class Options(plr.Options):
    """The keys of `[agenda.options]` that `accel` reads: those of `plr`, and these."""

    edit_share: float = Field(default=0.5, ge=0, le=1)
    """The share of replays that give way to an edit of their level."""
    map_share: float = Field(default=0.5, ge=0, le=1)
    """The share of edits that change the map. The others change one feature by a small step."""


@Options.declared()
def accel(agenda: Agenda) -> None:
    """Start from the easiest level, replay those with a large TD error, and edit them."""
    options = Options.of(agenda)
    teach(agenda, Evolution(agenda, Offer(agenda), options), options)


class Evolution:
    """Level replay, in which a replayed level has children that differ a little from it."""

    def __init__(self, agenda: Agenda, offer: Offer, options: Options) -> None:
        self._agenda, self._offer, self._options = agenda, offer, options
        self._replay = plr.LevelReplay(offer, agenda.rng, options)

    def choose(self, count: int) -> Choice:
        offer, buffer = self._offer, self._replay.buffer
        if not buffer:
            levels = [offer.level_of(offer.easiest) for _ in range(count)]
            return Choice(levels, "the easiest level, from which the others will grow")
        replays = self._replay.replays(count)
        new = self._replay.new_levels(count - len(replays))
        edits = int(self._agenda.rng.binomial(len(replays), self._options.edit_share))
        levels = [*map(self._edited, replays[:edits]), *replays[edits:], *new]
        reason = (
            f"{len(replays) - edits} levels again, for a large TD error or a long wait; "
            f"{edits} small edits of such levels; {len(new)} new"
        )
        return Choice(levels, reason, highest(buffer.levels, buffer.scores))

    def learn(self, lesson: Lesson) -> None:
        self._replay.learn(lesson)

    def _edited(self, level: Task) -> Task:
        """A level near `level`. Where the scenario lists every level, it is one of those."""
        offer, rng = self._offer, self._agenda.rng
        on_map = offer.is_endless and (not offer.axes or rng.random() < self._options.map_share)
        if on_map and (edited := self._agenda.edit_task(level)):
            return edited
        notches = offer.notches_of(level)
        if offer.axes:
            axis, step = int(rng.random() * len(notches)), 1 if rng.random() < 0.5 else -1
            notches[axis] += step if 0 <= notches[axis] + step < offer.notches[axis] else -step
        near = offer.task_in(notches)
        return level if near is None else offer.level_of(near)
