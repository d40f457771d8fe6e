"""The evaluator: free checks of the targets and the tests, which no policy can reach."""

import math
import sys
from collections.abc import Sequence
from statistics import fmean

import msgspec

from ..errors import AgendaSimError
from ..learning import interrupts
from ..learning.learner import Evaluation, Learner, LevelEvaluating, Sampling
from ..learning.tally import NEVER
from ..tasks.streams import derive_seed
from ..tasks.task import Task
from . import events
from .confirmation import Sample, confirm
from .curves import next_point
from .plan import Plan

_CHECKS_PER_DOUBLING = 256
"""A long run is checked less often, which makes it at most 0.4% too long."""
_TESTS_PER_DOUBLING = 4


class Spread(msgspec.Struct):
    """How much a target's returns have varied."""

    lowest: float
    highest: float
    deviation: float = 0.0


class Schedule(msgspec.Struct):
    """The evaluator's state. Checks are timed by `Evaluator._clock`, and tests by total steps."""

    target_steps: int = 0
    next_check: int = 0
    next_shown_check: int = 0
    next_test: int = 0
    last_shown_check: int = -1
    last_test: int = -1
    confirmations: int = 0
    arrived: list[str] = []
    spreads: dict[str, Spread] = {}


class Evaluator:
    """The judge of a run. It draws the curves of the targets and tests, and detects the threshold.

    Its episodes cost no steps and have seeds of their own, so they never change what is learned.
    """

    def __init__(self, plan: Plan, learner: Learner, seed: int, emit: events.Listener) -> None:
        self.schedule = Schedule(next_test=0 if plan.tests else NEVER)
        self.reached = False
        self._plan = plan
        self._learner = learner
        self._seed = seed
        self._first_seed = derive_seed(seed, "evaluation")
        self._emit = emit
        self._has_chance: dict[Task, bool] = {}
        self._always = plan.evaluation.during == "all"

    def switch_off(self) -> None:
        """Evaluate nothing, for a learner that has no policy to play."""
        arrived = [target.name for target in self._plan.graph.targets]
        self.schedule = Schedule(next_check=NEVER, next_test=NEVER, arrived=arrived)

    def steps_allowed(self, steps: int, on_target: bool) -> int:
        """How long training may go on before an evaluation is due."""
        allowed = self.schedule.next_test - steps
        if self._always or on_target:
            return min(allowed, self.schedule.next_check - self._clock(steps))
        return allowed

    def arrive(self, steps: int, targets: Sequence[Task]) -> None:
        """Measure the jump start on those of `targets` that have had no training yet."""
        for target in targets if self._always else ():
            if target.name not in self.schedule.arrived:
                found = self._check_once(target, steps)
                self.schedule.arrived.append(target.name)
                self._emit(events.Arrived(steps, target.name, *found[:2]))

    def evaluate_if_due(self, steps: int, on_target: bool) -> None:
        if (self._always or on_target) and self._clock(steps) >= self.schedule.next_check:
            self._check(steps)
        if steps >= self.schedule.next_test:
            self._test(steps)

    def finish(self, steps: int) -> None:
        """Evaluate the agent as the run leaves it, unless that was just done."""
        schedule = self.schedule
        if self._always and 0 <= schedule.last_shown_check < steps:
            schedule.next_shown_check = steps
            self._check(steps)
        if 0 <= schedule.last_test < steps:
            self._test(steps)

    def play_for_policy(self, task: Task, episodes: int, steps: int) -> Evaluation:
        """An evaluation that the policy pays for. It shares no seed or layout with the checks."""
        return self._play(task, episodes, self._first_seed + 2 * steps + 1)

    def _clock(self, steps: int) -> int:
        return steps if self._always else self.schedule.target_steps

    def _check(self, steps: int) -> None:
        plan, schedule, now = self._plan, self.schedule, self._clock(steps)
        found = {target: self._check_once(target, now) for target in plan.graph.targets}
        self.reached = bool(plan.thresholds) and self._all_pass(found, now)
        every = plan.evaluation.every_steps
        if self.reached or now >= schedule.next_shown_check:
            schedule.last_shown_check, schedule.next_shown_check = now, next_point(now, every)
            for target, (earned, won, _) in found.items():
                name = sys.intern(target.name)  # msgspec leaves out a default by its identity
                self._emit(events.Checked(steps, schedule.target_steps, earned, won, name))
        if not plan.thresholds:
            schedule.next_check = schedule.next_shown_check
        else:
            per_doubling = _CHECKS_PER_DOUBLING if self._always else NEVER
            schedule.next_check = next_point(now, every, per_doubling)

    def _check_once(self, target: Task, now: int) -> Evaluation:
        episodes = self._plan.evaluation.episodes
        return self._play(target.for_evaluation, episodes, self._first_seed + 2 * now)

    def _all_pass(self, found: dict[Task, Evaluation], now: int) -> bool:
        """Whether every target passes. A confirmation's figures replace those in `found`."""
        plan, unsure, promising = self._plan, [], True
        for target, first in found.items():
            threshold = plan.thresholds[target.name]
            if self._needs_confirming(target):
                unsure.append(target)
                deviation = self._spread(target, first).deviation
                promising &= Sample(first, plan.evaluation.episodes, deviation).may_meet(threshold)
            else:
                promising &= threshold.met_by(first)
        return promising and all(self._confirm(target, found, now) for target in unsure)

    def _needs_confirming(self, target: Task) -> bool:
        if target not in self._has_chance:
            samples = isinstance(self._learner, Sampling) and self._learner.samples
            self._has_chance[target] = self._plan.evaluation.confirm and (
                samples or self._plan.domain.has_chance(target)
            )
        return self._has_chance[target]

    def _spread(self, target: Task, found: Evaluation) -> Spread:
        earned = found.mean_return
        spread = self.schedule.spreads.setdefault(target.name, Spread(earned, earned))
        spread.lowest, spread.highest = min(spread.lowest, earned), max(spread.highest, earned)
        return spread

    def _confirm(self, target: Task, found: dict[Task, Evaluation], now: int) -> bool:
        def play(episodes: int, batch: int) -> Evaluation:
            seed = derive_seed(self._seed, f"confirm/{target.name}/{now}/{batch}")
            return self._play(target.for_evaluation, episodes, seed)

        self.schedule.confirmations += 1
        spread, threshold = self.schedule.spreads[target.name], self._plan.thresholds[target.name]
        return_range = spread.highest - spread.lowest
        passed, sample = confirm(play, threshold, return_range, self.schedule.confirmations)
        found[target], spread.deviation = sample.mean, sample.deviation
        return passed

    def _test(self, steps: int) -> None:
        settings = self._plan.evaluation
        self.schedule.last_test = steps
        self.schedule.next_test = next_point(steps, settings.every_steps, _TESTS_PER_DOUBLING)
        for test in self._plan.tests:
            levels = [level.for_evaluation for level in test.levels]
            episodes = math.ceil(settings.episodes / len(levels))
            seed = derive_seed(self._seed, f"test/{test.name}/{steps}")
            if isinstance(self._learner, LevelEvaluating):
                with self._plan.domain.evaluating():
                    found = [_checked(self._learner.evaluate_levels(levels, episodes, seed))]
            else:
                found = [self._play(level, episodes, seed + i) for i, level in enumerate(levels)]
            earned, won, _ = map(fmean, zip(*found, strict=True))
            self._emit(events.Tested(steps, test.name, earned, won))

    def _play(self, task: Task, episodes: int, seed: int) -> Evaluation:
        interrupts.check()
        with self._plan.domain.evaluating():
            return _checked(self._learner.evaluate(task, episodes, seed))


def _checked(found: Evaluation) -> Evaluation:
    """A user's learner may answer with a plain tuple, of NumPy's numbers."""
    earned, won, steps = found
    return Evaluation(finite(earned, "return"), finite(won, "success rate"), int(steps))


def finite(number: float, what: str) -> float:
    """`number`, which a learner reported, checked to be finite."""
    if not math.isfinite(number):
        raise AgendaSimError(f"the learner reported a {what} of {number}")
    return float(number)
