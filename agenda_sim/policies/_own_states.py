"""Sources made from the agent's own states: explore until a win, then start ever further back.

See Go-Explore (Ecoffet et al. 2021) and reverse curricula (Florensa et al. 2017).
"""

import math
from collections.abc import Callable, Generator, Sequence
from functools import partial

from agenda_sim.engine.agenda import Agenda
from agenda_sim.engine.exploration import Exploration
from agenda_sim.policies._stages import Rounds, Stage
from agenda_sim.tasks.task import Task

_FIRST_LOOK_STEPS = 16
_LONG_STEPS = 8_000
"""Once exploring has taken so long, the learner gets turns on the target too. Where its own
optimism explores well, it gets this long first."""
_EXPLORING_SHARE, _MOST_EXPLORING_STEPS = 1 / 3, 5_000_000
"""Exploring stops at this share of the budget, or after so many steps."""
_HOPELESS = 4
"""Without chance, exploring stops after so many steps for each known state and action."""
_SHORTENING = 4
"""After the first win, it looks for a shorter way for as long as so many quick passes take."""
_FIRST_TRIES, _MORE_TRIES, _MOST_TRIES = 2, 4, 32
"""In a quick pass, a start gets so many steps for each action: at first, times more, at most."""
_TRIAL_PASSES = 6
"""With chance, a trial on the target is as long as so many quick passes."""
_MOST_STARTS = 300
_SLOW_STARTS, _SLOW_WINS, _SLOW_EPISODES = 6, 2, 60
"""A slow pass has so many tasks. It leaves each after so many wins, or so many episodes."""
_SLACK = 5
"""An episode of a slow pass may be this many times as long as the rest of the way."""
_LEARNED, _LEARNED_WITH_CHANCE = 0.5, 0.9
"""A learner that wins this share of the target's episodes needs no more help in finding wins."""
_BACK_AT_THE_START = "the starts have come back to the real one"

Search = Generator[Sequence[Stage], None, str]
"""Rounds, and then the reason why there are no more."""


