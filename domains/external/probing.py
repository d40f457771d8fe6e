"""Short trials of an environment with random actions, and what they show."""

import copy
import logging
import pickle
import random
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from agenda_sim.errors import AgendaSimError, under
from agenda_sim.tasks.judge import known_rule, layers
from agenda_sim.tasks.task import Task

from .instance import Instance, Pool
from .keys import key_of
from .making import explained
from .statistics import GENERATORS, fingerprints

_STEPS = 400
_WIN_STEPS = 1_500
_COPIES = 5
_RESETS = 8
_CHOICES = (
    'set game.success to "rewarded" (it terminates with a positive reward), "terminated" or '
    '"survived" (it lasts until the time limit), or put is_success in info'
)

_log = logging.getLogger(__name__)


class Moment(NamedTuple):
    """The start of an episode, where `reward` is None, or the result of a step."""

    observation: Any
    reward: float | None
    terminated: bool
    info: dict[str, Any]


class Trial(NamedTuple):
    """An environment that no run uses."""

    pool: Pool
    instance: Instance
    task: Task

    def play(self, steps: int, seed: int = 0) -> Iterator[Moment]:
        """Take so many random actions, which are the same whatever the environment's `seed`."""
        instance, actions = self.instance, copy.deepcopy(self.instance.env.action_space)
        actions.seed(0)
        left = 0
        with under("env"), explained(f"the environment of {self.task.name!r} failed"):
            for step in range(steps):
                if not left:
                    observation, info = self.pool.start(instance, self.task, seed + step, False)
                    yield Moment(observation, None, False, info)
                    left = instance.step_cap
                observation, _, terminated, truncated, info = instance.judge.step(actions.sample())
                yield Moment(observation, instance.judge.own_reward, bool(terminated), info)
                left = 0 if terminated or truncated else left - 1

    def trace(self, seed: int = 0) -> list[tuple[int, float | None, bool]]:
        """What `play` meets, in a form that can be compared."""
        return [(key_of(m.observation), m.reward, m.terminated) for m in self.play(_STEPS, seed)]


def check_interface(trial: Trial) -> None:
    """Raise unless `reset` and `step` return what Gymnasium asks."""
    env = trial.instance.env
    trial.instance.judge.release()
    with under("env"), explained("the target's environment failed"):
        start = env.reset(seed=0)
        if not (isinstance(start, tuple) and len(start) == 2 and isinstance(start[1], dict)):
            raise AgendaSimError(f"reset should return (observation, info), found {start!r:.80}")
        env.action_space.seed(0)
        after = env.step(env.action_space.sample())
        if not (isinstance(after, tuple) and len(after) == 5):
            raise AgendaSimError(
                "step should return (observation, reward, terminated, truncated, info), "
                f"found {after!r:.80}"
            )


def check_one_world(new_trial: Callable[[], Trial]) -> None:
    """Object if the constructor draws a level, which would differ in training and evaluation."""
    trials = [new_trial() for _ in range(_COPIES)]
    first, *others = (_after_reset(trial, 0) for trial in trials)
    drawn = {name for name in first if any(each.get(name) != first[name] for each in others)}
    for seed in range(1, _RESETS) if drawn else ():
        now = _after_reset(trials[0], seed)
        drawn = {name for name in drawn if now.get(name) == first[name]}
    if not drawn:
        return
    message = (
        f"each environment that is made for one task gets a different {', '.join(sorted(drawn))}, "
        "so training and evaluation would play different levels. Draw the level in reset, from "
        'self.np_random; or take a seed, and give it as keywords = { seed = "{layout_seed}" }'
    )
    expected = new_trial().trace()
    if any(new_trial().trace() != expected for _ in others):
        raise AgendaSimError(message, ("env",))
    values = vars(trials[0].instance.env.unwrapped)
    if not all(isinstance(values[name], str | float) for name in drawn):  # such as names and times
        _log.warning("Check that this is meant: %s.", message)


def check_level(trial: Trial) -> None:
    """Raise if resets with the task's `layout_seed` start differently."""
    inner = trial.instance.env.unwrapped
    with under("env"), explained(f"the environment of {trial.task.name!r} failed"):
        starts = {key_of(inner.reset(seed=trial.task.layout_seed)[0]) for _ in range(_RESETS)}
    if len(starts) > 1:
        raise AgendaSimError(
            f"{trial.task.name!r} has a layout_seed, but resets with that seed start differently. "
            "In reset, call super().reset(seed=seed) and draw only from self.np_random",
            ("env",),
        )


def check_wins(trials: Iterable[Trial], required: bool) -> None:
    """Object unless it is clear that a win is a termination with a reward, or `info` says."""
    ordinary: list[float] = []
    last: list[float] = []
    for trial in trials:
        if (rule := known_rule(trial.instance.env)) == "never":
            return _object("this environment has no wins", True) if required else None
        if rule:
            return None
        for moment in trial.play(_WIN_STEPS):
            if "is_success" in moment.info or "success" in moment.info:
                return None
            if moment.reward is not None:
                (last if moment.terminated else ordinary).append(moment.reward)
        if last and max(last) > max(0, np.median(ordinary or [0])):
            return None
    if last and ordinary and min(ordinary) > 0:
        return _object("every step pays, so it is unclear whether terminating is a win", required)
    if last and ordinary and max(ordinary) < 0 and min(last) >= min(ordinary):
        return _object("no termination pays, so it is unclear which are wins", required)
    return _object(
        "a win is taken to be a termination with a reward, and random play met none", False
    )


def has_chance(trial: Trial) -> bool:
    """False only if play draws no random number that matters, and every seed plays alike."""
    env, inner = trial.instance.env, trial.instance.env.unwrapped
    if not _has_certain_transitions(trial):
        shared = _states(random.getstate(), np.random.get_state())  # noqa: NPY002
        before = None
        for moment in trial.play(_STEPS):
            found = [v for layer in layers(env) for v in vars(layer).values()]
            now = _states(*(each for each in found if isinstance(each, GENERATORS)))
            if moment.reward is not None and now != before:
                return True
            before = now
        if shared != _states(random.getstate(), np.random.get_state()):  # noqa: NPY002
            return True
        if trial.task.fresh:
            before = _states(inner.np_random)
            env.reset()
            if _states(inner.np_random) != before:
                return True
    return trial.trace(0) != trial.trace(_STEPS)


def _has_certain_transitions(trial: Trial) -> bool:
    """Whether it is a toy-text game with no chance in its tables. Those draw numbers anyway."""
    inner: Any = trial.instance.env.unwrapped
    if type(inner).__name__ not in ("FrozenLakeEnv", "CliffWalkingEnv") or not known_rule(inner):
        return False
    results = (each for actions in vars(inner).get("P", {}).values() for each in actions.values())
    certain = {len({result[1:] for result in each if result[0] > 0}) for each in results} == {1}
    one_start = certain and np.count_nonzero(inner.initial_state_distrib) == 1
    return one_start and not trial.instance.judge.wrapped


def _states(*generators: object) -> bytes:
    return pickle.dumps(generators)


def _after_reset(trial: Trial, seed: int) -> dict[str, bytes]:
    list(trial.play(1, seed))
    return fingerprints(trial.instance.env.unwrapped)


def _object(doubt: str, refuse: bool) -> None:
    if refuse:
        raise AgendaSimError(f"the run depends on wins, but {doubt}; {_CHOICES}")
    _log.warning("Wins may be counted wrongly: %s. To be sure, %s.", doubt, _CHOICES)
