"""The `[learner]` table of a scenario."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from ..errors import AgendaSimError, match_name
from ..settings import Settings

BUILT_IN_ALGORITHMS = "q-learning", "sarsa", "actor-critic"
SB3_ALGORITHMS = "dqn", "a2c", "ppo"
ALGORITHMS = BUILT_IN_ALGORITHMS + SB3_ALGORITHMS

_TD_KEYS = {"alpha", "epsilon", "epsilon_decay", "lambda", "traces", "initial_value", "transfer"}
_NETWORK_KEYS = {"hidden", "learning_rate", "environments"}
_PPO_KEYS = {
    "rollout_steps",
    "epochs",
    "minibatches",
    "gae_lambda",
    "clip",
    "entropy",
    "cooling_steps",
}
_DQN_KEYS = {
    "batch_steps",
    "update_every_steps",
    "memory_steps",
    "target_every_steps",
    "return_steps",
}


def _algorithm(name: str) -> str:
    return name if ":" in name else match_name("algorithm", name, ALGORITHMS)


class NetworkSettings(Settings):
    """The `[learner.network]` table. A step here is one action, however long it is repeated."""

    hidden: list[Annotated[int, Field(ge=1, le=2048, strict=True)]] = Field(
        default=[64, 64], max_length=8
    )
    """The width of each hidden layer."""
    learning_rate: float = Field(default=0.001, gt=0, le=1)
    """Adam's step size."""
    environments: int | None = Field(default=None, ge=1, le=4096)
    """How many episodes are played side by side. Left out, 64 for PPO and 4 for DQN."""

    rollout_steps: int = Field(default=32, ge=1, le=100_000)
    """PPO: the steps that each environment takes between two updates."""
    epochs: int = Field(default=4, ge=1, le=100)
    """PPO: how many times an update goes through the rollout."""
    minibatches: int = Field(default=4, ge=1, le=4096)
    """PPO: the gradient steps of each epoch."""
    gae_lambda: float = Field(default=0.95, ge=0, le=1)
    """PPO: the λ of generalised advantage estimation."""
    clip: float = Field(default=0.2, gt=0, le=10)
    """PPO: how far the ratio of new to old probability may move from 1 and still gain."""
    entropy: float = Field(default=0.01, ge=0, le=10)
    """PPO: the weight of the entropy bonus."""
    cooling_steps: int | None = Field(default=None, ge=1)
    """PPO: the learning rate and the entropy bonus are divided by 1 + steps / `cooling_steps`."""

    batch_steps: int = Field(default=32, ge=1, le=65_536)
    """DQN: the remembered steps that each update learns from."""
    update_every_steps: int = Field(default=4, ge=1, le=100_000)
    """DQN: the steps between two updates."""
    memory_steps: int = Field(default=50_000, ge=1, le=100_000_000)
    """DQN: how many steps it remembers."""
    target_every_steps: int = Field(default=500, ge=1, le=1_000_000)
    """DQN: the steps between two copies to the target network."""
    return_steps: int = Field(default=3, ge=1, le=100)
    """DQN: how many rewards a target adds up before it asks the target network."""


class LearnerSettings(Settings):
    """The `[learner]` table."""

    algorithm: Annotated[str, AfterValidator(_algorithm)] = "q-learning"
    """One of `ALGORITHMS`, or a user's own learner as `file.py:Class`."""
    values: Literal["table", "linear", "rbf", "network"] = "table"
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
    network: NetworkSettings = Field(default_factory=NetworkSettings)
    """For `values = "network"`."""
    options: dict[str, Any] = {}
    """Keywords for a deep algorithm, or for a user's own learner."""

    @model_validator(mode="after")
    def _check_pairing(self) -> Self:
        if self.algorithm == "actor-critic" and self.values != "network":
            raise AgendaSimError(
                f'should be "network" for an actor-critic, found "{self.values}"', ("values",)
            )
        if self.algorithm == "sarsa" and self.values == "network":
            raise AgendaSimError(
                'should be "actor-critic" or "q-learning" for a network, found "sarsa"',
                ("algorithm",),
            )
        return self

    def keys_read(self) -> set[str]:
        """The dotted keys below `learner` that the chosen algorithm and values read."""
        if self.algorithm in SB3_ALGORITHMS:
            return {"algorithm", "gamma", "advice", "greedy", "options"}
        if not self.self_contained:  # a user's own learner may read anything
            own = {field.alias or name for name, field in type(self).model_fields.items()}
            return own - {"network"} | _in_network(_NETWORK_KEYS | _PPO_KEYS | _DQN_KEYS)
        shared = {"algorithm", "values", "gamma", "advice"}
        if self.values != "network":
            return shared | _TD_KEYS | ({"bandwidth"} if self.values == "rbf" else set())
        if self.algorithm == "actor-critic":
            return shared | {"greedy"} | _in_network(_NETWORK_KEYS | _PPO_KEYS)
        return shared | {"epsilon", "epsilon_decay"} | _in_network(_NETWORK_KEYS | _DQN_KEYS)

    @property
    def self_contained(self) -> bool:
        """Whether it is one of our compiled learners, which share no state between runs."""
        return self.algorithm in BUILT_IN_ALGORITHMS

    @property
    def accumulates(self) -> bool:
        """Whether eligibility traces accumulate, and do not replace."""
        return self.values != "table" if self.traces == "default" else self.traces == "accumulating"

    @property
    def trace_decay(self) -> float:
        """The factor by which a trace fades at each step.

        Replacing clears the trace of every feature that is not 0, and no Gaussian ever is.
        """
        return 0.0 if self.values == "rbf" and not self.accumulates else self.gamma * self.lambda_


def _in_network(keys: set[str]) -> set[str]:
    return {f"network.{key}" for key in keys}
