"""Exploring a task from saved states, after Go-Explore (Ecoffet et al. 2021).

The explorer keeps a copy of each new state, and goes back to it to try the actions that it has not
tried there. It takes real steps, which count as experience, and it teaches the learner nothing.
"""

import random
from array import array
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ..learning.learner import Snapshot
from ..learning.tally import Tally
from ..tasks.domain import Domain
from ..tasks.rules import GOING, WON
from ..tasks.streams import derive_seed
from ..tasks.task import Starts, Task
from .saved_play import Cell, SavedPlay
from .transitions import ENDED, WIN, Transitions

_TRIP_STEPS = 30
_TURN_CHANCE = 0.1
"""A random trip repeats its last action, except with this chance."""
_CANDIDATES = 32
"""A random trip starts from the least visited of so many states."""
_REPEATS = 48
"""Where play may have chance in it, so many steps are taken a second time, to find out."""
_MOST_FLAT_REWARDS, _PAYING_SHARE, _FEWEST_PAYING = 16, 0.05, 3


class Exploration(NamedTuple):
    """What exploring a task has found so far."""

    steps: int = 0
    actions: int = 0
    states: int = 0
    """How many it has saved. They are numbered from 0, which is the first start."""
    way: tuple[int, ...] = ()
    """The states on the best known way from the start to a win. It is empty if none is known."""
    way_cost: float = 0.0
    """The sum of the negative rewards on that way, as a positive number, to compare ways by."""
    step_reward: float = 0.0
    """The most that a step has earned without ending the episode."""
    complete: bool = False
    """Whether every action has been tried in every saved state."""
    has_chance: bool = False
    """Whether one action, or starting again, has been seen to lead to two different states."""
    dense_rewards: bool = False
    """Whether many steps pay, or pay differently, so that rewards can guide a learner."""


class Explorer:
    """The saved states of one task. It raises `AgendaSimError` if the task's cannot be saved."""

    def __init__(self, domain: Domain, task: Task, seed: int) -> None:
        self.task = task
        self.news = ""
        """Why a bout should end now: "won" at the first win, and later "explored" if complete."""
        self._rng = random.Random(derive_seed(seed, f"exploring {task.name}"))
        self._play = SavedPlay(domain, task, self._rng)
        self._actions = range(len(self._play.game.actions))
        self._seen = Transitions(len(self._actions))
        self._numbers: dict[Cell, int] = {}
        self._saved: list[Any] = []
        self._visits = array("i")
        self._open: list[int] = []
        """States that may have untried actions."""
        self._rewards: set[float] = set()
        self._steps = self._paying_steps = 0
        self._best_reward = -float("inf")
        self._number(self._play.reset())
        self._seen.has_chance = self._number(self._play.reset()) != 0
        self._repeats_left = _REPEATS if domain.has_chance(task) else 0
        self._moves = self._every_move()

    def train(self, tally: Tally, steps: int) -> None:
        """Take up to `steps` steps, and return early with any `news`."""
        first, won = self._steps, self._seen.won
        while self._steps < first + steps and not self.news:
            next(self._moves)
            if self._seen.won and not (won and self._seen.untried_count):
                self.news = "explored" if won else "won"
        tally.add_steps(self._steps - first)

    def findings(self) -> Exploration:
        """What it knows now."""
        way, cost = self._seen.best_way()
        paying = self._paying_steps >= max(_FEWEST_PAYING, _PAYING_SHARE * self._steps)
        return Exploration(
            self._steps,
            len(self._actions),
            len(self._saved),
            way if len(way) <= self._play.game.step_cap else (),
            cost,
            self._best_reward if self._rewards else 0.0,
            not self._seen.untried_count,
            self._seen.has_chance,
            paying or len(self._rewards) > _MOST_FLAT_REWARDS,
        )

    def starts(self, states: Sequence[int], step_cap: int | None, drop_optimism: bool) -> Starts:
        """These states as the starts of a task, whose episodes are no longer than the base's."""
        longest = self._play.game.step_cap
        return Starts(
            self.task,
            tuple(self._saved[state] for state in states),
            min(step_cap or longest, longest),
            self._best_reward if self._rewards and drop_optimism else None,
            min(1.0, self.depth(states[0]) / (len(self._seen.best_way()[0]) or longest)),
        )

    def depth(self, state: int) -> int:
        """How many steps the best known way from the start to `state` has."""
        return self._seen.depth(state)

    @property
    def state_count(self) -> int:
        return len(self._saved)

    def snapshot(self, overlay: bool) -> Snapshot:
        return Snapshot(self._play.game.picture(self._play.state), task=self.task.name)

    def _every_move(self) -> Iterator[None]:
        """Trip after trip, for ever. It yields after each action."""
        while True:
            yield from self._try_untried() if self._seen.untried_count else self._wander()

    def _try_untried(self) -> Iterator[None]:
        """Go back to an open state, and take untried actions for as long as there are any."""
        at = self._rng.randrange(len(self._open))
        state = self._open[at]
        if self._seen.untried(state):
            self._play.restore(self._saved[state])
        else:
            self._open[at] = self._open[-1]
            self._open.pop()
        while state >= 0 and (untried := self._seen.untried(state)):
            before, action = state, self._rng.choice(untried)
            state = self._step(before, action)
            yield
            if self._repeats_left and not self._seen.has_chance:
                self._repeats_left -= 1
                self._play.restore(self._saved[before])
                state = self._step(before, action)
                yield

    def _wander(self) -> Iterator[None]:
        """Play at random from a seldom visited state. Chance, or states that look alike, may
        have hidden where an action can lead."""
        candidates = self._rng.choices(range(len(self._saved)), k=_CANDIDATES)
        state = min(candidates, key=self._visits.__getitem__)
        self._play.restore(self._saved[state])
        action = self._rng.choice(self._actions)
        for _ in range(_TRIP_STEPS):
            if self._rng.random() < _TURN_CHANCE:
                action = self._rng.choice(self._actions)
            self._visits[state] += 1
            state = self._step(state, action)
            yield
            if state < 0:
                return

    def _step(self, state: int, action: int) -> int:
        reward, outcome, frames, cell = self._play.step(action)
        self._steps += frames
        if outcome == GOING:
            self._paying_steps += reward > 0
            self._best_reward = max(self._best_reward, reward)
            if len(self._rewards) <= _MOST_FLAT_REWARDS:
                self._rewards.add(reward)
        after = self._number(cell) if outcome == GOING else WIN if outcome == WON else ENDED
        self._seen.add(state, action, reward, after)
        return after

    def _number(self, cell: Cell) -> int:
        """The number of the present state. A new one is saved, unless memory is full."""
        if (number := self._numbers.get(cell)) is None:
            if self._play.is_full:
                return ENDED
            self._numbers[cell] = number = len(self._saved)
            self._saved.append(self._play.save())
            self._visits.append(0)
            self._open.append(number)
            self._seen.add_state()
        return number
