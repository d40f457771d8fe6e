"""A simulator of reinforcement learning agents that choose their own training tasks.

The public names load on first use, so that the command line starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .engine.agenda import Agenda as Agenda
    from .engine.events import Bout as Bout
    from .errors import AgendaSimError as AgendaSimError
    from .errors import ImpossibleTask as ImpossibleTask
    from .experiments.agent import Agent as Agent
    from .experiments.coaching.coach import Coach as Coach
    from .experiments.comparing.arms import Arm as Arm
    from .experiments.comparing.compare import compare as compare
    from .experiments.comparing.comparison import Comparison as Comparison
    from .experiments.domain_check import check_domain as check_domain
    from .experiments.recording.reader import load as load
    from .experiments.recording.resume import resume as resume
    from .experiments.result import Result as Result
    from .experiments.runner import run as run
    from .experiments.scenario import Scenario as Scenario
    from .experiments.scenario import load_scenario as load_scenario
    from .learning.catalog import deep_learner as deep_learner
    from .learning.greedy import play_greedily as play_greedily
    from .learning.learner import Evaluation as Evaluation
    from .learning.learner import Learner as Learner
    from .learning.tally import Tally as Tally
    from .tasks.domain import Domain as Domain
    from .tasks.domain import Features as Features
    from .tasks.game import Game as Game
    from .tasks.task import Task as Task
    from .tui.watching import watch as watch

_HOMES = {
    "Agenda": "engine.agenda",
    "AgendaSimError": "errors",
    "Agent": "experiments.agent",
    "Arm": "experiments.comparing.arms",
    "Bout": "engine.events",
    "Coach": "experiments.coaching.coach",
    "Comparison": "experiments.comparing.comparison",
    "Domain": "tasks.domain",
    "Evaluation": "learning.learner",
    "Features": "tasks.domain",
    "Game": "tasks.game",
    "ImpossibleTask": "errors",
    "Learner": "learning.learner",
    "Result": "experiments.result",
    "Scenario": "experiments.scenario",
    "Tally": "learning.tally",
    "Task": "tasks.task",
    "check_domain": "experiments.domain_check",
    "compare": "experiments.comparing.compare",
    "deep_learner": "learning.catalog",
    "load": "experiments.recording.reader",
    "load_scenario": "experiments.scenario",
    "play_greedily": "learning.greedy",
    "resume": "experiments.recording.resume",
    "run": "experiments.runner",
    "watch": "tui.watching",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)


def __dir__() -> list[str]:
    return __all__
