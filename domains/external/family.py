"""What has been found out about a scenario's environments. All of its runs share this."""

import functools
from pathlib import Path

from gymnasium import spaces

from agenda_sim.tasks.judge import layers
from agenda_sim.tasks.task import Task

from . import pictures, probing
from .features import Features
from .instance import Pool, variant_of
from .making import Facts, Maker, Variant
from .recipe import Recipe
from .spaces import check_fit

MAX_ACTIONS = 256
_VARIANTS_KEPT = 1_024
_SCALE_STEPS = 1_000
_SCALE_NUMBERS = 10**7
"""The most steps, and the most features in all, from which the scale is found."""


class Family:
    """Facts about each variant, found on first use. `target` sets the spaces and the scale."""

    def __init__(self, recipe: Recipe, folder: Path, target: Task) -> None:
        self.recipe, self.maker, self._target = recipe, Maker(recipe, folder), target
        self._facts = functools.lru_cache(_VARIANTS_KEPT)(self._find_facts)
        self._chance: dict[object, bool] = {}

    def trial(self, task: Task) -> probing.Trial:
        """A new environment of `task` to try things on."""
        pool = Pool(self.maker, None)
        return probing.Trial(pool, pool.take(variant_of(task, self.recipe)), task)

    def facts(self, task: Task) -> Facts:
        """Those of `task`, once its spaces are checked against the target's."""
        found, target = (self._facts(variant_of(t, self.recipe)) for t in (task, self._target))
        if found is not target:
            check_fit(task.name, found, target, self.recipe.mixed_observations)
        return found

    def has_chance(self, task: Task) -> bool:
        """False only if trials of `task` show no sign of chance."""
        if task.fresh and self.recipe.takes_layout_seed:
            return True
        if task.identity not in self._chance:
            self._chance[task.identity] = probing.has_chance(self.trial(task))
        return self._chance[task.identity]

    @functools.cached_property
    def features(self) -> Features:
        """The features of observations. They have no scale before `scaled_features`."""
        instance = self.trial(self._target).instance
        drawn = any(type(layer).__name__.startswith("RGB") for layer in layers(instance.env))
        cells = pictures.is_minigrid(instance.env) and not drawn
        return Features(instance.env.observation_space, cells)

    def scaled_features(self) -> Features:
        """`features`, with a scale from the same random play on the target in every run."""
        if not self.features.fitted:
            steps = min(_SCALE_STEPS, 2 + _SCALE_NUMBERS // self.features.size)
            self.features.fit(step.observation for step in self.trial(self._target).play(steps))
        return self.features

    def _find_facts(self, variant: Variant) -> Facts:
        instance = Pool(self.maker, None).take(variant)
        env, space = instance.env, instance.env.action_space
        few = isinstance(space, spaces.Discrete) and space.n <= MAX_ACTIONS
        actions = pictures.actions_of(env) if few else ()
        return Facts(env.observation_space, space, actions, instance.step_cap)
