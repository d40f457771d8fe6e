"""A task and its descriptor."""

import math
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from ..errors import AgendaSimError

Feature = int | float | str
Descriptor = Mapping[str, Feature]

TARGET = "target"
FRESH = "fresh"
"""The `layout_seed` that gives a new layout in each episode."""
FIRST_DRAWN_SEED = 2**31
"""Teachers draw the seeds of single levels from here up, clear of the seeds that tests name."""


@dataclass(frozen=True, eq=False)
class Starts:
    """Saved states of a task, in one of which each episode of another task begins."""

    base: "Task"
    saved: tuple[Any, ...]
    """Empty for a task that is known only from a recording. It then plays as `base` does."""
    step_cap: int
    step_reward: float | None = None
    """The most that a step has been seen to earn without ending the episode. It is given only
    if a learner should drop its optimism here."""
    distance: float = 0.0
    """How far the first of the states is from the start of `base`, as a share of the best way."""


@dataclass(frozen=True, eq=False)
class Task:
    """One MDP of a domain. Within a scenario, its name identifies it."""

    name: str
    descriptor: Descriptor
    factors: tuple[float, ...] | None = field(default=None, repr=False)
    """Amounts whose product estimates |S|; None where the features are not amounts."""
    flags: tuple[bool, ...] = field(default=(), repr=False)
    """The binary descriptor, by which the curriculum generator groups tasks."""
    map: str | None = field(default=None, repr=False)
    """The map that it was given. Without one, the domain lays it out from the descriptor."""
    layout_seed: int = field(default=0, repr=False)
    derived: bool = field(default=False, repr=False)
    """Whether the domain cut it from the target."""
    fresh: bool = field(default=False, repr=False)
    """Whether each episode has a new layout. Then `layout_seed` means nothing."""
    held_out: bool = field(default=False, repr=False)
    """Whether its fresh layouts are those of evaluation, which training never sees."""
    starts: Starts | None = field(default=None, repr=False)
    """If given, it is the task `starts.base`, begun from states that the agent has reached."""
    pinned: bool = field(default=False, repr=False)
    """Whether `map` is only the layout of its features, as a recording kept it."""

    @property
    def states(self) -> float:
        """The estimated size of the state space, |S| in Eq. 6. It is 1 where nothing is known."""
        return math.prod(self.factors or ())

    @property
    def identity(self) -> Hashable:
        """What two tasks share if they differ only in name."""
        if self.starts:
            return self.starts
        if self.map and not self.pinned:
            return self.map
        return (*self.descriptor.values(), FRESH if self.fresh else self.layout_seed)

    @cached_property
    def for_evaluation(self) -> "Task":
        """The task that an evaluation plays: this one, on held-out layouts if they are fresh."""
        return replace(self, held_out=True) if self.fresh and not self.held_out else self

    def standing_for(self, given: "Task | str") -> "Task":
        """This task, unless `given` is a different task of the same name."""
        if given is not self and isinstance(given, Task) and given.identity != self.identity:
            raise AgendaSimError(
                f"this task is named {given.name!r}, but differs from the graph's task of that "
                "name; make a new task with agenda.add_task"
            )
        return self
