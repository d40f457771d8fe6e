"""Prioritized level replay, after Jiang et al. (2021)."""

import numpy as np
from pydantic import Field

from agenda_sim.engine.agenda import Agenda
from agenda_sim.policies._buffer import LevelBuffer
from agenda_sim.policies._offer import Offer
from agenda_sim.policies._teacher import (
    Choice,
    Lesson,
    TeacherOptions,
    Vector,
    draw,
    highest,
    teach,
)
from agenda_sim.tasks.task import Task


class Options(TeacherOptions):
    """The keys of `[agenda.options]` that `plr` reads."""

    replay_share: float = Field(default=0.8, ge=0, le=1)
    """The share of replayed levels, while there are new ones to try."""
    temperature: float = Field(default=1.0, ge=0.01)
    """The paper's β. The lower it is, the more the best ranks are favoured."""
    staleness: float = Field(default=0.3, ge=0, le=1)
    """The paper's ρ: the share of replays that go to the levels left longest."""
    buffer_levels: int = Field(default=100, ge=1, le=100_000)
    """How many levels it remembers, where there is no end of them."""


@Options.declared()
def plr(agenda: Agenda) -> None:
    """Try new levels, and replay those with the largest TD error and those left longest."""
    options = Options.of(agenda)
    teach(agenda, LevelReplay(Offer(agenda), agenda.rng, options), options)


class LevelReplay:
    """A buffer of levels, ranked by the mean absolute TD error of their last episode."""

    def __init__(self, offer: Offer, rng: np.random.Generator, options: Options) -> None:
        self._offer, self._rng, self._options = offer, rng, options
        self.buffer = LevelBuffer(options.buffer_levels if offer.is_endless else len(offer.tasks))
        self._unseen = [offer.tasks[row] for row in rng.permutation(len(offer.tasks))]

    def chances(self) -> Vector:
        """The chance that a replay is of each level of the buffer (the paper's Eq. 1)."""
        scores, staleness = self.buffer.scores, self.buffer.staleness
        # Equal scores share a rank, so a learner that reports no TD error favours no level.
        ranks = len(scores) + 1.0 - np.sort(scores).searchsorted(scores, side="right")
        by_rank = ranks ** (-1 / self._options.temperature)
        share = self._options.staleness if staleness.any() else 0
        return (1 - share) * by_rank / by_rank.sum() + share * staleness / (staleness.sum() or 1)

    def replays(self, count: int) -> list[Task]:
        """The levels to replay among `count` draws. The rest should be new."""
        share = self._options.replay_share
        if not self._offer.is_endless:  # the paper's schedule for a fixed set
            share = max(share, len(self.buffer) / len(self._offer.tasks))
        if not (self.buffer and (wanted := int(self._rng.binomial(count, share)))):
            return []
        return [self.buffer.levels[row] for row in draw(self._rng, self.chances(), wanted)]

    def new_levels(self, count: int) -> list[Task]:
        """Levels that it has not seen."""
        offer, unseen = self._offer, self._unseen
        if offer.is_endless:
            return [offer.level_of(offer.random_task()) for _ in range(count)]
        while len(unseen) > 1 and unseen[-1] in self.buffer:
            unseen.pop()
        ahead = [
            task for task in unseen[: -4 * count - 1 : -1] if task not in self.buffer
        ] or unseen
        return [ahead[turn % len(ahead)] for turn in range(count)]

    def choose(self, count: int) -> Choice:
        replays = self.replays(count)
        new = self.new_levels(count - len(replays))
        reason = f"{len(replays)} levels again, for a large TD error or a long wait; {len(new)} new"
        return Choice(replays + new, reason, highest(self.buffer.levels, self.buffer.scores))

    def learn(self, lesson: Lesson) -> None:
        self.buffer.score(lesson.task, lesson.td_error)
