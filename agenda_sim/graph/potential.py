"""Transfer potential (Eq. 6): how much a source should help, for what it costs to learn."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..errors import AgendaSimError
from ..tasks.task import Task

Matrix = NDArray[np.float64]


def factors_of(tasks: Sequence[Task]) -> Matrix:
    """One row a task, whose product is its |S|."""
    for task in tasks:
        if task.factors is None:
            raise AgendaSimError(
                f"transfer potential needs state counts, and the features of {task.name!r} are not "
                "amounts; give every task `states = N`, or draw the curriculum with "
                "`curriculum.edges`"
            )
    return np.array([task.factors for task in tasks], dtype=np.float64)


def potentials(sources: Matrix, destinations: Matrix) -> Matrix:
    """Eq. 6, ν(s, t) = |D(t)| / (1 + |S_t| − |S_s|), with a row for each destination.

    Applicability |D(t)| is the product of the smaller of each pair of factors. Where the source is
    the larger task, ν is 0.
    """
    applicability = np.ones((len(destinations), len(sources)))
    for of_sources, of_destinations in zip(sources.T.copy(), destinations.T, strict=True):
        applicability *= np.minimum(of_sources, of_destinations[:, None])
    growth = destinations.prod(axis=1)[:, None] - sources.prod(axis=1)
    return np.divide(applicability, 1 + growth, out=np.zeros_like(growth), where=growth >= 0)


def potential(source: Task, destination: Task) -> float:
    """The transfer potential (Eq. 6) of one task for another."""
    return float(potentials(factors_of([source]), factors_of([destination]))[0, 0])
