"""A family of Gymnasium environments, described by a scenario alone."""

import functools
import importlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, ClassVar

import gymnasium
from gymnasium.wrappers import TimeLimit

from agenda_sim.errors import AgendaSimError, under
from agenda_sim.tasks.domain import Domain
from agenda_sim.tasks.task import Task
from agenda_sim.tasks.user_code import describe, load_named

from .environment import TaskEnv
from .game import ExternalGame
from .recipe import TASK_KEYS, Recipe
from .spaces import Env, outline

CAP_STEPS = 1_000


class GymnasiumDomain(Domain):
    options = Recipe
    settings: Recipe
    restorable = False
    defaults: ClassVar = {
        "agenda": {"budget_steps": 200_000, "bout_steps": 1_000},
        "evaluation": {"every_steps": 1_000, "episodes": 10},
    }

    def __init__(self, settings: Mapping[str, Any] | None = None, folder: Path = Path()) -> None:
        super().__init__(settings, folder)
        self.features = self.settings.feature_model()
        self._load = functools.cache(functools.partial(load_named, folder=folder))

    @classmethod
    def complete(cls, settings: Mapping[str, Any], target: Mapping[str, Any]) -> dict[str, Any]:
        """Unless the scenario declares the features, they are those of its target."""
        if any(key.lower() == "features" for key in settings):
            return dict(settings)
        features = {name: value for name, value in target.items() if name.lower() not in TASK_KEYS}
        return {**settings, "features": features}

    def build(self, task: Task) -> ExternalGame:
        with closing(self._make(task)) as env:
            make = functools.partial(self._make, task)
            return ExternalGame(make, env, self._cap(env), self.settings)

    def make_env(self, task: Task, render_mode: str | None = None) -> Env:
        env = self._make(task, render_mode)
        return TaskEnv(TimeLimit(env, self._cap(env)), self.settings.success)

    def check(self, tasks: Sequence[Task]) -> None:
        *pool, target = tasks
        with closing(self._make(target)) as env:
            _try_a_step(env)
            actions, observations = env.action_space, env.observation_space
        for task in pool:
            with closing(self._make(task)) as env:
                if env.action_space != actions:
                    raise AgendaSimError(_misfit("action", task, env.action_space, actions))
                alike = outline(env.observation_space) == outline(observations)
                if not alike and not self.settings.mixed_observations:
                    raise AgendaSimError(
                        f"{_misfit('observation', task, env.observation_space, observations)}. "
                        "Add a wrapper that makes them alike; or, if equal observations mean the "
                        "same in every task and the learner is a table, set "
                        "game.mixed_observations = true"
                    )

    def _make(self, task: Task, render_mode: str | None = None) -> Env:
        features = {**task.descriptor, "layout_seed": task.layout_seed}
        name, keywords, wrappers = self.settings.fill(features)
        if render_mode:
            keywords["render_mode"] = render_mode
        with under("env"), _explained(f"cannot make {name} for {task.name!r} with {keywords}"):
            if _names_a_class(name):
                env = self._load(name)(**keywords)
            else:
                cap = self.settings.cap_steps
                env = gymnasium.make(name, cap, disable_env_checker=True, **keywords)
            if not isinstance(env, gymnasium.Env):
                raise AgendaSimError(f"expected a gymnasium.Env, found {type(env).__name__}")
        with under("wrappers"):
            env = functools.reduce(self._wrap, wrappers, env)
        for space in "action_space", "observation_space":
            if not isinstance(getattr(env, space, None), gymnasium.Space):
                raise AgendaSimError(f"{name} should set {space} to a Gymnasium space", ("env",))
        return env

    def _wrap(self, env: Env, wrapper: Any) -> Env:
        keywords = dict(wrapper) if isinstance(wrapper, Mapping) else {"wrapper": wrapper}
        name = keywords.pop("wrapper", None)
        if not isinstance(name, str):
            raise AgendaSimError(f'expected a name or {{ wrapper = "name", … }}, found {wrapper!r}')
        with _explained(f"cannot apply {name}"):
            named = name if ":" in name or ".py" in name else f"gymnasium.wrappers:{name}"
            return self._load(named)(env, **keywords)

    def _cap(self, env: Env) -> int:
        registered = env.spec and env.spec.max_episode_steps
        own = getattr(env.unwrapped, "max_steps", None)  # as in MiniGrid
        return int(self.settings.cap_steps or registered or own or CAP_STEPS)


def _names_a_class(name: str) -> bool:
    """`module:name` may be either a class or an id that the module registers."""
    module, colon, rest = name.rpartition(":")
    if name.endswith(".py") or module.endswith(".py"):
        return True
    return bool(colon) and hasattr(importlib.import_module(module), rest)


def _try_a_step(env: Env) -> None:
    with under("env"), _explained("the target's environment failed"):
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


def _misfit(kind: str, task: Task, found: object, expected: object) -> str:
    return (
        f"the {kind} spaces do not fit together: {task.name!r} has {found!s:.200}, "
        f"but the target has {expected!s:.200}"
    )


@contextmanager
def _explained(what: str) -> Iterator[None]:
    try:
        yield
    except AgendaSimError:
        raise
    except Exception as error:
        raise AgendaSimError(f"{what:.300}: {describe(error)}") from error
