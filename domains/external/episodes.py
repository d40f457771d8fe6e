"""The episodes of one player, on whichever task comes next."""

from typing import Any

import numpy as np

from agenda_sim.tasks.task import Task

from .instance import Instance, Pool, variant_of
from .recipe import Recipe
from .saved_start import SavedStart


class Episodes:
    """The holder of the environment in play. It changes that when the task needs another."""

    def __init__(self, recipe: Recipe, render_mode: str | None = None) -> None:
        self.instance: Any = None
        """An `Instance`, once there has been a task."""
        self._recipe, self._render_mode = recipe, render_mode
        self._remade = recipe.takes_layout_seed
        self._pool: Pool | None = None
        self._task: Task | None = None

    def open(self, pool: Pool, task: Task) -> None:
        """Have an environment of `task`, without starting an episode."""
        variant = variant_of(task, self._recipe)
        if pool is not self._pool or self.instance.variant != variant:
            self._hold(pool, pool.take(variant, self._render_mode))

    def begin(
        self, pool: Pool, task: Task, seed: int, reseed: bool = False, options: Any = None
    ) -> tuple[Any, Any]:
        """Start an episode, and return the observation and the info.

        As Gymnasium asks, an environment is seeded once: here, on a change of task or on `reseed`.
        """
        switched = task is not self._task or pool is not self._pool
        self._task = task
        if task.starts:
            saved = task.starts.saved
            return self.restore(pool, saved[np.random.default_rng(seed).integers(len(saved))], seed)
        if self._remade and task.fresh:
            self._hold(pool, pool.make_fresh(task, seed, self._render_mode))
            return pool.start(self.instance, task, seed, True, options)
        if switched or self.instance.variant is None:
            switched = True
            self.open(pool, task)
        return pool.start(
            self.instance, task, seed if switched or reseed else None, switched, options
        )

    def restore(self, pool: Pool, saved: SavedStart, seed: int) -> tuple[Any, Any]:
        """Start an episode from a copy, and return the observation and the info."""
        instance, observation = saved.restore(seed)
        if pool.statistics:
            pool.statistics.share_with(instance.wrappers, pool.frozen)
        self._hold(pool, instance)
        return observation, {}

    def release(self) -> None:
        """Give the environment back to its pool."""
        if self._pool:
            self._pool.give_back(self.instance)
        self._pool = self.instance = None

    def _hold(self, pool: Pool, instance: Instance) -> None:
        self.release()
        self._pool, self.instance = pool, instance
