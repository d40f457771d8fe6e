"""The evaluator: free checks of the targets and the tests, which no policy can reach."""

from typing import NamedTuple

from ..tasks.task import Task


class Test(NamedTuple):
    """A named set of levels that are evaluated, and never trained on."""

    name: str
    levels: tuple[Task, ...]
