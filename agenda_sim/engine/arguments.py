"""Checks of what a policy passes to `Agenda`, with messages that name the mistake."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..errors import AgendaSimError
from ..graph.growing import GrowingGraph
from ..tasks.task import Task
from .settings import MAX_STEPS

_NUMBER = int, float, np.integer, np.floating
_HEAVIEST = 1e300


def checked_count(name: str, amount: Any) -> int | None:
    """`amount` as a whole number from 1 up, unless it is None."""
    if amount is None:
        return None
    if not (isinstance(amount, _NUMBER) and 1 <= amount <= MAX_STEPS) or amount % 1:
        raise AgendaSimError(f"{name} should be a whole number from 1 up, found {amount!r}")
    return int(amount)


def checked_share(share: Any) -> float | None:
    """`share` as a number above 0 and at most 1, unless it is None."""
    if share is not None and not (isinstance(share, _NUMBER) and 0 < share <= 1):
        raise AgendaSimError(f"share should be above 0 and at most 1, found {share!r}")
    return None if share is None else float(share)


def checked_mix(mix: Any, graph: GrowingGraph) -> dict[Task, float]:
    """The tasks of `mix` whose weight is above 0."""
    if not isinstance(mix, Mapping):
        raise AgendaSimError(f"a mix should be a dict of tasks and weights, found {mix!r:.80}")
    weights: dict[Task, float] = {}
    for given, weight in mix.items():
        task = graph.task(given)
        if not (isinstance(weight, _NUMBER) and 0 <= weight < _HEAVIEST):
            raise AgendaSimError(
                f"the weight of {task.name!r} should be 0 or more, found {weight!r:.80}"
            )
        if weight:
            weights[task] = weights.get(task, 0.0) + float(weight)
    if not weights:
        raise AgendaSimError("a mix needs a task whose weight is above 0")
    return weights
