"""A scenario's `[expect]` table, held against a result."""

from typing import NamedTuple

from .result import Result


class Expectation(NamedTuple):
    """One key of `[expect]`, and whether a run met it."""

    key: str
    expected: object
    found: object
    met: bool


def expectations(result: Result) -> list[Expectation]:
    """Each key of the scenario's `[expect]` table, judged on `result`."""
    expect, judged = result.scenario.file.expect, []
    if expect is None:
        return []
    if (reached := expect.reached) is not None:
        judged.append(Expectation("reached", reached, result.reached, result.reached == reached))
    if (most := expect.max_steps) is not None:
        judged.append(
            Expectation("max_steps", most, result.total_steps, result.total_steps <= most)
        )
    if expect.most_trained is not None:
        name, found = result.scenario.graph.task(expect.most_trained).name, result.most_trained
        judged.append(Expectation("most_trained", name, found, found == name))
    return judged
