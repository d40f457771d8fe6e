"""Sampling for learnability, after Rutherford et al. (2024)."""

import numpy as np
from pydantic import Field

from agenda_sim.engine.agenda import Agenda
from agenda_sim.policies._buffer import LevelBuffer
from agenda_sim.policies._offer import Offer
from agenda_sim.policies._teacher import Choice, Lesson, TeacherOptions, draw, highest, teach
from agenda_sim.tasks.task import Task


class Options(TeacherOptions):
    """The keys of `[agenda.options]` that `learnability` reads."""

    random_share: float = Field(default=0.5, ge=0, le=1)
    """The share of random levels."""
    buffer_levels: int = Field(default=1_000, ge=1, le=100_000)
    """How many levels it remembers, where there is no end of them."""
    best_levels: int = Field(default=8, ge=1)
    """How many of the most learnable levels get the rest of the training."""
    trial_episodes: int = Field(default=4, ge=1, le=1_000)
    """How often a new level is played, and about how many episodes a success rate remembers."""


@Options.declared()
def learnability(agenda: Agenda) -> None:
    """Train half on random levels, and half on those that are won about half of the time."""
    options = Options.of(agenda)
    teach(agenda, Learnability(Offer(agenda), agenda.rng, options), options)


class Learnability:
    """Choice by p(1 − p), where p is a level's recent success rate.

    The authors estimate p with extra episodes. Here every step counts, so the random half of
    training does that job: it stays on each new level for a few episodes.
    """

    def __init__(self, offer: Offer, rng: np.random.Generator, options: Options) -> None:
        self._offer, self._rng, self._options = offer, rng, options
        self.buffer = LevelBuffer(options.buffer_levels if offer.is_endless else len(offer.tasks))
        self._counts: dict[Task, tuple[float, float]] = {}
        """The wins and the tries of each level, in which old episodes have faded."""
        self._on_trial: dict[Task, int] = {}
        """New levels, with the episodes that each has still to play."""

    def choose(self, count: int) -> Choice:
        scores = self.buffer.scores
        if not scores.any():
            reason = "no level is both won and lost yet, so levels at random"
            return Choice(self._random_levels(count), reason)
        randoms = int(self._rng.binomial(count, self._options.random_share))
        best = (-scores).argsort(kind="stable")[: self._options.best_levels]
        rows = best[draw(self._rng, scores[best], count - randoms)].tolist()
        levels = [self.buffer.levels[row] for row in rows] + self._random_levels(randoms)
        reason = f"{len(rows)} levels won about half of the time, by p(1 − p); {randoms} at random"
        return Choice(levels, reason, highest(self.buffer.levels, scores))

    def learn(self, lesson: Lesson) -> None:
        level, fade = lesson.task, (1 - 1 / (1 + self._options.trial_episodes)) ** lesson.episodes
        wins, tries = self._counts.get(level, (0.0, 0.0))
        wins, tries = fade * wins + lesson.success * lesson.episodes, fade * tries + lesson.episodes
        self._counts[level] = wins, tries
        if self._on_trial.get(level, 0) > lesson.episodes:
            self._on_trial[level] -= lesson.episodes
            return
        self._on_trial.pop(level, None)
        if dropped := self.buffer.score(level, wins / tries * (1 - wins / tries)):
            del self._counts[dropped]

    def _random_levels(self, count: int) -> list[Task]:
        offer = self._offer
        if not offer.is_endless:
            return [offer.random_task() for _ in range(count)]
        for _ in range(count - len(self._on_trial)):
            self._on_trial[offer.level_of(offer.random_task())] = self._options.trial_episodes
        waiting = list(self._on_trial)
        return [waiting[turn % len(waiting)] for turn in range(count)]
