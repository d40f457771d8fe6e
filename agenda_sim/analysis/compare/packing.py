"""Making the cells of a comparison."""

import hashlib
import json
import re
import uuid
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from ...runs.runner import resolve_policy
from ...runs.user_learner import LearnerLike
from ...scenario.policy_catalog import builtin_name
from ...scenario.scenario import Scenario
from ...scenario.tables import plain
from .arms import Arm
from .cell import Cell
from .pickled_code import PickledCode, pack


class Packer:
    """Packs each scenario and policy once."""

    def __init__(
        self, scenarios: Sequence[Scenario], arms: Sequence[Arm], learner: LearnerLike | None
    ) -> None:
        call = uuid.uuid4()  # workers outlive a call, and a user's files may change between two
        release = version("agenda-sim")
        self._scenarios = {
            each: PickledCode(
                pack((each, call), "the scenario").data,
                digest(release, _with_code(each.file.model_dump(), each)),
            )
            for each in scenarios
        }
        self._policies = {
            arm.name: pack(resolve_policy(scenarios[0], arm.policy)[0], arm.name) for arm in arms
        }
        self.learner = pack(learner, "the learner")

    def cell(self, scenario: Scenario, arm: Arm) -> Cell:
        packed, policy = self._scenarios[scenario], self._policies[arm.name]
        prints = [parcel.fingerprint for parcel in (packed, policy, self.learner)]
        builtin = builtin_name(arm.policy) or ""
        key = digest(prints, builtin, _with_code(arm.overrides, scenario))
        overrides = pack(dict(arm.overrides), "its settings")
        return Cell(key, packed, overrides, builtin, policy, self.learner)


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def _fingerprint(value: object) -> str:
    return pack(value, "its settings").fingerprint


def _with_code(settings: object, scenario: Scenario) -> list[str | bytes]:
    """Some settings, and each Python file that they name: an environment's, or a learner's."""
    text = json.dumps(plain(settings), ensure_ascii=False, default=_fingerprint)
    names = [Path(name).expanduser() for name in re.findall(r'"([^"]+\.py):\w+"', text)]
    paths = [start / name for name in names for start in (scenario.origin.folder, Path())]
    found = dict.fromkeys(path.resolve() for path in paths if path.is_file())
    return [text, *map(Path.read_bytes, found)]
