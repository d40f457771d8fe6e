"""The packer, which turns scenarios and arms into cells that a worker can play."""

import os
import pickle
import uuid
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from ...errors import AgendaSimError
from ...runs.fingerprint import Fingerprint, digest
from ...runs.pickled_code import PickledCode, pack
from ...runs.script_code import ScriptCode
from ...runs.user_learner import LearnerLike
from ...scenario.scenario import Scenario
from ...scenario.tables import plain
from .arms import Arm, Overrides
from .cell import Cell


class Packer:
    """A maker of cells, which packs each scenario and policy only once."""

    def __init__(
        self, scenarios: Sequence[Scenario], arms: Sequence[Arm], learner: LearnerLike | None
    ) -> None:
        self._call = uuid.uuid4()  # workers outlive a call, and keep the scenarios that they built
        self._version = version("agenda-sim")
        self._policies = {
            arm.name: pack(scenarios[0].find_policy(arm.policy)[0], arm.name) for arm in arms
        }
        self.learner = pack(learner, "the learner")
        self._scenarios = {each: self._pack_scenario(each) for each in scenarios}
        self._settings: dict[tuple[str, Path], tuple[PickledCode, PickledCode]] = {}

    def cell(self, scenario: Scenario, arm: Arm) -> Cell:
        """The cell of `arm` on `scenario`."""
        packed, script = self._scenarios[scenario]
        overrides, more_script = self._pack_settings(arm.overrides, scenario.origin.folder)
        policy = self._policies[arm.name]
        parts = packed, script, overrides, more_script, policy, self.learner
        key = digest(self._version, [part.fingerprint for part in parts])
        scripts = script, more_script
        return Cell(key, packed, overrides, policy, self.learner, scripts, os.getpid())

    def _pack_scenario(self, scenario: Scenario) -> tuple[PickledCode, PickledCode]:
        data = pack((scenario, self._call), "the scenario").data
        domain = type(scenario.domain)
        named = [f"{domain.__module__}:{domain.__name__}"] * (":" not in scenario.file.domain)
        # An override wins over a policy's own settings, where the same key in the file may not.
        overridden = sorted(set(scenario.origin.overridden))
        found = Fingerprint([plain(scenario.written), overridden, named], scenario.origin.folder)
        return PickledCode(data, found.value), _script_code(found)

    def _pack_settings(self, settings: Overrides, folder: Path) -> tuple[PickledCode, PickledCode]:
        packed = pack(dict(settings), "its settings", folder)
        if (key := (packed.fingerprint, folder)) not in self._settings:
            self._settings[key] = packed, _script_code(Fingerprint(packed.load(), folder))
        return self._settings[key]


def _script_code(settings: Fingerprint) -> PickledCode:
    """What cannot be copied still runs in this process, but its runs are never used again."""
    try:
        return pack(ScriptCode.named_in(settings.texts), "the environment")
    except (AgendaSimError, pickle.PicklingError, TypeError, ValueError):
        return PickledCode(pickle.dumps(ScriptCode({}, {})), uuid.uuid4().hex)
