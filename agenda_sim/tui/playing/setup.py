"""What the screen needs to start a run, and to start it again with other settings."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from ...engine.agenda import Policy
from ...engine.events import Listener
from ...engine.session import Callback
from ...learning.learner import LearnerFactory
from ...runs.runner import Run
from ...scenario.policy_catalog import builtin_name
from ...scenario.scenario import Scenario, ScenarioLike, load_scenario
from ...scenario.tables import leaves
from ...scenario.unread import unread
from ..loading import warmed

POLICY, SEED = "policy", "seed"
"""The two settings of a `Setup` that are not keys of its scenario."""

_TABLES = "learner", "agenda", "sources", "evaluation"


@dataclass(frozen=True)
class Setup:
    """The arguments of one run, and where its scenario came from."""

    loaded: Scenario
    """The scenario before the policy's own settings are laid over it."""
    policy: Policy | str | None
    seed: int
    learner: LearnerFactory | None = None
    source: ScenarioLike | None = None
    overrides: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def load(
        cls,
        source: ScenarioLike,
        overrides: Mapping[str, Any] | None = None,
        policy: Policy | str | None = None,
        seed: int | None = None,
        learner: LearnerFactory | None = None,
    ) -> "Setup":
        """Read and check the scenario and the policy. This may compile, so it may be slow."""
        loaded = load_scenario(source, overrides)
        loaded.find_policy(policy)
        seed = loaded.file.seed if seed is None else seed
        return cls(warmed(loaded, policy), policy, seed, learner, source, overrides or {})

    def reloaded(self, changes: Mapping[str, Any]) -> "Setup":
        """This setup with its file read again, and with `POLICY`, `SEED` or dotted keys changed."""
        overrides = {**self.overrides, **changes}
        policy, seed = overrides.pop(POLICY, self.policy), overrides.pop(SEED, self.seed)
        return self.load(self.source or self.loaded, overrides, policy, seed, self.learner)

    def from_scratch(self) -> "Setup":
        """The same learner and seed, trained on the targets alone."""
        return replace(self, policy="scratch")

    @cached_property
    def scenario(self) -> Scenario:
        """The scenario as the policy plays it."""
        return self.loaded.for_policy(self.policy)

    @property
    def name(self) -> str:
        """The name of the policy."""
        policy = self.policy or self.loaded.file.agenda.policy
        if isinstance(policy, str):
            return builtin_name(policy) or policy
        return getattr(policy, "__name__", type(policy).__name__)

    @property
    def has_builtin_policy(self) -> bool:
        return builtin_name(self.policy or self.loaded.file.agenda.policy) is not None

    @property
    def self_contained(self) -> bool:
        """Whether its game and learner run none of a user's code, and share no state."""
        scenario = self.scenario
        own_parts = self.learner is None and scenario.file.learner.self_contained
        return own_parts and scenario.domain.self_contained

    @property
    def runs_users_code(self) -> bool:
        return not (self.self_contained and self.has_builtin_policy)

    def settings(self) -> dict[str, str]:
        """All that the screen can change, by dotted key, as it would be written after `--set`."""
        table = self.scenario.table
        found = {POLICY: self.name, SEED: self.seed} | dict(leaves({t: table[t] for t in _TABLES}))
        del found["agenda.policy"]
        return {key: _written(value) for key, value in found.items()}

    def unread(self, settings: Mapping[str, Any]) -> dict[str, str]:
        """Each of these dotted keys that the run would not read, with the reason."""
        keys = {key: value for key, value in settings.items() if key not in (POLICY, SEED)}
        return unread(keys, [(self.loaded, self.policy)], self.learner is not None)

    def run(self, listeners: Sequence[Listener], callbacks: Sequence[Callback] = ()) -> Run:
        """A new run, whose result keeps no list that grows with every bout."""
        parts = self.loaded, self.policy, self.seed, self.learner
        return Run(*parts, listeners, callbacks, history=False)


def _written(value: object) -> str:
    return "none" if value is None else value if isinstance(value, str) else json.dumps(value)
