"""A simulator of reinforcement learning agents that choose their own training tasks.

The public names load on first use, so that the command line starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .analysis.compare.archive import load_comparison as load_comparison
    from .analysis.compare.arms import Arm as Arm
    from .analysis.compare.compare import compare as compare
    from .analysis.compare.comparison import Comparison as Comparison
    from .coach.coach import Coach as Coach
    from .engine.agenda import Agenda as Agenda
    from .engine.events import Bout as Bout
    from .engine.needs import needs as needs
    from .errors import AgendaSimError as AgendaSimError
    from .errors import ImpossibleTask as ImpossibleTask
    from .learning.catalog import deep_learner as deep_learner
    from .learning.greedy import play_greedily as play_greedily
    from .learning.learner import Evaluation as Evaluation
    from .learning.learner import Learner as Learner
    from .learning.tally import Tally as Tally
    from .runs.agent import Agent as Agent
    from .runs.recording.reader import load as load
    from .runs.recording.resume import resume as resume
    from .runs.result import Result as Result
    from .runs.runner import run as run
    from .scenario.domain_check import check_domain as check_domain
    from .scenario.scenario import Scenario as Scenario
    from .scenario.scenario import load_scenario as load_scenario
    from .tasks.domain import Domain as Domain
    from .tasks.domain import Features as Features
    from .tasks.game import Game as Game
    from .tasks.task import Task as Task
    from .tui.watching import watch as watch

_HOMES = {
    "Agenda": "engine.agenda",
    "AgendaSimError": "errors",
    "Agent": "runs.agent",
    "Arm": "analysis.compare.arms",
    "Bout": "engine.events",
    "Coach": "coach.coach",
    "Comparison": "analysis.compare.comparison",
    "Domain": "tasks.domain",
    "Evaluation": "learning.learner",
    "Features": "tasks.domain",
    "Game": "tasks.game",
    "ImpossibleTask": "errors",
    "Learner": "learning.learner",
    "Result": "runs.result",
    "Scenario": "scenario.scenario",
    "Tally": "learning.tally",
    "Task": "tasks.task",
    "check_domain": "scenario.domain_check",
    "compare": "analysis.compare.compare",
    "deep_learner": "learning.catalog",
    "load": "runs.recording.reader",
    "load_comparison": "analysis.compare.archive",
    "load_scenario": "scenario.scenario",
    "needs": "engine.needs",
    "play_greedily": "learning.greedy",
    "resume": "runs.recording.resume",
    "run": "runs.runner",
    "watch": "tui.watching",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)


def __dir__() -> list[str]:
    return __all__