class OwnStates:
    """The part of `auto`'s plan that makes sources for one target."""

    def __init__(self, agenda: Agenda, target: Task) -> None:
        self.learned = False
        """Whether the learner now finds wins by itself, or each of several targets was taught."""
        self._found = Exploration()
        self._agenda = agenda
        self._target = target
        self._alone = len(agenda.targets) == 1
        self._success_rate = 0.0
        """That of the last bout on the target."""

    def rounds(self) -> Search:
        """All that it has to do."""
        if not self._agenda.can_explore(self._target):
            return "states cannot be saved here"
        if why_not := (yield from self._find_a_way()):
            return why_not
        yield from self._teach_the_way()
        if not self._alone:
            self.learned = True
            return "it has gone back along a way to each win"
        yield from self._follow_up_with_chance() if self._found.has_chance else self._follow_up()
        self.learned = self._success_rate > 0
        return f"it wins {self._success_rate:.0%} from the real start"

    def _find_a_way(self) -> Search:
        """Explore until a way to win is known. If it gives up, it says why."""
        while True:
            steps = max(_FIRST_LOOK_STEPS, self._found.steps)
            saved = f"{self._found.states:,} saved states" if self._found.steps else "the start"
            reason = f"no win is known yet; try new actions from {saved}"
            yield self._exploring(steps, reason)
            if self._found.dense_rewards:
                return "rewards come all along the way"
            if self._found.way:
                return ""
            pairs = self._found.states * self._found.actions
            hopeless = not self._found.has_chance and self._found.steps > _HOPELESS * pairs
            if hopeless or not self._exploring_steps_left():
                return f"exploring found no win in {self._found.steps:,} steps"
            turn = self._found.steps // 16 if self._found.steps >= _LONG_STEPS else 0
            if self._needs_optimism and self._agenda.steps < _LONG_STEPS:
                turn = _LONG_STEPS
            if self._alone and turn:
                yield self._trial(turn, "see whether the learner wins without help")
                if self._success_rate:
                    self.learned = True
                    return "the learner wins without help"

    def _teach_the_way(self) -> Rounds:
        """Look a little for a shorter way, and then go back along the best one."""
        found = self._found
        if not (found.complete or self._needs_optimism) and self._exploring_steps_left():
            reason = f"found a win {len(self._found.way)} steps away; look for a shorter way"
            yield self._exploring(_SHORTENING * self._pass_steps(_FIRST_TRIES), reason)
        trained = self._agenda.steps > self._found.steps
        yield self._quick_pass(_FIRST_TRIES, forget=trained and not self._needs_optimism)

    def _follow_up(self) -> Rounds:
        """Try the target, and go over the way again for as long as that may help."""
        tries = _FIRST_TRIES
        while True:
            yield self._trial(self._pass_steps(tries), _BACK_AT_THE_START)
            known, learned = self._found, self._success_rate >= _LEARNED
            wants_more = self._agenda.settings.threshold is not None  # as the run has not ended
            if wants_more and not known.complete and self._exploring_steps_left():
                steps = max(known.steps // 2, self._agenda.steps - known.steps)
                yield self._exploring(steps, "short of the threshold; look for a better way")
                if self._found.way_cost < known.way_cost:
                    yield self._quick_pass(tries, forget=True)
                if learned or self._found.way_cost < known.way_cost:
                    continue
            if tries >= _MOST_TRIES or (learned and not wants_more):
                break
            tries *= _MORE_TRIES
            yield self._quick_pass(tries, forget=learned)
        if not learned:
            yield from self._slow_pass(forget=False)

    def _follow_up_with_chance(self) -> Rounds:
        """Chance leads off the way, so the learner needs time to learn what lies beside it."""
        for wanted in () if self._needs_optimism else (_LEARNED / 2, _LEARNED_WITH_CHANCE):
            yield self._trial(_TRIAL_PASSES * self._pass_steps(_FIRST_TRIES), _BACK_AT_THE_START)
            if self._success_rate >= _LEARNED_WITH_CHANCE:
                return
            if self._success_rate < wanted:
                break
        yield from self._slow_pass(forget=not self._needs_optimism)

    def _quick_pass(self, tries: int, forget: bool) -> list[Stage]:
        """Episodes of one step from each state of the way, the last first. A table needs no more,
        as it learns the value of each state from that of the next."""
        width = math.ceil(len(self._found.way) / _MOST_STARTS)
        train = partial(self._agenda.train, steps=tries * self._found.actions * width**2)
        stages = [
            Stage(task, f"start {left} from the win, just before the part that it knows", train)
            for left, task in self._starts(width, lambda _: width, not self._needs_optimism)
        ]
        if forget and self._alone:
            reason = "start next to the win, and forget values that would lead off the way"
            stages[0] = Stage(stages[0].task, reason, partial(train, sources=[]))
        return stages

    def _slow_pass(self, forget: bool) -> Rounds:
        """Whole episodes, from starts that move back only once they are won."""
        width = math.ceil(len(self._found.way) / _SLOW_STARTS)
        won = f"won {self._success_rate:.0%} from the real start"
        stages = [
            Stage(task, f"{won}; play whole episodes from {left} before the win", self._win_here)
            for left, task in self._starts(width, lambda left: _SLACK * left, False)
        ]
        if forget:
            reason = f"{won}; one way is not enough, so start anew with whole episodes"
            stages[0] = Stage(stages[0].task, reason, partial(self._win_here, sources=[]))
        yield stages
        yield self._trial(self._agenda.settings.bout_steps, _BACK_AT_THE_START)

    def _win_here(self, sources: Sequence[Task] | None = None) -> bool:
        wins = episodes = 0
        while wins < _SLOW_WINS and episodes < _SLOW_EPISODES:
            bout = self._agenda.train(episodes=_SLOW_WINS - wins, sources=sources)
            sources = None
            wins, episodes = wins + bout.successes, episodes + max(1, bout.episodes)
        return wins > 0

    def _starts(
        self, width: int, cap_steps: Callable[[int], int], drop_optimism: bool
    ) -> list[tuple[int, Task]]:
        """A task for each stretch of the way, with its steps to the win. The nearest is first."""
        way, add = self._found.way, partial(self._agenda.add_start, drop_optimism=drop_optimism)
        stretches = [(len(way) - at, way[at : at + width]) for at in range(0, len(way), width)]
        tasks = [(left, add(states, self._target, cap_steps(left))) for left, states in stretches]
        return tasks[::-1]  # added from the start onwards, they form a chain in the graph

    @property
    def _needs_optimism(self) -> bool:
        """With chance, one way is not enough. If steps cost, that is what drives a learner on."""
        return self._found.has_chance and self._found.step_reward < 0

    def _pass_steps(self, tries: int) -> int:
        return tries * self._found.actions * len(self._found.way)

    def _exploring_steps_left(self) -> int:
        share = _EXPLORING_SHARE / len(self._agenda.targets) * self._agenda.settings.budget_steps
        return max(0, min(int(share), _MOST_EXPLORING_STEPS) - self._found.steps)

    def _exploring(self, steps: int, reason: str) -> list[Stage]:
        def explore() -> None:
            self._found = self._agenda.explore(max(1, min(steps, self._exploring_steps_left())))

        return [Stage(self._target, reason, explore)]

    def _trial(self, steps: int, reason: str) -> list[Stage]:
        def train() -> None:
            self._success_rate = self._agenda.train(steps=steps).success_rate

        return [Stage(self._target, reason, train)]
