"""Automatic domain randomisation, after Akkaya et al. (2019) and TeachMyAgent."""

from typing import Self

import numpy as np
from pydantic import Field, model_validator

from agenda_sim.engine.agenda import Agenda
from agenda_sim.errors import AgendaSimError
from agenda_sim.policies._offer import TRIES, Offer
from agenda_sim.policies._teacher import Choice, Lesson, TeacherOptions, Vector, teach
from agenda_sim.tasks.task import Task

_OUTWARDS = np.array([[-1], [1]])
"""The way in which a low bound and a high bound widen the box."""
_DRAWS_KEPT = 4_096


class Options(TeacherOptions):
    """The keys of `[agenda.options]` that `adr` reads."""

    boundary_share: float = Field(default=0.5, ge=0, le=1)
    """The share of tasks that lie on a side of the box."""
    boundary_episodes: int = Field(default=10, ge=1)
    """How many episodes on a side decide whether it moves."""
    widen_at: float = Field(default=0.7, gt=0, le=1)
    """A side moves out when its success rate is at least this."""
    narrow_at: float = Field(default=0.1, ge=0, lt=1)
    """A side moves in when its success rate is at most this."""

    @model_validator(mode="after")
    def _check_order(self) -> Self:
        if self.narrow_at >= self.widen_at:
            raise AgendaSimError(f"should be below widen_at, {self.widen_at}", ("narrow_at",))
        return self


@Options.declared()
def adr(agenda: Agenda) -> None:
    """Draw tasks from a box that starts at the easiest, and widens wherever its side is won."""
    options = Options.of(agenda)
    teach(agenda, Box(Offer(agenda), agenda.rng, options), options)


class Box:
    """The paper's Algorithm 1. `bounds` has a row of low notches and a row of high ones."""

    def __init__(self, offer: Offer, rng: np.random.Generator, options: Options) -> None:
        self._offer, self._rng, self._options = offer, rng, options
        self._start = offer.notches_of(offer.easiest)
        self.bounds = np.array([self._start, self._start])
        widest = np.array([np.zeros_like(self._start), offer.notches - 1])
        self._least, self._most = (
            np.array([widest[0], self._start]),
            np.array([self._start, widest[1]]),
        )
        self._sides = np.argwhere(self._least < self._most).tolist()
        """The row and the axis of each bound that can move."""
        self._wins, self._tries = np.zeros_like(self.bounds), np.zeros_like(self.bounds)
        self._drawn_at: dict[Task, Vector] = {}
        """A point with no task of its own gets the nearest, whose results count for that point."""

    def choose(self, count: int) -> Choice:
        covered = (self.bounds[1] - self.bounds[0] + 1) / self._offer.notches
        reason = "tasks from a box that widens where it is won (the share of each range inside it)"
        values = dict(zip(self._offer.axes, covered.tolist(), strict=True))
        return Choice([self._draw() for _ in range(count)], reason, values)

    def learn(self, lesson: Lesson) -> None:
        if (notches := self._drawn_at.get(lesson.task)) is None:
            return
        episodes = lesson.episodes * (self.bounds == notches)
        self._tries += episodes
        self._wins += episodes * lesson.success
        if (full := self._tries >= self._options.boundary_episodes).any():
            rates = self._wins / np.maximum(self._tries, 1)
            steps = 1 * (rates >= self._options.widen_at) - (rates <= self._options.narrow_at)
            self.bounds = (self.bounds + full * steps * _OUTWARDS).clip(self._least, self._most)
            self._wins[full] = self._tries[full] = 0

    def _draw(self) -> Task:
        (low, high), rng = self.bounds, self._rng
        for _ in range(TRIES):
            notches = low + np.floor(rng.random(len(low)) * (high - low + 1))
            if self._sides and rng.random() < self._options.boundary_share:
                row, axis = self._sides[int(rng.random() * len(self._sides))]
                notches[axis] = self.bounds[row, axis]
            if task := self._offer.task_in(notches):
                break
        else:
            task, notches = self._offer.easiest, self._start
        self._drawn_at.pop(task, None)
        self._drawn_at[task] = notches
        if len(self._drawn_at) > _DRAWS_KEPT:
            del self._drawn_at[next(iter(self._drawn_at))]
        return task
