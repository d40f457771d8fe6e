"""Making a user's environment from a task's features, with the episode limit that was asked for."""

import importlib
import inspect
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from numbers import Real
from pathlib import Path
from typing import Any, NamedTuple

import gymnasium
from gymnasium.wrappers import TimeLimit

from agenda_sim.errors import AgendaSimError, under
from agenda_sim.tasks.judge import Env, layers
from agenda_sim.tasks.picture import Action
from agenda_sim.tasks.task import Feature
from agenda_sim.tasks.user_code import describe, load_named

from .pictures import is_minigrid
from .recipe import Recipe

_LIMIT = "max_episode_steps"
_NO_LIMIT = 2**62

Variant = tuple[tuple[str, Feature], ...]
"""The features that reach an environment. Tasks of one variant can use the same environment."""


class Facts(NamedTuple):
    """What is known of a variant without playing it."""

    observation_space: gymnasium.Space[Any]
    action_space: gymnasium.Space[Any]
    actions: tuple[Action, ...]
    """Empty unless the built-in learners can take them."""
    step_cap: int


class Maker:
    """The maker of the environments that a `[game]` table describes."""

    def __init__(self, recipe: Recipe, folder: Path) -> None:
        self.recipe = recipe
        self._folder = folder
        self._loaded: dict[str, Any] = {}

    def make(self, variant: Variant, render_mode: str | None = None) -> tuple[Env, int]:
        """A new environment in its wrappers, and its episode limit, or 0 if it has none."""
        name, keywords, written = self.recipe.fill(dict(variant))
        if render_mode:
            keywords["render_mode"] = render_mode
        with under("wrappers"):
            wrappers = [self._find_wrapper(each) for each in written]
        limits = [given.get(_LIMIT) for _, wrap, given in wrappers if _is_time_limit(wrap)]
        inner_limit = keywords.get(_LIMIT) or (_NO_LIMIT if limits else self.recipe.cap_steps)
        with under("env"), explained(f"cannot make {name} with {keywords}"):
            env = self._make_inner(name, keywords, inner_limit)
        with under("wrappers"):
            for wrapper, wrap, given in wrappers:
                with explained(f"cannot apply {wrapper}"):
                    env = _checked(wrap(env, **given))
        for space in "action_space", "observation_space":
            if not isinstance(getattr(env, space, None), gymnasium.Space):
                raise AgendaSimError(f"{name} should set {space} to a Gymnasium space", ("env",))
        asked = [each for each in (*limits, keywords.get(_LIMIT), self.recipe.cap_steps) if each]
        inner: Any = env.unwrapped
        if asked and is_minigrid(env) and "max_steps" not in keywords:
            inner.max_steps = max(inner.max_steps, min(asked))  # it cuts episodes by itself
        return env, min(asked, default=0) or _own_limit(env)

    def _load(self, name: str) -> Any:
        if name not in self._loaded:
            self._loaded[name] = load_named(name, self._folder)
        return self._loaded[name]

    def _make_inner(self, name: str, keywords: dict[str, Any], limit: int | None) -> Env:
        """The environment without the scenario's wrappers. `limit` replaces a registered one."""
        asked = keywords.get(_LIMIT)
        if asked is not None and not (type(asked) is int and asked > 0):
            raise AgendaSimError(f"{_LIMIT} should be a whole number from 1 up, found {asked!r}")
        others = {key: value for key, value in keywords.items() if key != _LIMIT}
        if not _names_a_class(name):
            limit = -1 if limit == _NO_LIMIT else limit
            return gymnasium.make(name, limit, **{"disable_env_checker": True, **others})
        create = self._load(name)
        env = _checked(create(**(keywords if asked and _takes_limit(create) else others)))
        spec = env.unwrapped.spec
        registered = gymnasium.registry.get(spec.id) if spec and limit else None
        for layer in layers(env) if registered else ():
            if registered and _limit_of(layer) == (registered.max_episode_steps or 0):
                layer._max_episode_steps = limit
        return env

    def _find_wrapper(self, wrapper: Any) -> tuple[str, Callable[..., Any], dict[str, Any]]:
        """The name, the class and the keywords of an entry of `wrappers`."""
        keywords = dict(wrapper) if isinstance(wrapper, Mapping) else {"wrapper": wrapper}
        name = keywords.pop("wrapper", None)
        if not isinstance(name, str):
            raise AgendaSimError(f'expected a name or {{ wrapper = "name", … }}, found {wrapper!r}')
        with explained(f"cannot apply {name}"):
            named = name if ":" in name or ".py" in name else f"gymnasium.wrappers:{name}"
            return name, self._load(named), keywords


@contextmanager
def explained(what: str) -> Iterator[None]:
    """A block in which an error in a user's code becomes ours, with `what` before it."""
    try:
        yield
    except AgendaSimError:
        raise
    except Exception as error:
        raise AgendaSimError(f"{what:.300}: {describe(error)}") from error


def _checked(env: object) -> Env:
    if not isinstance(env, gymnasium.Env):
        raise AgendaSimError(f"expected a gymnasium.Env, found {type(env).__name__}")
    return env


def _is_time_limit(wrap: object) -> bool:
    return isinstance(wrap, type) and issubclass(wrap, TimeLimit)


def _limit_of(layer: Env) -> int | None:
    return layer._max_episode_steps if isinstance(layer, TimeLimit) else None


def _own_limit(env: Env) -> int:
    """The limit of a `TimeLimit`, or else one that the environment keeps, as MiniGrid does."""
    kept = [getattr(env.unwrapped, name, None) for name in ("max_steps", _LIMIT, f"_{_LIMIT}")]
    for found in map(_limit_of, layers(env)), kept:
        if limits := [
            int(float(n)) for n in found if isinstance(n, Real) and 1 <= float(n) < _NO_LIMIT
        ]:
            return min(limits)
    return 0


def _takes_limit(create: Callable[..., Any]) -> bool:
    try:
        inspect.signature(create).bind_partial(**{_LIMIT: 1})
    except TypeError:
        return False
    return True


def _names_a_class(name: str) -> bool:
    """`module:name` may be either a class or an id that the module registers."""
    module, colon, rest = name.rpartition(":")
    if name.endswith(".py") or module.endswith(".py"):
        return True
    return bool(colon) and rest in dir(importlib.import_module(module))
