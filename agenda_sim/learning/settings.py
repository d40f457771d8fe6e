"""The `[learner]` table of a scenario."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field

from ..errors import match_name
from ..settings import Settings

ALGORITHMS = ("q-learning", "sarsa", "dqn", "a2c", "ppo")


def _algorithm(name: str) -> str:
    return name if ":" in name else match_name("algorithm", name, ALGORITHMS)


class LearnerSettings(Settings):
    """The `[learner]` table."""

    algorithm: Annotated[str, AfterValidator(_algorithm)] = "q-learning"
    """One of `ALGORITHMS`, or a user's own learner as `file.py:Class`."""
    values: Literal["table", "linear", "rbf"] = "table"
    alpha: float = Field(default=0.1, gt=0, le=1)
    """The learning rate."""
    epsilon: float = Field(default=0.1, ge=0, le=1)
    """The chance of a random action, on first entering a task."""
    epsilon_decay: float = Field(default=1.0, gt=0, le=1)
    """Each step on a task multiplies its ε by this."""
    gamma: float = Field(default=0.99, ge=0, le=1)
    lambda_: float = Field(default=0.0, ge=0, le=1, alias="lambda")
    """The decay of eligibility traces; 0 for one-step learning."""
    traces: Literal["default", "replacing", "accumulating"] = "default"
    """By default, a table's traces are replacing and an approximator's accumulating."""
    initial_value: float = Field(default=0.0, ge=-1e9, le=1e9)
    """Where every value or weight starts."""
    bandwidth: float = Field(default=0.1, ge=1e-6)
    """The width of each Gaussian, for `values = "rbf"`."""
    transfer: Literal["sum", "mean", "optimistic"] = "sum"
    """Whether sources' values are summed (Eq. 4) or averaged. `optimistic` averages them, and
    lowers a table's initial value to that of each won source's start."""
    advice: Literal["auto", "always", "never"] = "auto"
    """Whether it keeps a copy of what it knows on leaving each task, for `train(sources=…)`.
    With "auto" it does so until the copies grow large."""
    greedy: bool = False
    """Whether even an actor-critic is judged on its likeliest actions, and not by sampling."""
    options: dict[str, Any] = {}
    """Keywords for a deep algorithm, or for a user's own learner."""

    @property
    def accumulates(self) -> bool:
        return self.values != "table" if self.traces == "default" else self.traces == "accumulating"

    @property
    def trace_decay(self) -> float:
        """Replacing clears the trace of every feature that is not 0, and no Gaussian ever is."""
        return 0.0 if self.values == "rbf" and not self.accumulates else self.gamma * self.lambda_
