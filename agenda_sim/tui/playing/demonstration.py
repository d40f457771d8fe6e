"""The present agent at play, without learning, in a game state that the run knows nothing of."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

from ...learning.learner import Learner, Snapshot
from ...scenario.scenario import Scenario
from ...tasks.domain import Domain
from ...tasks.streams import derive_seed
from ...tasks.task import Task
from ..text.wording import GAP
from .episode import WON, Move, play_episode
from .sight import Sight

_FRAMES_AT_THE_END = 15
_PATH_LENGTH = 40


class LevelSet(NamedTuple):
    """A target or a test: levels on which the agent is evaluated."""

    name: str
    levels: tuple[Task, ...]
    is_test: bool = False

    @property
    def held_out(self) -> bool:
        """Whether it is a test, or is laid out from seeds that training never uses."""
        return self.is_test or self.levels[0].fresh


def level_sets(scenario: Scenario) -> list[LevelSet]:
    """The targets, and then the tests."""
    targets = [LevelSet(task.name, (task,)) for task in scenario.targets]
    return targets + [LevelSet(test.name, test.levels, is_test=True) for test in scenario.tests]


class Demonstration:
    """Endless episodes of the agent, which take the sets of levels in turn."""

    def __init__(self, sets: Sequence[LevelSet], seed: int) -> None:
        self.sets = sets
        self._seed = seed
        self._sights: Iterator[Sight] | None = None

    def advance(self, learner: Learner, domain: Domain) -> Sight:
        """Take one step. Call it on the run's thread, while the learner is not training."""
        sights, self._sights = self._sights or self._episodes(learner, domain), None
        sight = next(sights)  # after an error, the next call starts anew
        self._sights = sights
        return sight

    def _episodes(self, learner: Learner, domain: Domain) -> Iterator[Sight]:
        wins = 0
        for number in count():
            turn, place = divmod(number, len(self.sets))
            chosen = self.sets[place]
            task = chosen.levels[turn % len(chosen.levels)].for_evaluation
            seed = derive_seed(self._seed, f"demonstration/{number}")
            # A user's environment may lay out the same level whatever its seed.
            unseen = chosen.is_test or (chosen.held_out and domain.self_contained)
            title = chosen.name + " (unseen)" * unseen
            tally = f"{GAP}{wins}/{number} won" * bool(number)
            for sight in _sights(title + tally, play_episode(learner, domain, task, seed)):
                yield sight
            wins += sight.note == WON
            sight = sight._replace(task=f"{title}{GAP}{wins}/{number + 1} won")
            yield from [sight] * _FRAMES_AT_THE_END


def _sights(title: str, moves: Iterator[Move]) -> Iterator[Sight]:
    """The moves of one episode, with its totals and the path taken."""
    steps, earned, left = 0, 0.0, None
    path: dict[tuple[int, int], str] = {}
    for move in moves:
        steps, earned = steps + move.frames, earned + move.reward
        if left and left != move.picture.focus:
            path.pop(left, None)
            path[left] = move.glyph
        left, path = move.picture.focus, dict(list(path.items())[-_PATH_LENGTH:])
        yield Sight(title, Snapshot(move.picture, steps, earned), move.ending, False, path.copy())
