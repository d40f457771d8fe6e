"""The records and arrays in which the compiled loop keeps a batch of environments."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...tasks.rules import Vector

BINDING = np.dtype([(name, "i8") for name in ("code", "world", "state", "state_size", "step_cap")])
"""How compiled code reaches an environment's game: three addresses and two sizes."""

EPISODE = np.dtype(
    [
        ("seed", "u8"),
        ("outcome", "i8"),
        ("actions", "i8"),  # fewer than its steps, if the game repeats them
        ("steps", "i8"),
        ("earned", "f8"),
        ("discounted", "f8"),  # its rewards so far, the oldest discounted most
        ("counts", "i8"),  # whether its task is one of those being trained on
        ("row", "i8"),  # of its present observation, in the memory
        ("action", "i8"),  # the one chosen for that observation
        ("last_error", "f8"),  # the last step's TD error, but for the value of the next state
        ("last_discount", "f8"),
        ("advantage", "f8"),
        ("reach", "f8"),  # the sum of (γλ)^k over its earlier steps
    ]
)
"""The episode that one environment is playing."""

FIGURES = np.dtype(
    [("steps", "i8"), ("episodes", "i8"), ("successes", "i8"), ("earned", "f8"), ("error", "f8")]
)
"""The fields of `TaskFigures`."""

PROGRESS = np.dtype(
    [
        ("actions", "i8"),  # taken in all environments together
        ("turn", "i8"),  # the place in `order` of the next environment to step
        ("playing", "i8"),  # the length of `order`
        ("episodes_left", "i8"),  # to begin
        ("mixing", "i8"),  # whether every episode asks for its task
        ("epsilon", "f8"),
        ("value_unit", "f8"),  # the reward that an output of 1 stands for
        ("largest_return", "f8"),
    ]
)
"""What the environments share."""


class Batch(NamedTuple):
    """The environments, as compiled code takes them."""

    bindings: NDArray[Any]
    episodes: NDArray[Any]
    figures: NDArray[Any]
    streams: NDArray[np.uint64]
    """Each episode's random stream, and then the learner's."""
    order: NDArray[np.int64]
    """The environments that are playing."""
    rows: NDArray[np.int64]
    """Scratch space: the row of the memory that each of those sees."""
    log: NDArray[np.uint16]
    """The actions of each episode so far, one column an environment, as far as there is room."""
    observed: Vector
    progress: NDArray[Any]
    assign: int
    """The `id` of the Python function that gives an environment its next task."""


class Behaviour(NamedTuple):
    """How the network's outputs are read. A critic's value follows the actions' outputs."""

    actions: int
    critic: bool
    samples: bool
    gamma: float
    gae_lambda: float
