"""Eligibility traces, kept sparse: only weights with a live trace are visited."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...jit.compiling import compiled
from .values import term, term_count

_NEGLIGIBLE = 1e-4
_CLEARED = 1e-100
"""Not quite 0, which would say that a trace is not listed as live."""


class Traces(NamedTuple):
    """The eligibility of each weight."""

    strength: NDArray[np.float64]
    """One for each weight."""
    live: NDArray[np.uint32]
    """The indices of the traces that are not 0. The episode holds their count."""


def new_traces(weights: int, live: NDArray[np.uint32], strength: NDArray[np.float64]) -> Traces:
    """Traces for so many weights, of which those at `live` have these strengths."""
    traces = Traces(np.zeros(weights), np.zeros(weights, np.uint32))
    traces.live[: len(live)] = live
    traces.strength[live] = strength
    return traces


@compiled
def mark(traces: Traces, count: int, values: Any, view: int, action: int, accumulate: bool) -> int:
    """Make an action's weights eligible. Like the others here, return the count of live traces."""
    if not accumulate:  # replacing traces clear those of every action here (Singh and Sutton 1996)
        for other in range(len(values.actions)):
            for i in range(term_count(values, view)):
                index, feature = term(values, view, other, i)
                if feature != 0 and traces.strength[index] != 0:
                    traces.strength[index] = _CLEARED
    for i in range(term_count(values, view)):
        index, feature = term(values, view, action, i)
        if traces.strength[index] == 0 and feature != 0:
            traces.live[count] = index
            count += 1
        traces.strength[index] += feature
    return count


@compiled
def credit(
    traces: Traces, count: int, weights: NDArray[np.float64], change: float, decay: float
) -> int:
    """Move each eligible weight by its share of `change`, then let the traces decay."""
    kept = 0
    for i in range(count):
        index = traces.live[np.uint64(i)]
        strength = traces.strength[index]
        weights[index] += change * strength
        strength *= decay
        if abs(strength) < _NEGLIGIBLE:
            strength = 0.0
        else:
            traces.live[np.uint64(kept)] = index
            kept += 1
        traces.strength[index] = strength
    return kept


@compiled
def forget(traces: Traces, count: int) -> int:
    """Clear every trace."""
    for i in range(count):
        traces.strength[traces.live[i]] = 0.0
    return 0
