"""A scenario on its way to a process that has not run the user's script."""

import os
import pickle
import sys
from typing import Any

import cloudpickle
import gymnasium

from ..runs.fingerprint import Fingerprint
from ..runs.script_code import ScriptCode
from ..scenario.scenario import Scenario


class TravellingScenario:
    """Its pickle loads as `scenario`. A worker first gets the script's environments from it."""

    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario

    def __reduce__(self) -> tuple[Any, ...]:
        try:
            script = cloudpickle.dumps(
                ScriptCode.named_in(Fingerprint(self._scenario.written).texts)
            )
        except Exception:  # a worker may still find them, by importing the script
            script = b""
        return _arrive, (script, os.getpid(), cloudpickle.dumps(self._scenario))


def _arrive(script: bytes, sender: int, scenario: bytes) -> Any:
    if script:  # what this process has defined for itself stays
        specs, objects = pickle.loads(script)
        ScriptCode(
            {name: spec for name, spec in specs.items() if name not in gymnasium.registry},
            {
                name: thing
                for name, thing in objects.items()
                if name not in vars(sys.modules["__main__"])
            },
        ).install(sender)
    return pickle.loads(scenario)
