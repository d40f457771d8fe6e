"""The functions by which a game gives its rules, once, to everything that plays it.

A *world* is a NamedTuple of what never changes in a task, and a *state* is an array of whole
numbers that does. A game registers its version of each function for its own class of world:

    @rules.step.register
    def step(world: Maze, state: State, action: int, rng: Stream) -> tuple[float, int]: ...

They run compiled, and may not allocate: keep scratch space at the end of the state.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..jit.compiling import compiled, generic
from .streams import Stream

State = NDArray[np.int64]
Vector = NDArray[np.float64]

# How a step ends. After a truncation, won or not, a learner bootstraps from the last state.
GOING, WON, LOST, TRUNCATED, WON_TRUNCATED = range(5)


@compiled
def is_win(outcome: int) -> bool:
    """Whether an episode that ended so was won."""
    return outcome == WON or outcome == WON_TRUNCATED


@compiled
def is_terminal(outcome: int) -> bool:
    """Whether no more reward could follow a step with this outcome."""
    return outcome == WON or outcome == LOST


@generic
def reset(world: Any, state: State, rng: Stream) -> None:
    """Put `state` at the start of an episode."""
    raise NotImplementedError("the game has no reset rule")


@generic
def step(world: Any, state: State, action: int, rng: Stream) -> tuple[float, int]:
    """Take `action`. Return the reward and the outcome. Whoever plays enforces `step_cap`."""
    raise NotImplementedError("the game has no step rule")


@generic
def frames(world: Any, state: State) -> int:
    """How many steps of experience the last action took: more than one if it was repeated."""
    return 1


@generic
def own_reward(world: Any, state: State, reward: float) -> float:
    """What the last step adds to the reported return, where `reward` was shaped for learning."""
    return reward


@generic
def key(world: Any, state: State) -> int:
    """What a table sees: a number that is the same for the same situation in every task."""
    raise NotImplementedError("the game has no key rule")


@generic
def observe(world: Any, state: State, out: Vector) -> None:
    """What an approximator sees: agent-centric features, scaled alike in every task."""
    raise NotImplementedError("the game has no observe rule")
