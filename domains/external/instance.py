"""One open environment, and the pool in which such environments wait between tasks."""

import functools
import logging
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import numpy as np

from agenda_sim.errors import AgendaSimError
from agenda_sim.tasks.judge import Env, Judge
from agenda_sim.tasks.task import Task

from .making import Maker, Variant
from .recipe import Recipe
from .statistics import Statistics, Wrappers

CAP_STEPS = 1_000
"""The limit of an environment that declares none."""
_KEPT_OPEN = 256

Made = TypeVar("Made")


def variant_of(task: Task, recipe: Recipe) -> Variant:
    """The features of `task` that its environment is made from."""
    seed = [("layout_seed", task.layout_seed)] if recipe.takes_layout_seed else []
    return (*task.descriptor.items(), *seed)


class Instance:
    """An environment with its judge and its episode limit. Dropping it closes the environment."""

    def __init__(self, env: Env, step_cap: int, rule: str, variant: Variant | None) -> None:
        self.env, self.step_cap = env, step_cap or CAP_STEPS
        self._has_limit = bool(step_cap)
        self.variant = variant
        """None if no other episode can use it."""
        self.judge = Judge(env, rule)
        self.wrappers = Wrappers(env)
        self._rng: np.random.Generator | None = None
        """The source of chance in a fixed level, whose every reset has the same seed."""
        self.close = weakref.finalize(self, env.close)

    def reset(self, level: int | None, seed: int | None, options: Any = None) -> tuple[Any, Any]:
        """Start an episode, on the `level` with that seed if one is given."""
        if level is None:
            return self.judge.reset(seed, options)
        start = self.judge.reset(level, options)
        if seed is not None or self._rng is None:
            self._rng = np.random.default_rng(seed)
        self.env.unwrapped.np_random = self._rng
        return start

    def note_cut(self, steps: int) -> None:
        """Hear that an episode was cut after `steps`, and say so if nobody asked for that."""
        if not self._has_limit and steps == CAP_STEPS:
            _warn_of_cap()

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "close"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, close=weakref.finalize(self, state["env"].close))


class Pool:
    """A source of environments for one purpose: a run's training, one evaluation, or a picture.

    Up to `size` that were given back stay open. Since no two purposes share a pool, evaluating
    and watching cannot change what training meets.
    """

    def __init__(
        self, maker: Maker, statistics: Statistics | None, size: int = 0, frozen: bool = False
    ) -> None:
        self.statistics, self.frozen = statistics, frozen
        self._maker, self._size = maker, size
        self._idle: list[Instance] = []

    def take(self, variant: Variant, render_mode: str | None = None) -> Instance:
        """An environment of `variant`: one that was given back, or else a new one."""
        for place in reversed(range(len(self._idle))):
            if self._idle[place].variant == variant:
                return self._idle.pop(place)
        del self._idle[: -self._size or None]
        env, step_cap = self._maker.make(variant, render_mode)
        return Instance(env, step_cap, self._maker.recipe.success, variant)

    def unpooled(self) -> "Pool":
        """A pool with the same purpose that keeps nothing, for an environment given to a user."""
        return Pool(self._maker, self.statistics, 0, self.frozen)

    def give_back(self, instance: Instance) -> None:
        """Let a later episode use `instance`."""
        if self._size and instance.variant is not None:
            self._idle.append(instance)

    def start(
        self, instance: Instance, task: Task, seed: int | None, switched: bool, options: Any = None
    ) -> tuple[Any, Any]:
        """Reset `instance` for an episode of `task`, and return the observation and the info."""
        if self.statistics and (instance.wrappers.shared or instance.wrappers.own):
            self.statistics.hand_to(instance.wrappers, task, self.frozen, switched)
        if not (task.fresh or self._maker.recipe.takes_layout_seed):
            return instance.reset(task.layout_seed, seed, options)
        if seed is None or not (self.statistics or task.held_out):
            return instance.reset(None, seed, options)
        return _with_fresh_seed(lambda own: instance.reset(None, own, options), task, seed)

    def make_fresh(self, task: Task, seed: int, render_mode: str | None = None) -> Instance:
        """An environment for one episode, where its constructor lays out the level."""

        def make(own: int) -> Instance:
            return self.take((*task.descriptor.items(), ("layout_seed", own)), render_mode)

        instance = _with_fresh_seed(make, task, seed)
        instance.variant = None
        return instance


class Pools:
    """The pools of one run, or with no `statistics`, of play outside any run."""

    def __init__(self, maker: Maker, statistics: Statistics | None) -> None:
        self._maker, self.statistics = maker, statistics
        self.current = Pool(maker, statistics, _KEPT_OPEN if statistics else 0)

    def frozen(self, size: int = 0) -> Pool:
        """A new pool, whose environments read the run's statistics and do not change them."""
        return Pool(self._maker, self.statistics, size, frozen=True)

    @contextmanager
    def evaluating(self) -> Iterator[None]:
        """A block in which the `current` pool is a frozen one."""
        before = self.current
        if self.statistics and not before.frozen:
            self.current = self.frozen(_KEPT_OPEN)
        try:
            yield
        finally:
            self.current = before


@functools.cache
def _warn_of_cap() -> None:
    logging.getLogger(__name__).warning(
        "An episode was cut after %d steps, as the environment declares no limit. "
        "Set game.cap_steps to choose one.",
        CAP_STEPS,
    )


def _with_fresh_seed(use: Callable[[int], Made], task: Task, seed: int) -> Made:
    """`use` of a seed above every `layout_seed`, which is odd if and only if it is held out."""
    own = 2 * seed + task.held_out
    try:
        return use(2**32 + own)
    except (AgendaSimError, AssertionError, OverflowError, TypeError, ValueError):
        return use(2**30 + own % 2**30)  # old generators take 32 bits at most
