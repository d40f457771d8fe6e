"""The tables of a scenario that the engine and the policies read."""

from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field, ValidatorFunctionWrapHandler, WrapValidator

from ..errors import AgendaSimError
from ..learning.learner import Evaluation
from ..settings import Settings

MAX_STEPS = 10**15
Steps = Annotated[int, Field(ge=1, le=MAX_STEPS)]

_ROUNDING = 1e-9


def _return_or_optimal(value: Any, check: ValidatorFunctionWrapHandler) -> Any:
    try:
        return check(value)
    except ValueError:
        raise AgendaSimError(f'should be a return or "optimal", found {value!r}') from None


class AgendaSettings(Settings):
    """The `[agenda]` table."""

    policy: str = "walk"
    """A built-in policy, or `file.py:function`."""
    budget_steps: Steps = 1_000_000
    threshold: Annotated[float | Literal["optimal"] | None, WrapValidator(_return_or_optimal)] = (
        None
    )
    """The run ends when the greedy policy's mean return on the target reaches this."""
    success_rate: float | None = Field(default=None, gt=0, le=1)
    """A threshold on the share of evaluation episodes won. With `threshold`, both must hold."""
    start: str | None = None
    """The first task of the walk. Left out, it is wherever the policy goes first."""
    switch_cost: float = Field(default=0.02, ge=0, le=1e9)
    """What a move costs for each unit of distance, as a share of the range of rewards."""
    epsilon: float | None = Field(default=None, ge=0, le=1)
    """The walker's chance of exploring. Left out, each policy has its own schedule."""
    reach: int = Field(default=1, ge=1)
    """How many edges away the walker may explore."""
    bout_steps: Steps = 2_000
    """How long a policy trains before it chooses again."""
    think_seconds: float = Field(default=10.0, gt=0)
    """The CPU time that a user's policy may use between bouts before it is stopped."""
    sequence: list[str] = []
    """The sources of the `sequence` policy, in order."""
    options: dict[str, Any] = {}
    """Anything that a user's policy wants to read."""


class SourceSettings(Settings):
    """The `[sources]` table: when a source task counts as learned."""

    stop: Literal["converged", "mastered", "share", "cap"] = "mastered"
    streak_episodes: Steps = 2
    """How many episodes in a row make a task `converged` or `mastered`."""
    share: float = Field(default=0.25, gt=0, le=1)
    """The share of the maximum return that one episode must earn, for `stop = "share"`."""
    cap_steps: Steps = 20_000
    """No source trains for longer, whatever the rule."""

    @property
    def rule(self) -> dict[str, Any]:
        """The same, as keywords of `Agenda.train`."""
        amount = self.share if self.stop == "share" else self.streak_episodes
        return {"steps": self.cap_steps} | ({} if self.stop == "cap" else {self.stop: amount})


class EvaluationSettings(Settings):
    """The `[evaluation]` table: the free checks of the targets."""

    every_steps: Steps = 100
    episodes: int = Field(default=1, ge=1, le=1_000_000)
    during: Literal["all", "target"] = "all"
    """Whether checks go on during all training, or only while a target is trained."""
    confirm: bool = True
    """Whether a pass must be confirmed on fresh episodes, where play has chance in it."""


class Threshold(NamedTuple):
    """What ends a run early, with "optimal" already solved."""

    mean_return: float | None
    success_rate: float | None

    def met_by(self, found: Evaluation) -> bool:
        return (self.mean_return is None or found.mean_return >= self.mean_return - _ROUNDING) and (
            self.success_rate is None or found.success_rate >= self.success_rate
        )
