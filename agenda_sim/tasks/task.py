"""A task and its descriptor."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

Feature = int | float | str
Descriptor = Mapping[str, Feature]

TARGET = "target"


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

    @property
    def states(self) -> float:
        """The estimated size of the state space, |S| in Eq. 6. It is 1 where nothing is known."""
        return math.prod(self.factors or ())
