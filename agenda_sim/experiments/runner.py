"""One run of a scenario."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ..engine.agenda import Policy, follow
from ..engine.events import Listener
from ..engine.session import Pacer, Session
from ..errors import AgendaSimError, under
from ..learning.catalog import make_learner
from ..learning.learner import LearnerFactory
from .policy_catalog import find_policy
from .result import Result
from .scenario import Scenario, ScenarioLike, load_scenario


class Run:
    """A run that is ready to `play`. Its `result` grows as it does."""

    def __init__(
        self,
        scenario: Scenario,
        policy: Policy | str | None = None,
        seed: int | None = None,
        learner: LearnerFactory | None = None,
        listeners: Sequence[Listener] = (),
        pacers: Sequence[Pacer] = (),
    ) -> None:
        seed = scenario.file.seed if seed is None else seed
        if not 0 <= seed < 2**63 or seed % 1:
            raise AgendaSimError(f"seed should be a whole number from 0 up, found {seed!r}")
        self.policy, name = resolve_policy(scenario, policy)
        self.result = Result(scenario, int(seed), name)
        with scenario.origin.blamed():
            agent = (learner or make_learner)(scenario.domain, scenario.file.learner, int(seed))
        self.session = Session(
            scenario.plan, agent, int(seed), [self.result.add, *listeners], pacers
        )
        self.result.learner, self.result.seconds = agent, self.session.seconds

    def play(self) -> Result:
        follow(self.policy, self.session)
        return self.result


def resolve_policy(scenario: Scenario, policy: Policy | str | None) -> tuple[Policy, str]:
    """The function and its name. A path starts beside the scenario only if that gives it."""
    if policy is None:
        name = scenario.file.agenda.policy
        with scenario.origin.blamed(), under("agenda", "policy"):
            return find_policy(name, scenario.origin.folder), name
    if isinstance(policy, str):
        return find_policy(policy, Path()), policy
    return policy, getattr(policy, "__name__", type(policy).__name__)


def run(
    scenario: ScenarioLike,
    policy: Policy | str | None = None,
    seed: int | None = None,
    *,
    overrides: Mapping[str, Any] | None = None,
    learner: LearnerFactory | None = None,
) -> Result:
    """Run a scenario headless. `overrides` sets dotted keys, such as {"learner.alpha": 0.5}."""
    return Run(load_scenario(scenario, overrides), policy, seed, learner).play()
