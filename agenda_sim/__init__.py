"""A simulator of reinforcement learning agents that choose their own training tasks.

The public names load on first use, so that the command line starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .engine.agenda import Agenda as Agenda
    from .engine.events import Bout as Bout
    from .errors import AgendaSimError as AgendaSimError
    from .experiments.result import Result as Result
    from .experiments.runner import run as run
    from .experiments.scenario import Scenario as Scenario
    from .experiments.scenario import load_scenario as load_scenario
    from .tasks.task import Task as Task

_HOMES = {
    "Agenda": "engine.agenda",
    "AgendaSimError": "errors",
    "Bout": "engine.events",
    "Result": "experiments.result",
    "Scenario": "experiments.scenario",
    "Task": "tasks.task",
    "load_scenario": "experiments.scenario",
    "run": "experiments.runner",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)


def __dir__() -> list[str]:
    return __all__
